"""Checks the index file for damage, and removes erased text from it while searches go on."""

import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

from hub.search.store import SQL, Store, checksum
from hub.storage.sqlite.pages import PageFile
from hub.storage.sqlite.scrubbing import scrub

_PAGES_PER_MERGE = 32

# These blame the disk or another connection, and not what the file holds.
_NOT_DAMAGE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_NOMEM,
)


class Scrubber:
    """Removes erased text from the index file. `lock` guards the store."""

    def __init__(self, path: Path, store: Store, lock: threading.Condition) -> None:
        self._file = PageFile(path)
        self._store = store
        self._lock = lock

    def scrub_if_marked(self) -> None:
        with self._lock:
            mark = self._store.scrub_mark()
        if mark:
            self._merge_terms()
            scrub(self._file, lambda: self._lock, stopping=threading.Event())
            with self._lock:
                self._store.unmark(mark)

    def _merge_terms(self) -> None:
        """FTS5 keeps deleted terms until its segments merge."""
        pages = _PAGES_PER_MERGE
        while True:
            with self._lock:
                # The second call sees that the first finished, before a new document is added.
                if not (self._store.merge_terms(pages) and self._store.merge_terms(pages)):
                    return
            pages += (
                pages // 8
            )  # New documents restart the merge, so larger steps must outrun them.
            time.sleep(0.001)  # Locks are not fair: let a waiting search have this one.


def is_damaged(path: Path) -> bool:
    try:
        # FTS5 checks itself under the write lock, so it gets a copy, in a file without a name.
        with closing(sqlite3.connect("")) as copy:
            with closing(sqlite3.connect(path)) as index:
                index.backup(copy)
            return not _is_sound(copy)
    except Exception as error:  # Damaged bytes can make any step fail, in any way.
        code = getattr(error, "sqlite_errorcode", 0)
        return code == sqlite3.SQLITE_IOERR_READ or code & 0xFF not in _NOT_DAMAGE


def _is_sound(db: sqlite3.Connection) -> bool:
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        return False
    db.execute(SQL.check_terms)
    # Naming every column also finds damage to the text of the schema.
    db.execute(SQL.check_names)
    return all(
        checksum(values) == stored
        for query in (SQL.all_documents, SQL.all_vectors)
        for *values, stored in db.execute(query)
    )
