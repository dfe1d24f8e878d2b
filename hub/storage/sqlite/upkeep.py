"""The work on SQLite's files that writes must not wait for: checkpoints, and scrubbing."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from hub.storage.sqlite import scrubbing
from hub.storage.sqlite.checkpoints import restart_wal
from hub.storage.sqlite.connection import WAL_BYTES
from hub.storage.sqlite.pages import PageFile, wal_of
from hub.storage.sqlite.upgrade_copy import remove_copies

logger = logging.getLogger("baton")

_PAUSE_SECONDS = 0.05
_PAUSE_AFTER_A_FAULT = 5


class Upkeep:
    """One thread, which takes the `write_lock` only for moments."""

    def __init__(self, path: Path, write_lock: asyncio.Lock) -> None:
        self._path, self._wal = path, wal_of(path)
        self._write_lock = write_lock
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="baton-upkeep")
        self._stopping = threading.Event()
        self._checkpoint: Future[None] | None = None
        self._scrub: Future[None] | None = None

    @cached_property
    def _file(self) -> PageFile:
        return PageFile(self._path)

    @property
    def is_scrubbing(self) -> bool:
        return bool(self._scrub and not self._scrub.done())

    def after_commit(self) -> None:
        is_idle = self._checkpoint is None or self._checkpoint.done()
        # The commit is made, so a WAL that cannot be looked at must not fail the write.
        with suppress(OSError):
            if is_idle and self._wal.stat().st_size > WAL_BYTES and not self._stopping.is_set():
                self._checkpoint = self._thread.submit(self._restart_wal)

    async def scrub(self) -> None:
        """Wait for a scrub that starts after this call. Cancelling the call does not stop it."""
        if self._scrub is None or self._scrub.running() or self._scrub.done():
            self._scrub = self._thread.submit(self._scrub_files)
        # Without `gather`, asyncio would log the error of a scrub whose caller has gone.
        waiting = asyncio.gather(asyncio.wrap_future(self._scrub), return_exceptions=True)
        if error := (await asyncio.shield(waiting))[0]:
            raise error

    async def stop(self) -> None:
        self._stopping.set()
        await asyncio.to_thread(self._thread.shutdown)

    def close(self) -> None:
        """Call it after closing every connection. `PageFile` says why."""
        if "_file" in vars(self):
            self._file.close()

    def _restart_wal(self) -> None:
        try:
            restart_wal(self._file, self._holding_write_lock)
        except (sqlite3.Error, OSError) as error:
            logger.warning("Could not copy SQLite's WAL into the database: %s", error)
            self._stopping.wait(_PAUSE_AFTER_A_FAULT)
        self._stopping.wait(_PAUSE_SECONDS)

    def _scrub_files(self) -> None:
        remove_copies(self._path)
        scrubbing.scrub(self._file, self._holding_write_lock, self._stopping)

    @contextmanager
    def _holding_write_lock(self) -> Iterator[None]:
        asyncio.run_coroutine_threadsafe(self._write_lock.acquire(), self._loop).result()
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(self._write_lock.release)
