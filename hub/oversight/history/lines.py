"""A line of an exported ledger: an entry as it is stored, and again as it is easy to read."""

from typing import Any

import msgspec
from msgspec import Struct

from hub.base.times import rfc3339
from hub.ledger.entry import Leaf

_decode_leaf = msgspec.json.Decoder(Leaf).decode
_decode_prose = msgspec.json.Decoder(dict[str, str]).decode


class Sealed(Struct):
    """An entry as it is stored."""

    index: int
    leaf: str
    hash: bytes
    salt: bytes | None
    prose: str | None


class Line(Struct, kw_only=True, omit_defaults=True):
    """The fields before `leaf` follow from it and `prose`. None may ever be renamed."""

    project: str = ""
    index: int
    at: str = ""
    kind: str = ""
    user: str | None = None
    agent: str = ""
    handle: str | None = None
    body: dict[str, Any] | None = None
    erased: bool = False
    leaf: str
    hash: bytes
    salt: bytes | None
    prose: str | None
    checkpoint: str = ""
    """On the last line of a whole ledger."""


def line_of(entry: Sealed | Line) -> Line:
    """A damaged entry keeps its stored fields, for whoever has to find out what happened."""
    line = Line(
        index=entry.index, leaf=entry.leaf, hash=entry.hash, salt=entry.salt, prose=entry.prose
    )
    try:
        leaf = _decode_leaf(entry.leaf)
        line.body = leaf.body | _decode_prose(entry.prose or "{}")
        line.at = rfc3339(leaf.at)
    except (ValueError, OverflowError):
        return line
    line.project, line.kind, line.user = leaf.log, leaf.kind, leaf.user
    line.agent, line.handle = leaf.agent, leaf.handle
    line.erased = leaf.prose is not None and entry.prose is None
    return line
