"""Reads a source's files. Every error names the file."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hub.errors import Invalid, TooLarge

T = TypeVar("T")

MAX_SOURCE_BYTES = 512 * 1024 * 1024
"""For all that one import reads, once it is unpacked."""

_BLOCK = 1024 * 1024
_LINE = re.compile(r"([^\r\n]*)\r?\n?")  # Other line breaks may stand inside a JSON string.


class SourceReader:
    """Counts what it reads, so that many small archives cannot get round the limit."""

    def __init__(self) -> None:
        self._room = MAX_SOURCE_BYTES

    def text(self, path: Path) -> str:
        content = self._unpacked(path)
        try:
            return content.decode(json.detect_encoding(bytes(content[:4])))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise Invalid(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None

    def document(self, path: Path, shape: type[T]) -> T:
        return converted(parse_json(self.text(path), path), shape, path)

    def spend(self, size: int, path: Path) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLarge(
                f"{path} takes the import past {MAX_SOURCE_BYTES >> 20} MiB once unpacked, which "
                "is the limit. Import it in parts."
            )

    def _unpacked(self, path: Path) -> bytearray:
        content = bytearray()
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
                while block := stream.read(_BLOCK):
                    self.spend(len(block), path)
                    content += block
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise Invalid(f"{path} is cut short or damaged: {error}.") from None
        return content


def rows(text: str, path: Path) -> Iterator[tuple[str, str]]:
    """The place and text of each line that is neither blank nor a comment."""
    for number, line in enumerate(_LINE.finditer(text), 1):
        if (row := line[1].strip()) and not row.startswith(("#", "//")):
            yield f"{path}, line {number}", row


def parse_json(text: str, where: object) -> Any:
    """Null fields are dropped: every format uses them for "absent"."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = f"{error.msg.removesuffix(' at')} at {line}column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long, or it is nested too deeply"
    raise Invalid(f"{where}: cut short or not JSON ({cause}).")


def converted(content: object, shape: type[T], where: object) -> T:
    try:
        return msgspec.convert(content, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"{where}: {error}.") from None


def without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


_DECODER = json.JSONDecoder(object_hook=without_nulls)
