"""One sync file: a header line, then a record a line. It is read whole or refused."""

import io
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
from msgspec import Meta, Struct

from hub.base import encryption
from hub.base.quoting import plural, printable
from hub.errors import Invalid, TooLarge
from hub.oversight.exchange.records import FORMAT, Record

PLAIN, ENCRYPTED = ".jsonl", ".jsonl.age"
MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_RECORDS = 50_000

Fields = dict[str, Any]


class Header(Struct, kw_only=True):
    baton: Literal["sync"]
    format: int
    project: str
    records: Annotated[int, Meta(ge=0)]
    """How many lines follow. It shows a truncated file and, unlike a checksum, survives CRLF."""
    recipients: list[str] = []


class _Version(Struct):
    format: int


def line_of(content: Header | Record) -> bytes:
    return printable(msgspec.json.encode(content).decode()).encode() + b"\n"


def compose(project: str, lines: Sequence[bytes], recipients: Sequence[str]) -> bytes:
    header = Header(
        baton="sync", format=FORMAT, project=project, records=len(lines), recipients=[*recipients]
    )
    content = line_of(header) + b"".join(lines)
    if not recipients:
        return content
    sealed = io.BytesIO()
    encryption.encrypt(io.BytesIO(content), sealed, encryption.parse_recipients(recipients))
    return sealed.getvalue()


def read(path: Path, identities: Sequence[encryption.Identity]) -> tuple[Header, dict[int, Fields]]:
    """The header, and each record's unchecked fields by the number of its line."""
    try:
        with io.TextIOWrapper(_content(path, identities), encoding="utf-8-sig") as text:
            filled = ((number, line) for number, line in enumerate(text, 1) if line.strip())
            lines = list(islice(filled, MAX_RECORDS + 2))
    except UnicodeError:
        raise _damaged(path, "is not UTF-8 text") from None
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    if len(lines) > MAX_RECORDS + 1:
        raise TooLarge(f"{path} has more than the {MAX_RECORDS:,} records that a sync file may.")
    if not lines:
        raise _damaged(path, "is empty")
    if (version := _decode(path, *lines[0], _Version).format) != FORMAT:
        raise Invalid(f"{path} has format {version}, and this Baton reads {FORMAT}. Upgrade it.")
    header = _decode(path, *lines[0], Header)
    records = {number: _decode(path, number, line, Fields) for number, line in lines[1:]}
    if len(records) < header.records:
        promised = plural(header.records, "record")
        raise _damaged(path, f"is cut short: it has {len(records):,} of its {promised}")
    return header, records


def _content(path: Path, identities: Sequence[encryption.Identity]) -> BinaryIO:
    # Git carries links, and one could point at any file or device on this machine.
    if path.is_symlink() or not path.is_file():
        raise Invalid(f"{path} is a link or a folder, and not a sync file. Remove it.")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise TooLarge(f"{path} is {size:,} bytes, and a sync file may be 16 MiB.")
    if not path.name.endswith(ENCRYPTED):
        return path.open("rb")
    plain = io.BytesIO()  # age does not compress, so this is smaller than the file.
    with path.open("rb") as sealed:
        encryption.decrypt(sealed, plain, identities, path)
    plain.seek(0)
    return plain


def _decode(path: Path, number: int, line: str, shape: Any) -> Any:
    try:
        return msgspec.json.decode(line, type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(path, f"is cut short or damaged at line {number} ({error})") from None


def _damaged(path: Path, fault: str) -> Invalid:
    return Invalid(
        f"{path} {fault}. Nothing in it was imported. Restore it from git, or delete it and have "
        "its author sync again.",
        "damaged",
    )
