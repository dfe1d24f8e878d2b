"""Turns lease entries into the bars of the timeline. It reads no database."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from hub.base.paths.spelling import index_key
from hub.ledger.entry import Opened
from hub.work.leases.changes import (
    LeaseEnded,
    LeaseGranted,
)
from hub.work.leases.table import Lease

HELD = 2**63
"""The end of a lease that has not ended."""


class Bar(Struct):
    handle: str
    start: int
    reason: str = ""
    automatic: bool = False
    end: int = HELD
    cause: str = ""
    paths: list[str] = []


def bars(entries: Iterable[Opened], older: Iterable[Lease], since: int) -> list[Bar]:
    """One bar for the paths that began and ended together, oldest first.

    `entries` start at `since`, and `older` are the leases still held that were granted before them.
    """
    still_held = (
        Bar(lease.handle, since, lease.reason, bool(lease.automatic), paths=[lease.path])
        for lease in older
    )
    together: dict[tuple[object, ...], Bar] = {}
    for bar in chain(still_held, _per_path(entries, since)):
        same = bar.handle, bar.start, bar.end, bar.reason, bar.automatic, bar.cause
        if (first := together.setdefault(same, bar)) is not bar:
            first.paths += bar.paths
    return list(_join_edits(sorted(together.values(), key=lambda bar: (bar.start, bar.end))))


def _per_path(entries: Iterable[Opened], since: int) -> Iterator[Bar]:
    held: dict[tuple[str, str], Bar] = {}
    for entry in entries:
        change, at, handle = entry.change, entry.stamp.at, entry.stamp.by.handle
        if isinstance(change, LeaseGranted):
            for path in change.paths:
                bar = Bar(handle, at, change.reason, change.automatic, paths=[path])
                held[handle, index_key(path)] = bar
        elif isinstance(change, LeaseEnded):
            for path in change.paths:
                granted = held.pop((change.holder, index_key(path)), None)
                bar = granted or Bar(change.holder, since, paths=[path])
                bar.end, bar.cause = at, change.cause
                yield bar
    yield from held.values()


def _join_edits(ordered: Iterable[Bar]) -> Iterator[Bar]:
    """Edit hooks lease file after file and free them together: that is one stretch of work."""
    stretches: dict[tuple[str, int, str], Bar] = {}
    for bar in ordered:
        same = bar.handle, bar.end, bar.cause
        first = stretches.setdefault(same, bar) if bar.automatic else bar
        if first is bar:
            yield bar
        else:
            first.paths += bar.paths
