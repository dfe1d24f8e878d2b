"""Finds the paths in the ledger that overlap a given one, without reading the others.

Each result is a path and a kind of entry, which together name one scan of the path index.
"""

import re
from collections.abc import Iterator

from hub.base.paths.matching import Matcher
from hub.base.paths.spelling import AFTER_EVERY_CHARACTER
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__, "pages")

Range = tuple[str, str]
"""Keys from the first text up to, but not including, the second."""

_WILDCARDS = "*?{"
_BEFORE_EVERY_CHARACTER = "\x01"


def _head(key: str) -> str:
    """The part before the first wildcard."""
    return re.split(f"[{_WILDCARDS}]", key)[0]


def _starting(text: str) -> Range:
    return text, text + AFTER_EVERY_CHARACTER


def range_within(key: str) -> Range:
    """The keys under a name, or that start as a pattern does."""
    return _starting(f"{key}/" if key == _head(key) else _head(key))


def within(db: Sql, key: str) -> Iterator[tuple[str, str]]:
    """The overlapping paths in `range_within(key)`."""
    return _overlapping(db, key, [range_within(key)])


def around(db: Sql, key: str) -> Iterator[tuple[str, str]]:
    """The rest: the path itself, the folders above it, and patterns that reach it."""
    head = _head(key)
    names = [head[: slash.start()] for slash in re.finditer("/|$", head)]
    ranges = [(name, name + _BEFORE_EVERY_CHARACTER) for name in names]
    ranges += [_starting(head[:end] + c) for end in range(len(head) + 1) for c in _WILDCARDS]
    return _overlapping(db, key, sorted(ranges))


def _overlapping(db: Sql, wanted: str, ranges: list[Range]) -> Iterator[tuple[str, str]]:
    """Skip through the index: a look-up either finds a path or rules out whole ranges."""
    found: tuple[str, str] | None = ("", "")
    overlaps = Matcher([wanted]).matches
    for low, high in ranges:
        if found and (found[0] < low or not found[0]):
            found = _next_path(db, low)
        while found and found[0] < high:
            key, kind = found
            if overlaps(key):
                yield found
                found = _next_path(db, key, kind + _BEFORE_EVERY_CHARACTER)
            else:
                found = _next_path(db, key + _BEFORE_EVERY_CHARACTER)


def _next_path(db: Sql, key: str, kind: str = "") -> tuple[str, str] | None:
    return db.one(lambda *found: found, SQL.next_path, key=key, kind=kind)
