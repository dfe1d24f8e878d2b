"""SQLite: one writer on the event loop, with only the commit's wait for the disk in a thread."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from hub.errors import NotFound, Refused, Unavailable
from hub.storage import schema
from hub.storage.signals import Signals
from hub.storage.sql import Params, Tx, numbered, pack
from hub.text.times import Clock, system_clock

T = TypeVar("T")
logger = logging.getLogger("baton")

_READERS = 4
_SMALL_WRITE = 16  # Statements.
_QUICK_COMMIT = 0.002  # Seconds.
_PASSING_FAULTS = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
)
# These are stored in the file. A commit writes a page for each index that it touches.
_FILE_FORMAT = "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL"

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

    def lock(self, name: str) -> None:
        """SQLite's one writer already excludes every other."""

    def now(self) -> int:
        return self._clock()


def connect(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, isolation_level=None, check_same_thread=False, cached_statements=512
    )
    connection.executescript(
        """
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;  -- On macOS, a plain fsync leaves data in the drive's cache.
        PRAGMA secure_delete = ON;  -- Erased text must not linger in free pages.
        PRAGMA temp_store = MEMORY;
        PRAGMA wal_autocheckpoint = 4000;  -- The same few pages change in every commit.
        PRAGMA cache_size = -16000;
        PRAGMA journal_size_limit = 67108864;
        """
    )
    return connection


class Sqlite:
    name = "SQLite"
    shared = False
    least_batch = 8

    def __init__(self, path: Path, clock: Clock) -> None:
        self.signals = Signals()
        self._path = path
        self._clock = clock
        self._turn = asyncio.Lock()
        self._usual_commit = 0.0
        self._last_write_failed = False
        self._idle_readers: list[sqlite3.Connection] = []
        self._threads = ThreadPoolExecutor(_READERS, thread_name_prefix="baton-read")

    @asynccontextmanager
    async def opened(self, migrate: bool = False) -> AsyncIterator[None]:
        if migrate:
            self._path.touch(mode=0o600)
        elif not self._path.exists():
            raise NotFound(f"There is no hub in {self._path.parent}. Check BATON_HOME.")
        try:
            self._writer = connect(self._path)
            if migrate:
                self._writer.executescript(_FILE_FORMAT)
        except sqlite3.DatabaseError as error:
            raise Refused(f"Cannot open {self._path}: {error}. Restore it from a backup.") from None
        async with aiosqlite.Connection(lambda: self._writer, 64) as self._committer:
            try:
                if not migrate:
                    if await self.read(schema.is_empty, quick=True):
                        raise NotFound(f"No hub has used {self._path}. Check BATON_HOME.")
                elif applied := await self.write(schema.migrate):
                    logger.info("Migrated the database to schema version %d", max(applied))
                yield
            finally:
                await asyncio.to_thread(self._threads.shutdown)
                while self._idle_readers:
                    self._idle_readers.pop().close()

    async def check(self) -> None:
        # A hub writes its heartbeat every second, so the last write is recent evidence.
        if self._last_write_failed:
            await self.write(lambda tx: tx.run("UPDATE migrations SET version = version", {}))

    def lane(self, log: str) -> str:
        return ""

    async def write(self, work: Callable[[Tx], T]) -> T:
        # Crossing to a thread for each statement would cost five times the statement itself.
        async with self._turn:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                result = work(tx := SqliteTx(self._writer, self._clock))
                await self._commit(tx)
            except BaseException as error:
                await self._committer.rollback()
                self._last_write_failed |= _is_passing(error)
                _raise_if_passing(error)
                raise
            if tx.writes:
                self._last_write_failed = False
            return result

    async def _commit(self, tx: SqliteTx) -> None:
        """One small write on a fast disk is synced in less time than it takes to wake a thread."""
        started = time.perf_counter()
        if tx.writes <= _SMALL_WRITE and self._usual_commit < _QUICK_COMMIT:
            self._writer.commit()
        else:
            await self._committer.commit()
        if tx.writes <= _SMALL_WRITE:
            self._usual_commit += (time.perf_counter() - started - self._usual_commit) / 16

    async def read(self, work: Callable[[Tx], T], *, quick: bool = False) -> T:
        if quick:
            return self._read(work)
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._read, work)

    def _read(self, work: Callable[[Tx], T]) -> T:
        try:
            connection = self._idle_readers.pop()
        except IndexError:
            connection = connect(self._path)
            connection.execute("PRAGMA query_only = ON")
        try:
            connection.execute("BEGIN")
            return work(SqliteTx(connection, self._clock))
        except sqlite3.OperationalError as error:
            _raise_if_passing(error)
            raise
        finally:
            connection.rollback()
            self._idle_readers.append(connection)

    def announce(self, topics: Collection[str]) -> None:
        self.signals.fire(topics)

    async def scrub(self) -> None:
        # secure_delete misses the copies that rows leave behind when a page is rebalanced.
        async with self._turn:
            try:
                await self._committer.executescript("PRAGMA temp_store = FILE; VACUUM")
            except sqlite3.OperationalError as error:
                _raise_if_passing(error)
                raise
            finally:
                await self._committer.executescript("PRAGMA temp_store = MEMORY")
        for _ in range(600):
            async with self._turn:  # Waiting for readers in here would hold up every write.
                await self._committer.execute_fetchall("PRAGMA busy_timeout = 0")
                checkpoint = "PRAGMA wal_checkpoint(TRUNCATE)"
                [(busy, *_)] = await self._committer.execute_fetchall(checkpoint)
                await self._committer.execute_fetchall("PRAGMA busy_timeout = 5000")
            if not busy:
                return
            await asyncio.sleep(0.05)
        raise Unavailable("A long read keeps old pages in SQLite's WAL. Try again after it.")


def _is_passing(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING_FAULTS


def _raise_if_passing(error: BaseException) -> None:
    if _is_passing(error):
        raise Unavailable(
            f"The hub's database failed: {error}. Try again; if it lasts, check the hub's disk."
        ) from error
