"""What was done lately, and what is left."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Struct

from hub.base.quoting import names, quote
from hub.base.times import DAY, WEEK, rfc3339
from hub.brain.table import is_disputed
from hub.chats.briefing import workers
from hub.engine.operation import reads
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.entry import author_of
from hub.oversight.history.reading import credit, flagged, when
from hub.oversight.history.selection import Filters, select
from hub.storage.sql import Queries, unpack
from hub.work import edits
from hub.work.conflicts import table as conflicts
from hub.work.conflicts.results import Dispute, dispute_grid

SQL = Queries(__file__, "standup")

_DAYS_TO_LAST_WORKDAY = (3, 1, 1, 1, 1, 1, 2)  # From Monday on.

LooseEnd = tuple[int, str, str]
"""When, whose, and what."""


class Standup(InProject):
    """Show what was done since the last working day, or this week, and what is left."""

    since: Annotated[str, doc("A UTC date or time, or an age such as 7d", max_length=100)] = ""
    until: Annotated[str, doc("The end of the period", max_length=100)] = ""
    week: Annotated[bool, doc("Since Monday")] = False
    limit: Annotated[int, doc("At most this many of each", ge=1, le=MAX_ITEMS)] = 30


class StandupItem(Struct):
    id: str
    at: str
    handle: str
    text: str
    origin: str = ""
    """Where it was imported or synced from."""
    disputed: bool = False


class StandupReport(Result):
    since: str
    until: str
    handoffs: list[StandupItem]
    done: list[StandupItem]
    decisions: list[StandupItem]
    in_progress: list[StandupItem]
    left: list[StandupItem]
    abandoned: list[StandupItem]
    """Leases that ended without a handoff. These and `edited` have no id."""
    edited: list[StandupItem]
    """Edits that no handoff has followed."""
    disputed: list[StandupItem]
    """Memories that have two texts."""
    conflicts: list[Dispute]
    cut: list[str]
    """The lists that have more than `limit` items."""

    def for_terminal(self) -> Sequence[str | Grid]:
        def grid(field: str, title: str, empty: str = "") -> Grid:
            rows = [
                (p.id, when(p.at)[:16], credit(p.handle, p.origin), flagged(p.text, p.disputed))
                for p in getattr(self, field)
            ]
            more = " (raise --limit for more)" if field in self.cut else ""
            return Grid(("Id", "UTC", "Who", "What"), rows, title + more, empty)

        is_quiet = not (self.handoffs or self.done or self.decisions)
        period = f"From {when(self.since)[:16]} to {when(self.until)[:16]} UTC"
        return [
            period + (", nothing was finished." if is_quiet else ":"),
            grid("handoffs", "Handed off"),
            grid("done", "Done"),
            grid("decisions", "Decided"),
            grid("in_progress", "In progress"),
            grid("left", "Left to do", "\nNo open todos."),
            grid("abandoned", "Abandoned without a handoff"),
            grid("edited", "Edited with no handoff yet"),
            grid("disputed", "Memories in conflict"),
            dispute_grid(self.conflicts, "Conflicts"),
        ]


@reads(Standup)
def standup(tx: ReadTransaction, request: Standup) -> StandupReport:
    days = tx.now // DAY
    weekday = (days + 3) % 7  # 1970 began on a Thursday.
    workday = rfc3339((days - _DAYS_TO_LAST_WORKDAY[weekday]) * DAY)
    since = request.since or ("this week" if request.week else workday)
    period = select(Filters(since=since, until=request.until or "now"), tx.now)
    cut = []

    # Unfinished work is shown for at least a week, however short the period.
    not_before, limit = min(period.since, tx.now - WEEK), request.limit + 1

    def first(field: str, found: list[StandupItem]) -> list[StandupItem]:
        if len(found) > request.limit:
            cut.append(field)
        return found[: request.limit]

    def loose(field: str, ends: Iterable[LooseEnd]) -> list[StandupItem]:
        return first(field, [StandupItem("", rfc3339(at), who, text) for at, who, text in ends])

    def items(field: str, query: str, state: str = "") -> list[StandupItem]:
        rows = tx.db.rows(query, state=state, since=period.since, until=period.until, limit=limit)
        found = [
            StandupItem(
                i, rfc3339(at), author_of(handle, agent), text, origin, is_disputed(tx.db, i)
            )
            for i, at, handle, agent, origin, text in rows
        ]
        return first(field, found)

    return StandupReport(
        since=rfc3339(period.since),
        until=rfc3339(period.until),
        handoffs=items("handoffs", SQL.handed_off),
        done=items("done", SQL.finished),
        decisions=items("decisions", SQL.decided),
        in_progress=items("in_progress", SQL.unfinished, "taken"),
        left=items("left", SQL.unfinished, "open"),
        abandoned=loose("abandoned", abandoned(tx, not_before, limit)),
        edited=loose("edited", edited(tx, not_before, limit)),
        disputed=items("disputed", SQL.in_dispute),
        conflicts=[Dispute.of(conflict) for conflict in conflicts.latest(tx, request.limit)],
        cut=cut,
    )


def abandoned(tx: ReadTransaction, not_before: int, limit: int) -> Iterator[LooseEnd]:
    rows = tx.db.rows(workers.SQL.abandoned, since=0, not_before=not_before, limit=limit)
    for handle, paths, at, task, _ in rows:
        doing = f", working on {quote(task, 200)}" if task else ""
        yield at, handle, names(unpack(paths)) + doing


def edited(tx: ReadTransaction, not_before: int, limit: int) -> Iterator[LooseEnd]:
    wanted = {"handle": "", "since": 0, "not_before": not_before, "limit": limit}
    for handle in tx.db.column(edits.SQL.without_handoff, **wanted):
        found = tx.db.all(edits.Edit, edits.SQL.of_session, handle=handle, limit=MAX_ITEMS)
        yield found[-1].at, handle, names(list(dict.fromkeys(edit.path for edit in found)))
