"""What an operation works with: one project, in a transaction that reads or one that writes."""

import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar, cast

from hub.engine.principal import OWNER, Principal
from hub.engine.session import Session
from hub.engine.workspace import Workspace
from hub.errors import Invalid
from hub.ledger.change import Actor, Change, Stamp
from hub.ledger.log import Log
from hub.storage.sql import Sql, Tx

T = TypeVar("T")


def session_required() -> Invalid:
    return Invalid("`session` is required. Call boot to get one.", "session_required")


class ReadTransaction:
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
        """The calling session, for an operation that needs one."""
        if self.session is None:
            raise session_required()
        return self.session

    @property
    def handle(self) -> str:
        return self.session.handle if self.session else ""


class WriteTransaction(ReadTransaction):
    """One operation's part of a batch. It changes the project by recording entries."""

    def __init__(self, batch: "Batch", ledger: Log, principal: Principal) -> None:
        super().__init__(ledger.db, principal)
        self.batch = batch
        self.ledger = ledger

    @property
    def actor(self) -> Actor:
        user = self.principal.user
        return self.session.actor if self.session else Actor(user=user, agent=user)

    def record(self, change: Change) -> Stamp:
        """Append `change` to the ledger and apply it. Later reads see its effect."""
        return self.ledger.append(change, self.actor)

    def signal(self, topic: str) -> None:
        """Wake those who watch `topic`, on every replica, once this is committed."""
        self.batch.topics.add(topic)

    def service(self, kind: type[T]) -> T:
        return cast(T, self.batch.services[kind])

    def finish_later(self, handle: str) -> None:
        """Have expiry look at a session again, before the log's next operation."""
        self.batch.unfinished.setdefault(self.log, set()).add(handle)

    def in_log(self, log: str) -> "WriteTransaction":
        """The same caller and transaction in another log, such as the user's personal one."""
        self.principal.require_log(log)
        other = WriteTransaction(self.batch, self.batch.open(log), self.principal)
        other.session, other.workspace = self.session, self.workspace
        return other


class Batch:
    """The database transaction that several operations share, and the logs that they open."""

    def __init__(
        self,
        tx: Tx,
        seconds: float,
        expire: Callable[[WriteTransaction], None],
        services: Mapping[type, object],
    ) -> None:
        self.services = services
        self.topics: set[str] = set()
        """What to signal after the commit."""
        self.unfinished: dict[str, set[str]] = {}
        """By log, the sessions of which more is due than one transaction has time to record."""
        self._tx, self._expire = tx, expire
        self._logs: dict[str, tuple[Log, int]] = {}
        self._full_at = time.perf_counter() + seconds

    def is_full(self) -> bool:
        return time.perf_counter() > self._full_at

    def open(self, name: str) -> Log:
        if name not in self._logs:
            log = Log(self._tx, name)
            self._logs[name] = log, log.tree.size
            # Expiry is recorded first, so no operation ever sees a lease that has run out.
            self._expire(WriteTransaction(self, log, OWNER))
        return self._logs[name][0]

    def appended(self) -> int:
        """How many entries it has added so far, to any log."""
        return sum(log.tree.size - size_before for log, size_before in self._logs.values())

    def flush(self) -> None:
        for log, size_before in self._logs.values():
            if log.tree.size != size_before:
                log.flush()
                self.topics.add(log.name)
