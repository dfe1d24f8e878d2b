"""Joins a Soul project's ledger, snapshots and board, which repeat each other, into one history."""

from bisect import bisect_left, bisect_right
from pathlib import Path
from unicodedata import normalize

from msgspec import Struct, field

from adapters.importers.dates import parse_time
from adapters.soul.shapes import Changes, FileChange
from hub.base.times import MINUTE, SECOND


# Soul's files, with only the fields that are imported.
class LedgerEntry(Struct, rename="camel", kw_only=True):
    agent: str
    completed_at: str
    title: str = ""
    summary: str = ""
    decisions: list[str] = []
    files_created: list[FileChange] = []
    files_modified: list[FileChange] = []
    files_deleted: list[FileChange] = []


class Context(Struct, rename="camel"):
    summary: str = ""
    decisions: list[str] = []
    files_changed: list[str | FileChange] = []
    todo: list[str] = []


class Snapshot(Struct, rename="camel"):
    agent_name: str
    context: Context
    started_at: str = ""
    ended_at: str = ""


class Decision(Struct):
    date: str
    by: str
    what: str
    why: str = ""


class Work(Struct):
    task: str
    since: str


class LastHandoff(Struct):
    by: str = field(default="", name="from")
    summary: str = ""
    todo: list[str] = []
    blockers: list[str] = []


class State(Struct):
    summary: str = ""


class Board(Struct, rename="camel"):
    updated_at: str
    updated_by: str = ""
    state: State = field(default_factory=State)
    active_work: dict[str, Work] = {}
    file_ownership: dict[str, object] = {}
    decisions: list[Decision] = []
    handoff: LastHandoff = field(default_factory=LastHandoff)


class WorkPeriod(Struct, kw_only=True):
    """One agent's stretch of work, which becomes a handoff."""

    path: Path
    agent: str
    at: int
    summary: str
    title: str = ""
    decisions: list[str] = []
    todos: list[str] = []
    changes: Changes = Changes()
    in_ledger: bool = False


def from_ledger(entry: LedgerEntry, path: Path) -> WorkPeriod:
    return WorkPeriod(
        path=path,
        agent=entry.agent,
        at=parse_time(entry.completed_at, path),
        title=entry.title,
        summary=entry.summary,
        decisions=entry.decisions,
        changes=Changes(entry.files_created, entry.files_modified, entry.files_deleted),
        in_ledger=True,
    )


def from_snapshot(snapshot: Snapshot, path: Path) -> WorkPeriod:
    context = snapshot.context
    changed = [FileChange(one) if isinstance(one, str) else one for one in context.files_changed]
    return WorkPeriod(
        path=path,
        agent=snapshot.agent_name,
        at=parse_time(snapshot.ended_at or snapshot.started_at, path),
        summary=context.summary,
        decisions=context.decisions,
        todos=context.todo,
        changes=Changes(modified=changed),
    )


def joined(ledger: list[WorkPeriod], snapshots: list[WorkPeriod]) -> list[WorkPeriod]:
    """Oldest first. A snapshot shares no id with its ledger entry, but is written just after it."""
    ledger = sorted(ledger, key=_time)
    lone, paired = [], set()
    for snapshot in sorted(snapshots, key=_time):
        first = bisect_left(ledger, snapshot.at - MINUTE, key=_time)
        near = range(first, bisect_right(ledger, snapshot.at + SECOND, key=_time))
        copies = [i for i in near if i not in paired and _is_copy(snapshot, ledger[i])]
        if copies:
            paired.add(copies[0])
            entry = ledger[copies[0]]
            entry.todos = snapshot.todos
            entry.decisions = [*entry.decisions, *snapshot.decisions]
        else:
            lone.append(snapshot)
    return sorted(ledger + lone, key=_time)


def current(periods: list[WorkPeriod], board: Board, path: Path) -> int:
    """The place of the period that the board calls its handoff. It is added if it is missing."""
    last = board.handoff
    todos = [*last.todo, *(f"Blocked: {blocker}" for blocker in last.blockers)]
    last_period = WorkPeriod(
        path=path,
        agent=last.by or board.updated_by,
        at=parse_time(board.updated_at, path),
        summary=last.summary,
    )
    if not (last_period.summary or todos):
        return 0
    copies = [place for place, period in enumerate(periods) if _is_copy(last_period, period)]
    if not copies:
        periods.insert(place := bisect_right(periods, last_period.at, key=_time), last_period)
        copies = [place]
    place = max(copies, key=lambda place: (periods[place].in_ledger, place))
    periods[place].todos = [*periods[place].todos, *todos]
    return place


def summary_key(summary: str) -> str:
    """What a summary and its copy in a snapshot, which may be shortened, have in common."""
    return "".join(filter(str.isalnum, normalize("NFC", summary[:200])))[:24]


def _is_copy(one: WorkPeriod, other: WorkPeriod) -> bool:
    shorter, longer = sorted((summary_key(one.summary), summary_key(other.summary)), key=len)
    return one.agent == other.agent and longer.startswith(shorter)


def _time(period: WorkPeriod) -> int:
    return period.at
