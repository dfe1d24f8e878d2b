"""The index file. It only mirrors the hub's tables, so a damaged or outdated one is replaced."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from hub.search.protocol import Document, Position
from hub.search.terms import Terms
from hub.storage.sql import Queries

SQL = Queries(__file__, "store")
FORMAT = 2
NEVER = 2**62

_SLOTS = 2**32
_decode = msgspec.msgpack.Decoder(Document).decode


def checksum(values: Sequence[object]) -> int:
    return zlib.crc32(msgspec.msgpack.encode(values))


def mark_damaged(path: Path) -> None:
    """Make the next process replace the file. This one cannot, since it has the file open."""
    _damage_marker(path).touch()


def _damage_marker(path: Path) -> Path:
    return path.with_suffix(".damaged")


def _is_current(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
        db.execute(SQL.fact, ("model",)).fetchall()
        return bool(db.execute("PRAGMA user_version").fetchone()[0] == FORMAT)
    return False


class Store:
    def __init__(self, path: Path) -> None:
        current = not _damage_marker(path).exists() and _is_current(path)
        if not current:
            for file in (f"{path}-wal", f"{path}-shm", path, _damage_marker(path)):
                Path(file).unlink(missing_ok=True)
            path.touch(mode=0o600)
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
        )
        if not current:
            self.db.executescript(f"BEGIN; {SQL.schema}; PRAGMA user_version = {FORMAT}; COMMIT")

    def logs(self) -> list[str]:
        return [name for (name,) in self.db.execute(SQL.logs)]

    def use_model(self, name: str) -> bool:
        """Say whether the model changed, and if so drop the other model's vectors."""
        if self._fact("model") == name:
            return False
        with self.db:
            self.db.execute("DELETE FROM vectors")
            self.db.execute(SQL.set_fact, ("model", name))
        return True

    def mark_for_scrubbing(self) -> None:
        """Commits with the deletion, so that a crash cannot leave erased text behind."""
        self.db.execute(SQL.set_fact, ("scrub", os.urandom(8).hex()))

    def scrub_mark(self) -> str:
        """A random value for the latest erasure, or empty if no scrub is due."""
        return self._fact("scrub")

    def unmark(self, mark: str) -> None:
        """Record that a scrub is done, unless another erasure came during it."""
        if self.scrub_mark() == mark:
            with self.db:
                self.db.execute(SQL.set_fact, ("scrub", ""))

    def merge_terms(self, pages: int) -> bool:
        """Say whether there was anything to merge."""
        changes_before = self.db.total_changes
        with self.db:
            self.db.execute(SQL.merge, (pages,))
        return self.db.total_changes - changes_before > 1

    def _fact(self, name: str) -> str:
        row = self.db.execute(SQL.fact, (name,)).fetchone()
        return row[0] if row else ""


class StoredLog:
    """One log's rows in the file. Its terms start with its number, which keeps logs apart."""

    def __init__(self, store: Store, name: str) -> None:
        self._db = store.db
        with self._db:
            self._db.execute(SQL.add_log, (name,))
        self._number, size, last_hash = self._db.execute(SQL.log, (name,)).fetchone()
        self.position = Position(size, last_hash)
        self._base = self._number * _SLOTS
        self._range = self._base, self._base + _SLOTS - 1
        self._prefix = f"{self._number}:"

    def move(self, position: Position) -> None:
        self._db.execute(SQL.move, (position.size, position.last_hash, self._number))
        self.position = position

    def add(self, slot: int, document: Document, terms: Terms, length: int) -> None:
        rowid = self._base + slot
        outline = document.thread, document.at, document.expires_at or NEVER, length
        body = msgspec.msgpack.encode(document)
        values = rowid, self._number, document.id, *outline, body
        self._db.execute(SQL.add_document, (*values, checksum(values)))
        words, parts = (" ".join([self._prefix + term for term in column]) for column in terms)
        self._db.execute(SQL.add_terms, (rowid, words, parts))

    def add_vector(self, slot: int, vector: bytes) -> None:
        values = self._base + slot, vector
        self._db.execute(SQL.add_vector, (*values, checksum(values)))

    def slot_of(self, document_id: str) -> int | None:
        row = self._db.execute(SQL.find, (self._number, document_id)).fetchone()
        return row[0] - self._base if row else None

    def remove(self, slot: int) -> None:
        for table in ("documents", "terms", "vectors"):
            self._db.execute(f"DELETE FROM {table} WHERE rowid = ?", (self._base + slot,))

    def document(self, slot: int) -> Document:
        return _decode(self._db.execute(SQL.body, (self._base + slot,)).fetchone()[0])

    def outlines(self) -> Iterator[tuple[int, str, int, int, int]]:
        """Each document's slot, thread, time, expiry and length."""
        for rowid, thread, at, expires_at, length in self._db.execute(SQL.outlines, self._range):
            yield rowid - self._base, thread, at, expires_at, length

    def vectors(self) -> Iterator[tuple[Sequence[int], Sequence[bytes]]]:
        """Slots and their vectors, a few thousand at a time."""
        cursor = self._db.execute(SQL.vectors, self._range)
        while rows := cursor.fetchmany(4096):
            yield [rowid - self._base for rowid, _ in rows], [vector for _, vector in rows]

    def postings(self, term: str) -> str:
        return self._db.execute(SQL.postings, (self._prefix + term,)).fetchone()[0] or ""
