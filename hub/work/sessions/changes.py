"""A session's life in the ledger."""

from hub.base.names import slug
from hub.base.quoting import EXCERPT, clip, name, quote
from hub.ledger.change import Change, Stamp, Table
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__)

SESSIONS = Table("sessions", key=("handle",), prose={"task": "task_entry"})


class _Placed(Change):
    task: str
    branch: str
    machine: str
    checkout: str

    prose = ("task",)

    def _place(self) -> dict[str, str]:
        return {"branch": self.branch, "machine": self.machine, "checkout": self.checkout}

    def _details(self) -> str:
        branch = f" on {name(self.branch)}" if self.branch else ""
        return branch + (f": {quote(self.task, 160)}" if self.task else "")


class SessionStarted(_Placed):
    kind = "session.started"

    number: int

    def apply(self, db: Sql, stamp: Stamp) -> None:
        by = stamp.by
        db.run(
            SQL.start,
            handle=by.handle,
            username=by.user,
            agent=by.agent,
            slug=slug(by.agent),
            number=self.number,
            task=clip(self.task, EXCERPT),
            **self._place(),
        )

    def describe(self) -> str:
        return f"booted{self._details()}"


class SessionResumed(_Placed):
    """An empty task keeps the one before."""

    kind = "session.resumed"
    routine = True

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run(SQL.resume, handle=stamp.by.handle, **self._place())
        if self.task:
            db.run(SQL.set_task, handle=stamp.by.handle, task=clip(self.task, EXCERPT))

    def describe(self) -> str:
        return f"resumed{self._details()}"


class SessionEnded(Change):
    kind = "session.ended"
    routine = True

    handle: str
    silent: bool

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run(SQL.end, handle=self.handle)

    def describe(self) -> str:
        return f"ended {self.handle} after four silent hours" if self.silent else "ended its chat"
