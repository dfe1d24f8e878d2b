"""What an operation is given: a view to read, a call to write, or a visit to do either."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from hub.access.principal import Principal
from hub.core.workspace import Workspace
from hub.errors import Invalid
from hub.ledger.change import Actor, Change, Stamp
from hub.sessions.session import Session
from hub.storage.sql import Sql

if TYPE_CHECKING:  # Commands import the operations, and must not pay for the engine.
    from hub.core.engine import Hub
    from hub.core.writer import Batch
    from hub.ledger.log import Log

T = TypeVar("T")


def session_required() -> Invalid:
    return Invalid("`session` is required. Call boot to get one.", "session_required")


class View:
    """One project at one moment. `db` binds `:log` and `:now`."""

    def __init__(self, db: Sql, principal: Principal, session: Session | None = None) -> None:
        self.db = db
        self.log: str = db.bound["log"]
        self.now: int = db.bound["now"]
        self.principal = principal
        self.session = session

    @cached_property
    def workspace(self) -> Workspace:
        """A request sets its own, which outlasts the transaction."""
        return Workspace()

    @property
    def me(self) -> Session:
        if self.session is None:
            raise session_required()
        return self.session

    @property
    def handle(self) -> str:
        return self.session.handle if self.session else ""


class Call(View):
    """A view inside the writer's transaction, through which entries are recorded."""

    def __init__(self, batch: Batch, ledger: Log, principal: Principal) -> None:
        super().__init__(ledger.db, principal)
        self.ledger = ledger
        self._batch = batch

    @property
    def actor(self) -> Actor:
        return self.session.actor if self.session else Actor(*[self.principal.user] * 2)

    def record(self, change: Change) -> Stamp:
        """Append `change` to the ledger and apply it. Later reads see its effect."""
        return self.ledger.append(change, self.actor)

    def appended(self) -> int:
        """How many entries the transaction has added so far, to any log."""
        return self._batch.appended()

    def signal(self, topic: str) -> None:
        """Wake those who watch `topic`, on every replica, once this is committed."""
        self._batch.topics.add(topic)

    def finish_later(self, handle: str) -> None:
        """Have expiry look at a session again, before the log's next operation."""
        self._batch.unfinished.setdefault(self.log, set()).add(handle)

    def in_log(self, log: str) -> Call:
        """The same caller and transaction in another log, such as the user's personal one."""
        self.principal.require_log(log)
        other = Call(self._batch, self._batch.open(log), self.principal)
        other.session, other.workspace = self.session, self.workspace
        return other


class Visit(Protocol):
    """One request's stay at the hub."""

    hub: Hub
    principal: Principal
    log: str
    disconnected: Callable[[], Awaitable[object]]
    """Returns when the caller has hung up."""

    async def write(self, work: Callable[[Call], T]) -> T:
        """Run and commit `work`. If it returns a `Result`, that is kept for a retry."""

    async def read(self, work: Callable[[View], T], *, quick: bool = False) -> T: ...
