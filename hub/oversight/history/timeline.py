"""Reads who held what, and when. The work is bounded, however long the ledger is."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import Struct

from hub.base.paths.spelling import index_key
from hub.base.quoting import clip
from hub.base.times import rfc3339
from hub.engine.transaction import ReadTransaction
from hub.ledger.entry import Opened, open_stored
from hub.ledger.log import size_of
from hub.oversight.history.results import HandoffMark, Lane, LeaseBar, SessionRecord, Timeline
from hub.storage.sql import Queries
from hub.work.conflicts import table as conflicts
from hub.work.conflicts.results import Dispute
from hub.work.handoffs import HandedOff
from hub.work.leases import table as leases
from hub.work.leases.changes import (
    LeaseEnded,
    LeaseExpired,
    LeaseGranted,
    LeaseReleased,
    LeaseRevoked,
)
from hub.work.leases.results import holder_of
from hub.work.leases.table import Lease
from hub.work.sessions import presence

HELD = 2**63
"""The end of a lease that has not ended."""

SQL = Queries(__file__, "timeline")

MOST_ENTRIES = 2000
_MOST_LEASES = 10_000
_MOST_SESSIONS = _MOST_CONFLICTS = 100
_LEASES_IN_A_LANE = 50
_NAMED_PATHS = 8
_LABEL = 200
_KINDS = (LeaseGranted, LeaseReleased, LeaseExpired, LeaseRevoked, HandedOff)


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

    `entries` start at `since`, and `older` are the standing leases that were granted before them.
    """
    standing = (
        Bar(lease.handle, since, lease.reason, bool(lease.automatic), paths=[lease.path])
        for lease in older
    )
    together: dict[tuple[object, ...], Bar] = {}
    for bar in chain(standing, _per_path(entries, since)):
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


def read(tx: ReadTransaction, asked_since: int) -> Timeline:
    first, since, entries = _window(tx, asked_since)
    standing = leases.listing(tx, _MOST_LEASES)
    disputes = conflicts.latest(tx, _MOST_CONFLICTS)
    settled = conflicts.latest(tx, _MOST_CONFLICTS, live=False)
    disputes += [conflict for conflict in settled if conflict.changed_at >= since]
    lanes = _Lanes(tx)
    for bar in bars(entries, [lease for lease in standing if lease.token < first], since):
        lanes[bar.handle].bars.append(_public(bar))
    lanes.add_leases(standing)
    lanes.add_handoffs(entries)
    shown = {session.handle for session in presence.at_work(tx, _MOST_SESSIONS)}
    shown |= {party for c in disputes for party in (c.holder, c.requester)} | lanes.keys()
    return Timeline(
        since=rfc3339(since),
        now=rfc3339(tx.now),
        complete=since == asked_since,
        lanes=sorted((lanes[handle] for handle in shown), key=_place),
        conflicts=[Dispute.of(conflict) for conflict in disputes],
    )


class _Lanes(dict[str, Lane]):
    def __init__(self, tx: ReadTransaction) -> None:
        self._tx = tx

    def __missing__(self, handle: str) -> Lane:
        session = presence.by_handle(self._tx, handle)
        record = SessionRecord.of(session) if session else SessionRecord(handle=handle)
        return self.setdefault(handle, Lane(record))

    def add_leases(self, standing: list[leases.Lease]) -> None:
        """Each lane has its own share, so that one large claim hides nobody else's."""
        for lease in sorted(standing, key=lambda lease: not lease.contested):
            lane = self[lease.handle]
            lane.lease_count += 1
            if lane.lease_count <= _LEASES_IN_A_LANE:
                lane.leases.append(holder_of(lease, self._tx.now))

    def add_handoffs(self, entries: list[Opened]) -> None:
        for entry in entries:
            if isinstance(handoff := entry.change, HandedOff) and handoff.source is None:
                title = clip(handoff.title or handoff.summary, _LABEL)
                mark = HandoffMark(handoff.id, rfc3339(entry.stamp.at), title)
                self[entry.stamp.by.handle].handoffs.append(mark)


def _place(lane: Lane) -> tuple[bool, str, str]:
    """Those at work come first."""
    return lane.session.state != "at work", lane.session.started_at, lane.session.handle


def _window(tx: ReadTransaction, since: int) -> tuple[int, int, list[Opened]]:
    """The index and time at which the timeline starts, and its entries."""
    first = tx.db.value(SQL.first_since, since=since)
    if first is None:
        return size_of(tx.db), since, []
    found = sorted(
        row
        for change in _KINDS
        for row in tx.db.rows(
            SQL.newest_of_kind, kind=change.kind, first=first, limit=MOST_ENTRIES + 1
        )
    )
    if len(found) > MOST_ENTRIES:
        found = found[-MOST_ENTRIES:]
        first, since = found[0]
    indexes = [index for index, _ in found]
    return first, since, tx.db.all(open_stored, SQL.by_indexes, indexes=indexes)


def _public(bar: Bar) -> LeaseBar:
    return LeaseBar(
        paths=bar.paths[:_NAMED_PATHS],
        count=len(bar.paths),
        reason=clip(bar.reason, _LABEL),
        automatic=bar.automatic,
        start=rfc3339(bar.start),
        end=None if bar.end == HELD else rfc3339(bar.end),
        cause=bar.cause,
    )
