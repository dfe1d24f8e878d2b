"""Runs the shared SQL in a SQLite transaction."""

import random
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from hub.base.times import Clock, system_clock
from hub.storage.sql import Params, Tx, numbered, pack

sqlite3.register_adapter(list, pack)


@lru_cache(maxsize=1024)
def _translate(sql: str) -> tuple[str, Callable[[Params], Any]]:
    return numbered(sql, "?", r"IN (SELECT value FROM json_each(\1))", r"json_each(\1)")


class SqliteTx:
    def __init__(self, connection: sqlite3.Connection, clock: Clock = system_clock) -> None:
        self._connection = connection
        self._execute = connection.cursor().execute
        self._clock = clock
        self.writes = 0

    def rows(self, sql: str, params: Params) -> Sequence[tuple[Any, ...]]:
        query, values = _translate(sql)
        return self._execute(query, values(params)).fetchall()

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return self._connection.execute(sql)

    def run(self, sql: str, params: Params) -> None:
        self.writes += 1
        query, values = _translate(sql)
        self._execute(query, values(params))

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM pragma_table_info(:name)", {"name": name}))

    def note_erasure(self) -> None:
        # The file's header holds the mark, which commits with the erasure.
        self.run(f"PRAGMA user_version = {random.randrange(1, 2**31)}", {})

    def lock(self, name: str) -> None:
        """SQLite's one writer already excludes every other."""

    def now(self) -> int:
        return self._clock()


def unscrubbed_erasure(tx: Tx) -> int:
    """A number that stands for the latest erasure, or 0 once the files are scrubbed of it."""
    return int(tx.rows("PRAGMA user_version", {})[0][0])
