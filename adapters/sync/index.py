"""What this machine knows of a folder, so that a sync reads only what is new."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hub.errors import Unavailable
from hub.oversight.exchange.records import Record
from hub.storage.sql import Queries, pack, unpack

SQL = Queries(__file__, "index")

_LOCK_WAIT_SECONDS = 120  # How long to wait for another sync of this folder.


class IndexedFile(NamedTuple):
    stamp: str
    project: str
    settled: bool
    """False while it holds records that the hub may yet accept."""


class Progress(Struct):
    head: str = ""
    """The hub's cursor after the last sync. A hub that does not know it is another hub."""
    exported: str = ""
    """The folder holds all that lies before this cursor."""
    recipients: list[str] = []
    allowed: bool = False
    """Whether the user has agreed to export this project."""


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.progress: defaultdict[str, Progress] = defaultdict(Progress)
        for project, stored in db.execute(SQL.progress):
            self.progress[project] = msgspec.json.decode(stored, type=Progress)

    def files(self) -> dict[str, IndexedFile]:
        return {name: IndexedFile(*rest) for name, *rest in self._db.execute(SQL.files)}

    def note_file(
        self, name: str, known: IndexedFile, recipients: Sequence[str], records: Sequence[Record]
    ) -> None:
        before = {identity for (identity,) in self._db.execute(SQL.in_file, [name])}
        if before - {record.identity for record in records}:
            self.progress[known.project].exported = ""
        self._db.execute(SQL.drop_file, [name])
        row = name, known.stamp, known.project, pack(recipients), known.settled
        file = self._db.execute(SQL.add_file, row).lastrowid
        held = ((record.identity, file, record.has_text) for record in records)
        self._db.executemany(SQL.add_record, held)

    def drop_file(self, name: str, project: str) -> None:
        """What only that file held must be exported again."""
        self._db.execute(SQL.drop_file, [name])
        self.progress[project].exported = ""

    def drop_project(self, project: str) -> None:
        self._db.execute(SQL.drop_project, [project])
        self._db.execute(SQL.drop_erased, [project])
        self.progress[project] = Progress()

    def holds(self, project: str, record: Record, recipients: Sequence[str]) -> bool:
        """Whether a file that all of `recipients` can read holds `record`, with any text."""
        rows = self._db.execute(SQL.readers, [record.identity, project, record.has_text])
        reader_lists = (unpack(readers) for (readers,) in rows.fetchall())
        return any(
            not each or (recipients and set(recipients) <= set(each)) for each in reader_lists
        )

    def note_erased(self, project: str, ids: Iterable[str]) -> None:
        self._db.executemany(SQL.erase, ((project, each) for each in ids))

    def with_erased_text(self, project: str) -> list[str]:
        """The files that hold erased prose."""
        return [name for (name,) in self._db.execute(SQL.with_erased_text, [project])]


@contextmanager
def open_index(path: Path) -> Iterator[Index]:
    """One transaction: it keeps out other syncs, and a sync that breaks off notes nothing."""
    try:
        with closing(sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None)) as db:
            db.executescript(f"PRAGMA foreign_keys = ON; {SQL.schema}; BEGIN IMMEDIATE")
            index = Index(db)
            yield index
            for project, progress in index.progress.items():
                db.execute(SQL.save_progress, [project, msgspec.json.encode(progress).decode()])
            db.commit()
    except sqlite3.DatabaseError as error:
        raise Unavailable(
            f"Cannot use {path}: {error}. If no other sync is running, delete it; it is a cache."
        ) from None
