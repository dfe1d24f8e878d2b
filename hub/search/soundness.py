"""Tells whether the index file is damaged, even in a way that gives wrong answers and no error."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hub.search.store import SQL, checksum

# These blame the disk or another connection, and not what the file holds.
_NOT_DAMAGE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_NOMEM,
)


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
