"""Reads the conflicts of a project."""

from msgspec import Struct

from hub.base.times import MINUTE
from hub.engine.transaction import ReadTransaction
from hub.errors import NotFound
from hub.storage.sql import Queries

SQL = Queries(__file__)

TIME_TO_ANSWER = 5 * MINUTE


class Conflict(Struct):
    id: str
    state: str
    live: int
    answered: int
    requester: str
    holder: str
    wanted: str
    held: str
    ttl: int
    automatic: int
    reason: str
    note: str
    opened: int
    opened_at: int
    changed_at: int
    paused: int
    """For how long the hub has been down or asleep since it was opened."""

    @property
    def answer_due_at(self) -> int:
        return self.opened_at + self.paused + TIME_TO_ANSWER


def find(tx: ReadTransaction, conflict_id: str) -> Conflict:
    conflict = tx.db.one(Conflict, SQL.by_id, id=conflict_id.strip().lower())
    if conflict is None:
        raise NotFound(f"No conflict has the id {conflict_id[:60]!r}. A refused claim gives one.")
    return conflict


def latest(tx: ReadTransaction, limit: int, *, live: bool = True) -> list[Conflict]:
    return tx.db.all(Conflict, SQL.latest, live=live, limit=limit)


def remaining_keys(tx: ReadTransaction, conflict_id: str) -> list[str]:
    return tx.db.column(SQL.remaining, id=conflict_id)
