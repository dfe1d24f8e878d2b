"""Joins a Soul project's ledger, snapshots and board, which repeat each other, into one history."""

from bisect import bisect_left, bisect_right
from pathlib import Path
from unicodedata import normalize

from msgspec import Struct

from adapters.importers.dates import instant
from adapters.importers.soul.layout import Board, LedgerEntry, Snapshot
from adapters.soul.shapes import Changes, FileChange
from hub.base.times import MINUTE, SECOND


class Shift(Struct, kw_only=True):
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


def from_ledger(entry: LedgerEntry, path: Path) -> Shift:
    return Shift(
        path=path,
        agent=entry.agent,
        at=instant(entry.completed_at, path),
        title=entry.title,
        summary=entry.summary,
        decisions=entry.decisions,
        changes=Changes(entry.files_created, entry.files_modified, entry.files_deleted),
        in_ledger=True,
    )


def from_snapshot(snapshot: Snapshot, path: Path) -> Shift:
    context = snapshot.context
    changed = [FileChange(one) if isinstance(one, str) else one for one in context.files_changed]
    return Shift(
        path=path,
        agent=snapshot.agent_name,
        at=instant(snapshot.ended_at or snapshot.started_at, path),
        summary=context.summary,
        decisions=context.decisions,
        todos=context.todo,
        changes=Changes(modified=changed),
    )


def joined(ledger: list[Shift], snapshots: list[Shift]) -> list[Shift]:
    """Oldest first. A snapshot shares no id with its ledger entry, but is written just after it."""
    ledger = sorted(ledger, key=_time)
    lone, paired = [], set()
    for snapshot in sorted(snapshots, key=_time):
        first = bisect_left(ledger, snapshot.at - MINUTE, key=_time)
        near = range(first, bisect_right(ledger, snapshot.at + SECOND, key=_time))
        twins = [i for i in near if i not in paired and _is_copy(snapshot, ledger[i])]
        if twins:
            paired.add(twins[0])
            entry = ledger[twins[0]]
            entry.todos = snapshot.todos
            entry.decisions = [*entry.decisions, *snapshot.decisions]
        else:
            lone.append(snapshot)
    return sorted(ledger + lone, key=_time)


def current(shifts: list[Shift], board: Board, path: Path) -> int:
    """The place of the shift that the board calls its handoff. It is added if it is missing."""
    last = board.handoff
    todos = [*last.todo, *(f"Blocked: {blocker}" for blocker in last.blockers)]
    said = Shift(
        path=path,
        agent=last.by or board.updated_by,
        at=instant(board.updated_at, path),
        summary=last.summary,
    )
    if not (said.summary or todos):
        return 0
    copies = [place for place, shift in enumerate(shifts) if _is_copy(said, shift)]
    if not copies:
        shifts.insert(place := bisect_right(shifts, said.at, key=_time), said)
        copies = [place]
    place = max(copies, key=lambda place: (shifts[place].in_ledger, place))
    shifts[place].todos = [*shifts[place].todos, *todos]
    return place


def gist(summary: str) -> str:
    """What a summary and its copy in a snapshot, which may be shortened, have in common."""
    return "".join(filter(str.isalnum, normalize("NFC", summary[:200])))[:24]


def _is_copy(one: Shift, other: Shift) -> bool:
    shorter, longer = sorted((gist(one.summary), gist(other.summary)), key=len)
    return one.agent == other.agent and longer.startswith(shorter)


def _time(shift: Shift) -> int:
    return shift.at
