"""Reads who held what, and when. The work is bounded, however long the ledger is."""

from typing import Annotated

from msgspec import Struct

from hub.base.quoting import clip
from hub.base.times import parse_bound, rfc3339
from hub.engine.operation import reads
from hub.engine.request import InProject, doc
from hub.engine.result import Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.entry import Opened
from hub.ledger.log import entries_at, size_of
from hub.oversight.history.lease_bars import HELD, Bar, bars
from hub.oversight.history.sessions import SessionRecord
from hub.storage.sql import Queries
from hub.work.conflicts import table as conflicts
from hub.work.conflicts.results import Dispute
from hub.work.handoffs import HandedOff
from hub.work.leases import table as leases
from hub.work.leases.changes import LeaseExpired, LeaseGranted, LeaseReleased, LeaseRevoked
from hub.work.leases.results import Holder, holder_of
from hub.work.sessions import presence

SQL = Queries(__file__, "timeline")

MOST_ENTRIES = 2000
_MOST_LEASES = 10_000
_MOST_SESSIONS = _MOST_CONFLICTS = 100
_LEASES_IN_A_LANE = 50
_NAMED_PATHS = 8
_LABEL = 200
_KINDS = (LeaseGranted, LeaseReleased, LeaseExpired, LeaseRevoked, HandedOff)


class ReadTimeline(InProject):
    """See each session's leases and handoffs over time, and the conflicts between them."""

    since: Annotated[str, doc("A time, or an age such as 6h", max_length=64)] = "1h"


class LeaseBar(Struct, kw_only=True):
    """Paths that were held for the same stretch of time."""

    paths: list[str]
    """The first few."""
    count: int
    reason: str
    automatic: bool
    start: str
    """No earlier than the timeline's `since`."""
    end: str | None
    """Null while they are held."""
    cause: str
    """Why they ended, such as released, handoff, expired or broken."""


class HandoffMark(Struct):
    id: str
    at: str
    title: str


class Lane(Struct):
    session: SessionRecord
    bars: list[LeaseBar] = []
    handoffs: list[HandoffMark] = []
    leases: list[Holder] = []
    """Some of those that it holds now, the contested first."""
    lease_count: int = 0


class Timeline(Result):
    since: str
    now: str
    complete: bool
    """False if there was too much to draw, and `since` is later than was asked for."""
    lanes: list[Lane]
    conflicts: list[Dispute]


@reads(ReadTimeline)
def timeline(tx: ReadTransaction, request: ReadTimeline) -> Timeline:
    asked_since = parse_bound("since", request.since, tx.now)
    first, since, entries = _window(tx, asked_since)
    still_held = leases.listing(tx, _MOST_LEASES)
    disputes = conflicts.latest(tx, _MOST_CONFLICTS)
    settled = conflicts.latest(tx, _MOST_CONFLICTS, live=False)
    disputes += [conflict for conflict in settled if conflict.changed_at >= since]
    lanes = _Lanes(tx)
    for bar in bars(entries, [lease for lease in still_held if lease.token < first], since):
        lanes[bar.handle].bars.append(_public(bar))
    lanes.add_leases(still_held)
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
    return first, since, entries_at(tx.db, indexes)


class _Lanes(dict[str, Lane]):
    def __init__(self, tx: ReadTransaction) -> None:
        self._tx = tx

    def __missing__(self, handle: str) -> Lane:
        session = presence.by_handle(self._tx, handle)
        record = SessionRecord.of(session) if session else SessionRecord(handle=handle)
        return self.setdefault(handle, Lane(record))

    def add_leases(self, still_held: list[leases.Lease]) -> None:
        """The limit is for each lane, so that one large claim hides nobody else's leases."""
        for lease in sorted(still_held, key=lambda lease: not lease.contested):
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
