"""Finds memories. `db` is bound to a project's log, or to a user's own."""

from hashlib import sha256

from hub.base.ids import id_from
from hub.base.names import PERSONAL, fold
from hub.base.paths.spelling import AFTER_EVERY_CHARACTER
from hub.brain.memory import SQL, Memory
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import NotFound
from hub.storage.sql import Sql


def key_name(key: str) -> str:
    """A key as it is stored: without letter case or spaces around it."""
    return fold(key.strip())


def personal(tx: ReadTransaction) -> Sql:
    """The caller's own log, in the same snapshot."""
    return Sql(tx.db.tx, log=tx.principal.personal_log, now=tx.now)


def id_for(log: str, key: str) -> str:
    """The id that a key has on every hub. A personal key never shares it with a project's."""
    prefix = "mp" if log.startswith(PERSONAL) else "m"
    return id_from(prefix, sha256(key_name(key).encode()).digest()[:12])


def by_rev(db: Sql, rev: str) -> Memory | None:
    return db.one(Memory, SQL.by_rev, rev=rev)


def by_id(db: Sql, memory_id: str) -> Memory | None:
    """Its current text or, if it is forgotten, its last."""
    return db.one(Memory, SQL.by_id, id=memory_id, standings=["current", "forgotten"])


def by_key(db: Sql, key: str) -> Memory | None:
    return by_id(db, id_for(db.bound["log"], key))


def by_key_prefix(db: Sql, prefix: str, limit: int) -> list[Memory]:
    """Current memories, in the order of their keys."""
    low = key_name(prefix)
    return db.all(Memory, SQL.by_key_prefix, low=low, high=low + AFTER_EVERY_CHARACTER, limit=limit)


def is_disputed(db: Sql, memory_id: str) -> bool:
    return bool(db.column(SQL.disputed, ids=[memory_id]))


def heads(db: Sql, memory_id: str) -> list[Memory]:
    """The steps that nothing replaces."""
    return db.all(Memory, SQL.by_id, id=memory_id, standings=["current", "rival", "forgetting"])


def named(tx: ReadTransaction, name: str) -> tuple[Sql, Memory] | None:
    """The memory with that id or key, in the project or else in the caller's own log."""
    name, logs = name.strip(), (tx.db, personal(tx))
    found = [(db, memory) for db in logs if (memory := by_id(db, name) or by_key(db, name))]
    return min(found, key=lambda each: each[1].forgotten, default=None)


def locked(tx: WriteTransaction, name: str) -> tuple[WriteTransaction, Memory]:
    """The memory with that id or key, and a transaction that has locked its log."""
    if found := named(tx, name):
        holder = tx if found[1].log == tx.log else tx.in_log(found[1].log)
        if memory := by_id(holder.db, found[1].id):  # Read it again under the lock.
            return holder, memory
    raise NotFound(
        f"No memory has the id or key {name!r}. Find it with recall. Handoffs and todos are not "
        "memories: a todo can be dropped, and a person can erase either."
    )
