"""Removes deleted text from a SQLite file and its WAL from a thread, while writes go on.

`VACUUM` would keep writers waiting for as long as it takes to rewrite the file. Instead:

1. Empty the WAL and begin a read. No checkpoint copies what is newer than a read in progress, so
   the file no longer changes, and writes gather in the WAL.
2. Zero the gap in each page of the file (see pages.py).
3. A page written meanwhile may bring a gap back, even under another number. So go back to 1 for
   the pages that passed through the WAL, until they are few enough to do under the write lock.
"""

import sqlite3
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing

from hub.errors import Unavailable
from hub.storage.sqlite.checkpoints import (
    FEW_PAGES,
    WriteLock,
    begin_reading,
    checkpoint,
    connect_for_checkpoints,
)
from hub.storage.sqlite.pages import MOST_PAGES, PageFile, pages_in, salt_of, wal_of

_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = 0.05


def scrub(file: PageFile, write_lock: WriteLock, stopping: threading.Event) -> None:
    with ExitStack() as stack:
        control, *readers = (
            stack.enter_context(closing(connect_for_checkpoints(file.path))) for _ in range(3)
        )
        _Scrub(file, control, readers, stopping).run(write_lock)


class _Scrub:
    """One scrub. A reader is always open, so no frame leaves the WAL before its page is noted."""

    def __init__(
        self,
        file: PageFile,
        control: sqlite3.Connection,
        readers: list[sqlite3.Connection],
        stopping: threading.Event,
    ) -> None:
        self._file, self._wal = file, wal_of(file.path)
        self._control = control
        self._reader, self._spare = readers
        self._stopping = stopping
        self._page_size = self._pragma("page_size")
        # In such a file a page's first byte may not tell its kind, so only the slow way is safe.
        self._must_vacuum = (
            self._pragma("auto_vacuum") or self._pragma("page_count") > 0.9 * MOST_PAGES
        )
        self._all_unclean = True
        self._unclean: set[int] = set()
        """The numbers of the pages whose gaps may hold deleted text."""
        # The WAL's salt, and how many of its frames are noted in `_unclean` and copied to the file.
        self._salt, self._noted, self._copied = b"", 0, 0
        self._few = FEW_PAGES
        """How many pages may be handled while writers wait."""
        self._version = 0

    def run(self, write_lock: WriteLock) -> None:
        if self._must_vacuum:
            with write_lock():
                self._control.executescript("VACUUM")
        begin_reading(self._reader)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            self._end_if_stopping()
            is_frozen = False
            copied_before = self._copied
            if self._catch_up() and self._noted - self._copied <= self._few:
                with write_lock():
                    is_frozen = self._empty_wal()
                    if is_frozen and self._finish_if_few():
                        return
            if is_frozen:
                self._zero_gaps()
                deadline = time.monotonic() + _TIMEOUT_SECONDS
            if is_frozen or self._copied > copied_before:
                self._few += self._few // 8  # So the scrub ends even under constant writes.
            else:
                self._stopping.wait(_PAUSE_SECONDS)
        raise Unavailable("A long read keeps old pages in SQLite's WAL. Try again after it.")

    def _catch_up(self) -> bool:
        """Copy the frames that are noted, and note the rest. Says whether it could."""
        begin_reading(self._spare)
        salt = salt_of(self._wal)
        blocked, frames, copied = checkpoint(self._control, "PASSIVE")
        if succeeded := not blocked and salt == salt_of(self._wal):
            new = range(self._noted if salt == self._salt else 0, frames)
            self._unclean |= pages_in(self._wal, new, self._page_size)
            self._salt, self._noted, self._copied = salt, frames, copied
            self._reader, self._spare = self._spare, self._reader
        self._spare.rollback()
        self._file.sync()
        return succeeded

    def _empty_wal(self) -> bool:
        """Return whether the file now has every write, and no checkpoint can change it."""
        self._version = self._pragma("data_version")
        if not self._catch_up():
            return False
        self._reader.rollback()
        blocked, _, _ = checkpoint(self._control, "TRUNCATE")
        begin_reading(self._reader)
        if self._another_process_wrote():
            self._all_unclean = True  # Its frames may have left the WAL before they were noted.
            return False
        return not blocked

    def _finish_if_few(self) -> bool:
        if self._all_unclean or len(self._unclean) > self._few:
            return False
        with self._control:
            try:
                self._control.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                    return False
                raise
            if self._another_process_wrote():
                return False
            self._zero_gaps()
            # Any commit makes the other connections drop their cached pages, gaps and all.
            self._control.execute(f"PRAGMA user_version = {self._pragma('user_version')}")
        return True

    def _zero_gaps(self) -> None:
        runs: Iterable[range] = (range(n, n + 1) for n in sorted(self._unclean - {1}))
        if self._all_unclean:
            runs = self._file.runs(self._page_size)
        for pages in () if self._must_vacuum else runs:
            self._end_if_stopping()
            self._file.zero_gaps(pages, self._page_size)
        self._file.sync()
        self._all_unclean, self._unclean = False, set()

    def _another_process_wrote(self) -> bool:
        return self._pragma("data_version") != self._version

    def _end_if_stopping(self) -> None:
        if self._stopping.is_set():
            raise Unavailable("The hub is stopping.")

    def _pragma(self, name: str) -> int:
        return int(self._control.execute(f"PRAGMA {name}").fetchall()[0][0])
