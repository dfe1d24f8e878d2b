"""The work on SQLite's files that writes must not wait for: checkpoints, and scrubbing."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from hub.errors import Refused
from hub.storage.sqlite import scrubbing
from hub.storage.sqlite.checkpoints import restart_wal
from hub.storage.sqlite.pages import PageFile, wal_of

logger = logging.getLogger("baton")

WAL_BYTES = 8 * 2**20
"""The WAL is cut to this size when it starts over, so a larger one is due for a checkpoint."""

_PAUSE_SECONDS = 0.05
_PAUSE_AFTER_A_FAULT = 5

_INFIX = ".before-upgrade"


class Upkeep:
    """One thread, which takes the writer's `turn` only for moments."""

    def __init__(self, path: Path, turn: asyncio.Lock) -> None:
        self._path, self._wal = path, wal_of(path)
        self._writers_turn = turn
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
        """It goes on if its caller gives up. Callers share one that has not yet begun."""
        if self._scrub is None or self._scrub.running() or self._scrub.done():
            self._scrub = self._thread.submit(self._scrub_files)
        # Gathering takes the error off asyncio's hands, which would log it if the caller has gone.
        waiting = asyncio.gather(asyncio.wrap_future(self._scrub), return_exceptions=True)
        if error := (await asyncio.shield(waiting))[0]:
            raise error

    async def stop(self) -> None:
        self._stopping.set()
        await asyncio.to_thread(self._thread.shutdown)

    def close(self) -> None:
        """Only once every connection is closed: see `PageFile`."""
        if "_file" in vars(self):
            self._file.close()

    def _restart_wal(self) -> None:
        try:
            restart_wal(self._file, self._turn)
        except (sqlite3.Error, OSError) as error:
            logger.warning("Could not copy SQLite's WAL into the database: %s", error)
            self._stopping.wait(_PAUSE_AFTER_A_FAULT)
        self._stopping.wait(_PAUSE_SECONDS)

    def _scrub_files(self) -> None:
        remove_copies(self._path)
        scrubbing.scrub(self._file, self._turn, self._stopping)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        asyncio.run_coroutine_threadsafe(self._writers_turn.acquire(), self._loop).result()
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(self._writers_turn.release)


def make_copy(source: sqlite3.Connection, path: Path) -> Path:
    """Under its final name the copy is always whole."""
    copy = path.with_name(path.name + _INFIX)
    draft = copy.with_name(f"{copy.name}.part")
    try:
        remove_copies(path)
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as target:
            target.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            source.backup(target)
        return draft.replace(copy)
    except (sqlite3.Error, OSError) as error:
        remove_copies(path)
        raise Refused(
            f"Cannot copy {path} before upgrading it: {error}. It is unchanged. "
            "The copy needs as much free disk as the database takes."
        ) from error


def remove_copies(path: Path) -> None:
    for file in path.parent.iterdir():
        if file.name.startswith(path.name + _INFIX):
            file.unlink(missing_ok=True)
