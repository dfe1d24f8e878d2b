"""A PostgreSQL transaction that spends a round trip only where it needs an answer.

Writes wait, and travel with the next read or the commit. To share one message they are sent as
`EXECUTE name(values)`, with each value quoted by the driver.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Transformer

from hub.base.times import Clock
from hub.storage.sql import Params, numbered

_MOST_UNSENT = 500
_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
# The subquery makes the clock be read after the wait for the lock, not before it.
_LOCK = f"SELECT {_NOW} FROM (SELECT pg_advisory_xact_lock(hashtextextended(:name, 0)) OFFSET 0) l"
_TRY_LOCK = f"SELECT {_NOW} WHERE pg_try_advisory_xact_lock(hashtextextended(:name, 0))"
_TYPES = {str: "text", int: "bigint", bool: "bigint", float: "float8", bytes: "bytea"}


class Connection(psycopg.Connection[tuple[Any, ...]]):
    statements: dict[tuple[object, ...], bytes]
    """The name of each prepared statement, by its text and its parameters' types."""


class LockedOutOfOrder(Exception):
    """Waiting for a lock could deadlock. Start again, and first take all of `names` in order."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


@lru_cache(maxsize=1024)
def _translate(sql: str) -> tuple[str, Callable[[Params], Any]]:
    return numbered(sql, "$", r"= ANY(\1)", r"unnest(\1::text[]) AS listed (value)")


class PostgresTx:
    def __init__(self, connection: Connection, clock: Clock | None, mode: str) -> None:
        self._statements = connection.statements
        self._cursor = connection.cursor()
        self._literal = Transformer(connection).as_literal
        self._clock = clock
        self._now: int | None = None
        self._unsent = [f"BEGIN ISOLATION LEVEL {mode}".encode()]
        self._locks: set[str] = set()
        self.writes = 0

    def rows(self, sql: str, params: Params) -> Sequence[tuple[Any, ...]]:
        self._queue(sql, params)
        return self._send().set_result(-1).fetchall()

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        self._send()
        return self._cursor.stream(sql.encode())

    def run(self, sql: str, params: Params) -> None:
        self.writes += 1
        self._queue(sql, params)
        if len(self._unsent) >= _MOST_UNSENT:
            self._send()

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT to_regclass(:name) IS NOT NULL", {"name": name})[0][0])

    def note_erasure(self) -> None:
        """Nothing to record: autovacuum eventually does all that `scrub` would."""

    def lock(self, name: str) -> None:
        # Waiting for locks only in ascending order of name rules out deadlock.
        may_wait = all(held < name for held in self._locks)
        self._locks.add(name)
        if not (locked := self.rows(_LOCK if may_wait else _TRY_LOCK, {"name": name})):
            raise LockedOutOfOrder(self._locks)
        [(self._now,)] = locked

    def now(self) -> int:
        if self._clock:
            return self._clock()
        if self._now is None:
            self._now = int(self.rows(f"SELECT {_NOW}", {})[0][0])
        return self._now

    def commit(self) -> None:
        self._unsent.append(b"COMMIT")
        self._send()

    def _queue(self, sql: str, params: Params) -> None:
        query, pick = _translate(sql)
        if not (values := pick(params)):
            self._unsent.append(query.encode())
            return
        identity = (query, *map(type, values))
        if identity not in self._statements:
            name = f"baton_{len(self._statements)}"
            types = ", ".join(_TYPES.get(type(value), "unknown") for value in values)
            self._unsent.append(f"PREPARE {name} ({types}) AS {query}".encode())
            self._send()
            self._statements[identity] = name.encode()
        quoted = [b"%d" % v if isinstance(v, int) else self._quote(v) for v in values]
        self._unsent.append(b"EXECUTE %s(%s)" % (self._statements[identity], b",".join(quoted)))

    def _quote(self, value: object) -> bytes:
        return b"NULL" if value is None else self._literal(value)

    def _send(self) -> psycopg.Cursor[tuple[Any, ...]]:
        script, self._unsent = b";\n".join(self._unsent), []
        return self._cursor.execute(script)
