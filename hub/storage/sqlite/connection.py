"""How the hub connects to SQLite, and which of its errors are worth a retry."""

import sqlite3
from pathlib import Path

from hub.errors import Unavailable

WAL_BYTES = 8 * 2**20
"""The WAL is cut to this size when it starts over, so a larger one is due for a checkpoint."""

_TRANSIENT_FAULTS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
# These are stored in the file. Pages are small: a commit writes one for each index it changes.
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


def is_transient(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _TRANSIENT_FAULTS


def raise_if_transient(error: BaseException) -> None:
    if is_transient(error):
        raise unavailable(error) from error


def unavailable(error: BaseException) -> Unavailable:
    return Unavailable(
        f"The hub's database failed: {error}. Try again; if it lasts, check the hub's disk."
    )
