"""Appends to a log: the entry, its hashes and its effect on the tables, in one transaction."""

from typing import Any

from hub.base.names import slug
from hub.base.paths.spelling import index_key
from hub.ledger.change import Actor, Change, Stamp, Table
from hub.ledger.entry import Opened, open_stored, seal
from hub.ledger.merkle import Frontier
from hub.storage.sql import Queries, Sql, Tx

SQL = Queries(__file__, "log")

ENTRY_PATHS = Table("entry_paths", key=("key", "kind", "entry"))


def apply(tx: Tx, change: Change, stamp: Stamp) -> None:
    """Bring the tables up to an entry. Writing and replaying both come through here."""
    db = Sql(tx, log=stamp.log, entry=stamp.index, at=stamp.at)
    change.apply(db, stamp)
    for key in set(map(index_key, change.touches())):
        db.run(SQL.add_path, key=key, kind=change.kind)


def size_of(db: Sql) -> int:
    return int(db.value(SQL.head) or 0)


def entries_from(db: Sql, start: int, limit: int) -> list[Opened]:
    """The entries of `db`'s log from index `start` on, in order."""
    return db.all(open_stored, SQL.entries_from, start=start, limit=limit)


def entries_at(db: Sql, indexes: list[int]) -> list[Opened]:
    """Some entries of `db`'s log, in the order of their indexes."""
    return db.all(open_stored, SQL.entries_at, indexes=indexes)


class Log:
    """One log, locked for the rest of a transaction. All its new entries get one time."""

    def __init__(self, tx: Tx, name: str) -> None:
        tx.lock(name)
        self.name = name
        self.now = tx.now()
        self.db = Sql(tx, log=name, now=self.now)
        self.tree = self.db.one(Frontier, SQL.head) or Frontier()
        self._unwritten: list[dict[str, Any]] = []
        self._found: dict[str, bool] = {}

    def finds_any(self, query: str) -> bool:
        """Whether `query` has a row. The answer is cached until a change that is not routine."""
        if query not in self._found:
            self._found[query] = bool(self.db.rows(query))
        return self._found[query]

    def append(self, change: Change, by: Actor) -> Stamp:
        stamp = Stamp(self.name, self.tree.size, self.now, by)
        leaf, salt, prose = seal(change, stamp)
        self._unwritten.append(
            {
                "idx": stamp.index,
                "kind": change.kind,
                "agent": slug(by.agent),
                "handle": by.handle,
                "leaf": leaf,
                "salt": salt,
                "prose": prose,
                "hashes": self.tree.append(leaf),
            }
        )
        self.db.tx.writes += 1
        if not change.routine:
            self._found.clear()
        if change.kind == "erasure":
            self.db.tx.note_erasure()
        apply(self.db.tx, change, stamp)
        return stamp

    def flush(self) -> None:
        """Store the new entries together. Call it before reading `entries` in this transaction."""
        if self._unwritten:
            self.db.run_each(SQL.add_entry, self._unwritten)
            self.db.run(SQL.set_head, size=self.tree.size, frontier=self.tree.packed())
            self._unwritten = []
