"""Copies SQLite's WAL into its file from a thread, while writes go on.

SQLite's own checkpoint is part of a commit, and after a long read it has a long WAL to copy.
"""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path

from hub.storage.sqlite.pages import PageFile

WriteLock = Callable[[], AbstractContextManager[object]]
"""Keeps this process's writer waiting for the length of a `with` block."""

FEW_PAGES = 512
"""This many pages take a few milliseconds to write and sync, so writes may wait for them."""

_BUSY_TIMEOUT_SECONDS = 0.01  # Writes wait for as long as a checkpoint waits for readers.
_MOST_PASSES = 8


def connect_for_checkpoints(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript(
        f"""
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA busy_timeout = {round(_BUSY_TIMEOUT_SECONDS * 1000)};
        """
    )
    return connection


def begin_reading(connection: sqlite3.Connection) -> None:
    connection.execute("BEGIN")
    connection.execute("PRAGMA schema_version").fetchall()


def checkpoint(connection: sqlite3.Connection, mode: str) -> tuple[bool, int, int]:
    """Return whether it was blocked, the WAL's number of frames, and how many are copied.

    Hold the write lock, or a read on another connection. SQLite before 3.51.3 loses commits if
    a write starts the WAL over just as a checkpoint begins (https://sqlite.org/wal.html, "The
    WAL-Reset Bug"). A read keeps either the WAL from starting over or the checkpoint from copying.
    """
    [(blocked, frames, copied)] = connection.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()
    return bool(blocked), frames, copied


def restart_wal(file: PageFile, write_lock: WriteLock) -> None:
    """Let the next write start the WAL over, unless a reader still needs it."""
    with (
        closing(connect_for_checkpoints(file.path)) as connection,
        closing(connect_for_checkpoints(file.path)) as reader,
    ):
        copied = 0
        for _ in range(_MOST_PASSES):  # Each pass copies what was written during the last.
            copied_before = copied
            begin_reading(reader)
            blocked, frames, copied = checkpoint(connection, "PASSIVE")
            reader.rollback()
            if blocked or frames - copied > FEW_PAGES:
                return
            file.sync()  # SQLite leaves that to the checkpoint that reaches the WAL's end.
            if copied - copied_before <= FEW_PAGES:
                break
        with write_lock():
            checkpoint(connection, "RESTART")
