"""SQLite: one writer on the event loop, with only the commit's wait for the disk in a thread."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar

import aiosqlite

from hub.base.times import Clock
from hub.errors import NotFound, Refused, Unavailable
from hub.storage import schema
from hub.storage.signals import Signals
from hub.storage.sql import Tx
from hub.storage.sqlite.connection import (
    FILE_FORMAT,
    connect,
    is_transient,
    raise_if_transient,
    unavailable,
)
from hub.storage.sqlite.transaction import SqliteTx, unscrubbed_erasure
from hub.storage.sqlite.upgrade_copy import make_copy
from hub.storage.sqlite.upkeep import Upkeep

T = TypeVar("T")
logger = logging.getLogger("baton")

_READERS = 4
_SMALL_WRITE = 16  # Statements.
_QUICK_COMMIT = 0.002  # Seconds.
_SECONDS_BETWEEN_SCRUBS = 30


class Sqlite:
    name = "SQLite"
    shared = False
    min_batch_size = 8

    def __init__(self, path: Path, clock: Clock) -> None:
        self.signals = Signals()
        self._path = path
        self._clock = clock
        self._write_lock = asyncio.Lock()
        self._mean_commit_seconds = 0.0
        """A moving average of the seconds that a small commit takes."""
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
                self._writer.executescript(FILE_FORMAT)
        except sqlite3.DatabaseError as error:
            raise Refused(f"Cannot open {self._path}: {error}. Restore it from a backup.") from None
        self._upkeep = Upkeep(self._path, self._write_lock)
        async with AsyncExitStack() as stack:
            stack.callback(self._upkeep.close)
            self._committer = await stack.enter_async_context(
                aiosqlite.Connection(lambda: self._writer, 64)
            )
            stack.push_async_callback(self._close_readers)
            stack.push_async_callback(self._upkeep.stop)
            if migrate:
                await self._migrate()
                stack.callback(asyncio.create_task(self._finish_erasures()).cancel)
            elif await self.read(schema.is_empty, quick=True):
                raise NotFound(f"No hub has used {self._path}. Check BATON_HOME.")
            yield

    async def _migrate(self) -> None:
        if await self.read(lambda tx: schema.missing(tx) and not schema.is_empty(tx), quick=True):
            copy = await asyncio.to_thread(make_copy, self._writer, self._path)
            logger.info("Copied the database to %s, which the next erasure removes", copy)
        if applied := await self.write(schema.migrate):
            logger.info("Migrated the database to schema version %d", max(applied))

    async def _close_readers(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        while self._idle_readers:
            self._idle_readers.pop().close()

    async def check(self) -> None:
        # Anyone may probe, so a probe costs a sync only after a write has failed.
        if self._last_write_failed:
            await self.write(lambda tx: tx.run("UPDATE migrations SET version = version", {}))

    def lane(self, log: str) -> str:
        return ""

    async def write(self, work: Callable[[Tx], T]) -> T:
        # Crossing to a thread for each statement would cost five times the statement itself.
        async with self._write_lock:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                result = work(tx := SqliteTx(self._writer, self._clock))
                await self._commit(tx)
            except BaseException as error:
                await self._committer.rollback()
                self._last_write_failed |= is_transient(error)
                raise_if_transient(error)
                raise
            if tx.writes:
                self._last_write_failed = False
                self._upkeep.after_commit()
            return result

    async def _commit(self, tx: SqliteTx) -> None:
        """One small write on a fast disk is synced in less time than it takes to wake a thread."""
        started = time.perf_counter()
        if tx.writes <= _SMALL_WRITE and self._mean_commit_seconds < _QUICK_COMMIT:
            self._writer.commit()
        else:
            await self._committer.commit()
        if tx.writes <= _SMALL_WRITE:
            self._mean_commit_seconds += (
                time.perf_counter() - started - self._mean_commit_seconds
            ) / 16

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
            raise_if_transient(error)
            raise
        finally:
            connection.rollback()
            self._idle_readers.append(connection)

    def announce(self, topics: Collection[str]) -> None:
        self.signals.fire(topics)

    async def scrub(self) -> None:
        erasure = await self.read(unscrubbed_erasure, quick=True)
        try:
            await self._upkeep.scrub()
        except sqlite3.OperationalError as error:
            raise_if_transient(error)
            raise
        except OSError as error:
            raise unavailable(error) from error

        def note_done(tx: Tx) -> None:
            if unscrubbed_erasure(tx) == erasure:
                tx.run("PRAGMA user_version = 0", {})

        await self.write(note_done)

    async def _finish_erasures(self) -> None:
        """Repeat any scrub that a kill, a full disk or a long read cut short."""
        while True:
            try:
                erasure = await self.read(unscrubbed_erasure, quick=True)
                if erasure and not self._upkeep.is_scrubbing:
                    await self.scrub()
            except (Unavailable, sqlite3.Error) as error:
                logger.warning("Erased text may still be in the database's files: %s", error)
            await asyncio.sleep(_SECONDS_BETWEEN_SCRUBS)
