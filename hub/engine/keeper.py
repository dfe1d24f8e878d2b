"""What the engine needs done about sessions. `hub.work` does it, and `hub.app` passes that in."""

from collections.abc import Iterable
from typing import Protocol

from hub.engine.principal import Principal
from hub.engine.result import Notice
from hub.engine.session import Session
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.storage.sql import Sql, Tx


class SessionKeeper(Protocol):
    def locate(self, db: Sql, session_id: str) -> tuple[str, str]:
        """The project of a session, and the id of the token that it belongs to."""

    def find(self, tx: ReadTransaction, session_id: str) -> Session:
        """The caller's session with this id. It raises if there is none."""

    def enter(self, tx: WriteTransaction, session: Session) -> None:
        """Make `session` the caller, and resume it if it has ended."""

    def save(self, tx: WriteTransaction) -> None:
        """Store the caller's sign of life."""

    def needs_write(self, tx: ReadTransaction) -> bool:
        """Whether an expiry or a sign of life must be recorded before a read may go ahead."""

    def collect_notices(self, tx: WriteTransaction) -> list[Notice]:
        """What the caller has not yet been told, now marked as delivered."""

    def warn_of_empty_project(self, db: Sql, principal: Principal) -> list[Notice]:
        """A notice if nothing was ever recorded in the project, whose name may be mistyped."""

    def expire(self, tx: WriteTransaction) -> None:
        """Record what has run out in the project."""

    def make_due(self, db: Sql, handles: Iterable[str]) -> None:
        """Have `expire` look at these sessions again."""

    def has_slept(self) -> bool:
        """Whether this process has stood still since the last call, as on a sleeping laptop."""

    def forgive_downtime(self, tx: Tx, shared: bool) -> None:
        """Give leases back the time in which nobody could renew them."""
