"""Listing sessions, past and present."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from hub.base.times import rfc3339
from hub.engine.operation import reads
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.session import Session
from hub.engine.transaction import ReadTransaction
from hub.errors import NotFound
from hub.ledger.log import size_of
from hub.storage.sql import Queries
from hub.work.sessions import presence

SQL = Queries(__file__, "timeline")


class ListSessions(InProject):
    """List sessions, past and present, newest first."""

    before: Annotated[str, doc("Only those older than this one, by handle", max_length=200)] = ""
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 20


class SessionRecord(Struct, kw_only=True):
    handle: str
    agent: str = ""
    task: str = ""
    branch: str = ""
    state: str = "ended"
    """at work, handed off or ended."""
    started_at: str = ""
    seen_at: str = ""

    @classmethod
    def of(cls, session: Session) -> "SessionRecord":
        return cls(
            handle=session.handle,
            agent=session.agent,
            task=session.task,
            branch=session.branch,
            state="ended" if session.ended else "at work" if session.working else "handed off",
            started_at=rfc3339(session.started_at),
            seen_at=rfc3339(session.seen_at),
        )


class SessionPage(Result):
    sessions: list[SessionRecord]

    def for_terminal(self) -> Sequence[Grid]:
        rows = [
            (s.handle, s.started_at[:16].replace("T", " "), s.state, s.branch, s.task)
            for s in self.sessions
        ]
        columns = ("Session", "UTC", "State", "Branch", "Task")
        return [Grid(columns, rows, empty="No agent has booted here yet.")]


@reads(ListSessions)
def sessions(tx: ReadTransaction, request: ListSessions) -> SessionPage:
    newer = presence.by_handle(tx, request.before) if request.before else None
    if request.before and newer is None:
        raise NotFound(f"No session has the handle {request.before!r}.")
    before = newer.started if newer else size_of(tx.db)
    handles = tx.db.column(SQL.last_started, before=before, limit=request.limit)
    found = (presence.by_handle(tx, handle) for handle in handles)
    return SessionPage([SessionRecord.of(session) for session in found if session])
