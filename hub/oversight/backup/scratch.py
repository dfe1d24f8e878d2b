"""A SQLite database with no name on disk.

A named file could be left behind by a crash, and keep text that is erased later.
"""

import asyncio
import shutil
import sqlite3
import sys
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from hub.engine.hub import Hub
from hub.errors import Unavailable

# Windows cannot remove an open file, and Apple's SQLite stops using one that has been removed.
CAN_UNLINK = sys.platform == "linux"

_COPIES = ("backup.db", "backup.db.gz", "download", "decrypted", "restore.db")


class Scratch:
    """A database in `file`, which has been unlinked, or in memory if `file` is None."""

    def __init__(self, connection: sqlite3.Connection, file: IO[bytes] | None) -> None:
        self.connection = connection
        self._file = file

    def fill(self, chunks: Iterable[bytes]) -> None:
        """Load the bytes of a database file. Call it before any statement."""
        if self._file is None:
            self.connection.deserialize(b"".join(chunks))
        else:
            self._file.writelines(chunks)
            self._file.flush()

    def begin(self) -> None:
        # A journal would be a file with a name.
        self.connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")

    def save(self, target: IO[bytes]) -> None:
        self.connection.commit()
        if self._file is None:
            target.write(self.connection.serialize())
        else:
            shutil.copyfileobj(self._file, target)


def _connect(name: str) -> sqlite3.Connection:
    return sqlite3.connect(name, isolation_level=None, check_same_thread=False)


@contextmanager
def in_memory() -> Iterator[Scratch]:
    with closing(_connect(":memory:")) as connection:
        yield Scratch(connection, None)


@contextmanager
def _unlinked(folder: Path) -> Iterator[Scratch]:
    # SQLite opens files only by name, so the file is unlinked once open, while still empty.
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        try:
            connection = _connect(file.name)
        finally:
            Path(file.name).unlink()
        with closing(connection):
            yield Scratch(connection, file)


@contextmanager
def scratch_database(home: Path) -> Iterator[Scratch]:
    """On the home's disk, since the system's temporary folder may be small or in memory."""
    try:
        with _unlinked(home) if CAN_UNLINK else in_memory() as scratch:
            yield scratch
    except sqlite3.OperationalError as error:
        if is_out_of_room(error):
            raise Unavailable(f"Cannot make a working copy in {home}: {error}.") from None
        raise


def is_out_of_room(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@asynccontextmanager
async def remove_left_copies(hub: Hub) -> AsyncIterator[None]:
    """Baton 0.1.0 left plain copies in the home when a backup was killed."""
    await asyncio.to_thread(_remove_copies, hub.settings.home)
    yield


def _remove_copies(home: Path) -> None:
    for folder in home.glob("scratch-????????"):
        with suppress(OSError):  # A folder that holds anything else is not Baton's to remove.
            for name in _COPIES:
                (folder / name).unlink(missing_ok=True)
            folder.rmdir()
