"""One line for each session with work in hand: first those that are gone, then those at work."""

from collections import defaultdict

from msgspec import Struct

from hub.base.quoting import quote
from hub.base.times import MINUTE, WEEK, ago, span
from hub.chats.briefing.layout import Brief, Section
from hub.chats.briefing.sections import listed_paths, on_branch
from hub.engine.session import Session
from hub.storage.sql import Queries, unpack
from hub.work import edits
from hub.work.leases import table as leases
from hub.work.sessions import presence
from hub.work.todos import board

SQL = Queries(__file__)

_IDLE = 30 * MINUTE
_MOST_ROWS_OF_LEFT_WORK = 100
_MOST_GONE = {"L1": 3, "L2": 6, "L3": 15}


class _Work(Struct):
    """All that is known of one session's unfinished work."""

    session: Session | None = None
    """None if only the session's ledger entries were imported."""
    task: str = ""
    branch: str = ""
    held: list[leases.Lease] = []
    reserved: list[leases.Lease] = []
    left: list[str] = []
    """What it had claimed when its leases expired or its chat ended."""
    left_at: int = 0
    has_edits: bool = False

    def is_live(self, now: int) -> bool:
        if self.held:
            return True
        session = self.session
        return bool(
            session and not session.ended and session.seen_at >= max(self.left_at, now - _IDLE)
        )

    def is_gone(self, now: int) -> bool:
        return bool(self.left or self.has_edits) and not self.is_live(now)

    def urgency(self) -> tuple[bool, int]:
        session = self.session
        return (bool(session.ended), session.seen_at) if session else (True, self.left_at)


def sections(brief: Brief) -> list[Section]:
    tx, most = brief.tx, _MOST_GONE[brief.level]
    listed = leases.listing(tx, 2 * brief.depth + 1)
    everyone = _gather(brief, listed)
    gone = [handle for handle, work in everyone.items() if work.is_gone(tx.now)]
    gone.sort(key=lambda handle: everyone[handle].urgency(), reverse=True)
    live = [
        handle
        for handle, work in everyone.items()
        if handle not in gone and (work.reserved or work.is_live(tx.now))
    ]

    def lines(handles: list[str]) -> list[str]:
        return list(filter(None, (_line(brief, handle, everyone[handle]) for handle in handles)))

    room = 3 * brief.depth
    return [
        Section(
            "Abandoned or idle, with no handoff (may be half done)",
            lines(gone[:most]),
            "ledger with kind=files.edited or kind=lease",
            first=2,
            has_more=len(gone) > most,
        ),
        Section(
            "At work",
            lines(live[:room]),
            "check the paths that you need",
            first=3,
            has_more=len(listed) > 2 * brief.depth or len(live) > room,
        ),
    ]


def _gather(brief: Brief, listed: list[leases.Lease]) -> dict[str, _Work]:
    tx = brief.tx
    everyone: dict[str, _Work] = defaultdict(_Work)
    own = leases.of_session(tx, tx.handle) if tx.session else []
    for lease in own + [lease for lease in listed if lease.handle != tx.handle]:
        work = everyone[lease.handle]
        (work.reserved if lease.reserved_for else work.held).append(lease)
        work.branch = lease.branch
    recent = {"since": brief.since, "not_before": tx.now - WEEK, "limit": _MOST_ROWS_OF_LEFT_WORK}
    for handle, paths, at, task, branch in tx.db.rows(SQL.abandoned, **recent):
        work = everyone[handle]
        work.left += unpack(paths)
        work.left_at, work.task, work.branch = max(work.left_at, at), task, branch
    for handle in tx.db.column(edits.SQL.without_handoff, handle=tx.handle, **recent):
        everyone[handle].has_edits = True
    for session in presence.at_work(tx, brief.depth):
        everyone[session.handle].session = session
    todos = board.in_hand(tx)
    for handle, work in everyone.items():
        work.session = work.session or presence.by_handle(tx, handle)
        if work.session:
            work.task, work.branch = work.session.task, work.session.branch
        work.task = work.task or todos.get(handle, "")
    return everyone


def _line(brief: Brief, handle: str, work: _Work) -> str:
    """Each file is named once. Empty if there is nothing to say."""
    tx, is_me = brief.tx, handle == brief.tx.handle
    held = [lease.path for lease in sorted(work.held, key=lambda lease: lease.automatic)]
    left = [path for path in dict.fromkeys(work.left) if path not in held]
    edited = edits.unreported(tx, handle) if work.has_edits else []
    named = {*held, *left}
    edited = [path for path in edited if path not in named]
    why = next((lease.reason for lease in work.held if lease.reason), work.task)
    why = quote(why, brief.width) if why else ""

    parts = []
    if held:
        holding = f"{listed_paths(brief, held)}, {_time_left(brief, work.held)}"
        verb = "hold" if is_me else "holds"
        parts.append(f"{verb} {holding}: {why}" if why else f"{verb} {holding}")
    if left:
        parts.append(f"left {listed_paths(brief, left)}, {ago(work.left_at, tx.now)}")
    if edited:
        parts.append(f"edited {listed_paths(brief, edited)}")
    if why and parts and not held:
        parts[-1] += f", working on {why}"
    elif why and not parts and not is_me and not work.reserved:
        parts.append(f"is working on {why}")
    parts += _reservations(brief, work.reserved)
    if work.session and work.session.ended and left:
        parts.append("its chat ended")
    elif work.session and work.session.ended and edited:
        parts.append(f"its chat ended {ago(work.session.seen_at, tx.now)}")
    elif work.session and edited and not held:
        parts.append(f"last seen {ago(work.session.seen_at, tx.now)}")
    who = "You" if is_me else handle + on_branch(work.branch)
    return f"{who} {'; '.join(parts)}" if parts else ""


def _reservations(brief: Brief, reserved: list[leases.Lease]) -> list[str]:
    me, parts = brief.tx.session, []
    for recipient in dict.fromkeys(lease.reserved_for for lease in reserved):
        group = [lease for lease in reserved if lease.reserved_for == recipient]
        to = "you (claim to accept)" if me and me.answers_to(recipient) else recipient
        paths = listed_paths(brief, [lease.path for lease in group])
        parts.append(f"reserved {paths} for {to}, {_time_left(brief, group)}")
    return parts


def _time_left(brief: Brief, group: list[leases.Lease]) -> str:
    return f"{span(min(lease.expires_at for lease in group) - brief.tx.now)} left"
