"""The C codec of the `json` module, without the module: importing it doubles Python's start-up."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None  # Python 3.15 added `array_hook`.
    parse_int = int
    parse_float = parse_constant = float


def loads(data: bytes) -> Json:
    """Read the object at the start of `data`. Anything else is a ValueError."""
    text = data.decode("utf-8-sig" if data.startswith(b"\xef") else "utf-8", "replace").lstrip()
    try:
        value, _ = _json.make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
    except (StopIteration, SystemError, RecursionError) as error:
        # Python 3.11 reports a syntax error as SystemError while `json` is not imported.
        raise ValueError("it is not valid JSON") from error
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def dumps(value: Json) -> bytes:
    """Write ASCII, which every code page decodes alike."""
    encode = _json.make_encoder(None, repr, _quote, None, ":", ",", False, False, True)
    return "".join(encode(value, 0)).encode()


def _quote(text: str) -> str:
    # A lone surrogate, as from a file name that is not UTF-8, becomes `?`: readers refuse it.
    return _json.encode_basestring_ascii(text.encode(errors="replace").decode())


def load(path: str) -> Json | None:
    """Read a file that may be absent."""
    try:
        with open(path, "rb") as file:
            return loads(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from error
