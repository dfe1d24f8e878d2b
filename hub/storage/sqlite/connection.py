"""How the hub connects to SQLite, and which of its errors may pass."""

import sqlite3
from pathlib import Path

from hub.errors import Unavailable
from hub.storage.sqlite.upkeep import WAL_BYTES

_PASSING_FAULTS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
# These are stored in the file. A commit writes a page for each index that it touches.
FILE_FORMAT = "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL"


def connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, isolation_level=None, check_same_thread=False, cached_statements=512
    )
    connection.executescript(
        f"""
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;  -- On macOS, a plain fsync leaves data in the drive's cache.
        PRAGMA secure_delete = ON;  -- Erased text must not linger in free pages.
        PRAGMA temp_store = MEMORY;
        PRAGMA wal_autocheckpoint = 0;  -- See checkpoints.py.
        PRAGMA cache_size = -16000;
        PRAGMA journal_size_limit = {WAL_BYTES};
        """
    )
    return connection


def is_passing(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING_FAULTS


def raise_if_passing(error: BaseException) -> None:
    if is_passing(error):
        raise unavailable(error) from error


def unavailable(error: BaseException) -> Unavailable:
    return Unavailable(
        f"The hub's database failed: {error}. Try again; if it lasts, check the hub's disk."
    )
