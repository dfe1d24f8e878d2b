"""What the dashboard and the terminal browser are told."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.times import rfc3339
from hub.engine.result import Grid, Result
from hub.engine.session import Session
from hub.work.conflicts.results import Dispute
from hub.work.leases.results import Holder


class SignInCode(Result):
    code: str
    """Goes after `#link=` in the dashboard's address."""
    expires_at: str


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
