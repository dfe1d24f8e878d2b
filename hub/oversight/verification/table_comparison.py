"""Compares a stored table with the one that replay gives, and mends it."""

import heapq
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from hub.ledger.change import Table
from hub.oversight.verification.verdict import Problem
from hub.storage.sql import Sql

Row = tuple[Any, ...]

_ROWS_AT_ONCE = 1000


class Difference(NamedTuple):
    key: Row
    stored: Row | None
    replayed: Row | None


class TableComparison:
    """A table in the hub's database, and the same table in a replay's scratch database."""

    def __init__(self, table: Table, scratch: sqlite3.Connection) -> None:
        self.name = table.name
        self._scratch = scratch
        self._key = table.key
        declared = [row[1] for row in scratch.execute(f"PRAGMA table_info({table.name})")]
        self._values = [c for c in declared if c not in ("log", *table.key, *table.live)]
        self._columns = [*table.key, *self._values]
        self._select = f"SELECT {', '.join(self._columns)} FROM {table.name} WHERE log = :log"
        self._order = f"ORDER BY {', '.join(table.key)}"
        self._at_key = " AND ".join(f"{column} = :{column}" for column in table.key)

    def differences(self, db: Sql) -> Iterator[Difference]:
        """Both are read in the order of their keys, so neither is ever held whole."""
        replayed = self._scratch.execute(f"{self._select} {self._order}", db.bound)
        stored = self._stored(db)
        for row in stored:
            if row != (expected := replayed.fetchone()):
                ours = _marked(row, stored, "stored")
                theirs = _marked(expected, replayed, "replayed") if expected else iter(())
                yield from self._merged(ours, theirs)
        yield from (Difference(row[: len(self._key)], None, row) for row in replayed)

    def _stored(self, db: Sql) -> Iterator[Row]:
        marks = ", ".join(f":{column}" for column in self._key)
        onward = f"AND ({', '.join(self._key)}) > ({marks})"
        rows = db.rows(f"{self._select} {self._order} LIMIT {_ROWS_AT_ONCE}")
        while rows:
            yield from rows
            query = f"{self._select} {onward} {self._order} LIMIT {_ROWS_AT_ONCE}"
            rows = db.rows(query, **self._named(rows[-1]))

    def _merged(self, *sides: Iterator[tuple[str, Row]]) -> Iterator[Difference]:
        def place(marked: tuple[str, Row]) -> list[tuple[bool, bool, Any]]:
            # SQLite lets a column hold any type, and sorts numbers before text before bytes.
            key = marked[1][: len(self._key)]
            return [(isinstance(part, bytes), isinstance(part, str), part) for part in key]

        for key, group in groupby(heapq.merge(*sides, key=place), key=place):
            rows = dict(group)
            if rows.get("stored") != rows.get("replayed"):
                parts = tuple(part for *_, part in key)
                yield Difference(parts, rows.get("stored"), rows.get("replayed"))

    def _named(self, row: Row) -> dict[str, Any]:
        return dict(zip(self._columns, row, strict=False))

    def problem(self, difference: Difference) -> Problem:
        """It quotes no values: an admin also verifies logs that only their owners may read."""
        _, stored, replayed = difference
        entry = self._named(replayed or stored or ())["entry"]
        index = entry if isinstance(entry, int) else 0
        if stored and replayed:
            pairs = zip(self._columns, stored, replayed, strict=True)
            changed = ", ".join(column for column, ours, theirs in pairs if ours != theirs)
            message = f"Entry {index} wrote a row of table {self.name} that differs in: {changed}."
        elif replayed:
            message = f"Entry {index} wrote a row of table {self.name} that is missing."
        else:
            message = f"Table {self.name} has a row of entry {index} that should not be there."
        return Problem(index=index, message=message, table=self.name)

    def wrong_keys(self, db: Sql) -> list[Row]:
        """Surplus rows come first, as they may hold a unique value that a right one needs."""
        keys: dict[bool, list[Row]] = {True: [], False: []}
        for difference in self.differences(db):
            keys[difference.replayed is None].append(difference.key)
        return keys[True] + keys[False]

    def mend(self, db: Sql, keys: Sequence[Row]) -> None:
        """Make the rows at `keys` what they are in the replay. `Table.live` columns are kept."""
        columns = ["log", *self._columns]
        marks = ", ".join(f":{column}" for column in columns)
        updates = ", ".join(f"{column} = :{column}" for column in self._values)
        there = f"WHERE log = :log AND {self._at_key}"
        for key in map(self._named, keys):
            found = self._scratch.execute(f"{self._select} AND {self._at_key}", db.bound | key)
            if not (row := found.fetchone()):
                db.run(f"DELETE FROM {self.name} {there}", **key)
            elif not db.rows(f"SELECT 1 FROM {self.name} {there}", **key):
                insert = f"INSERT INTO {self.name} ({', '.join(columns)}) VALUES ({marks})"
                db.run(insert, **self._named(row))
            elif updates:
                db.run(f"UPDATE {self.name} SET {updates} {there}", **self._named(row))


def _marked(first: Row, rest: Iterator[Row], side: str) -> Iterator[tuple[str, Row]]:
    yield side, first
    yield from ((side, row) for row in rest)
