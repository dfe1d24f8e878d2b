"""The bytes of a SQLite file and its WAL, as https://sqlite.org/fileformat.html lays them out.

`secure_delete` zeroes deleted cells and freed pages. It misses the copies that cells leave when a
page is rebalanced, which all lie in the gap between the page's cell pointers and its cells.
"""

import os
import struct
from pathlib import Path

MOST_PAGES = 2**25
"""In a smaller file, an overflow or freelist page starts with 0 or 1, unlike any b-tree page."""

_BTREE_HEADER = struct.Struct(">BxxHH")  # The page's type, its number of cells, and their start.
_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
_LOCK_BYTE = 2**30
_WAL_HEADER, _FRAME_HEADER = 32, 24
# Short reads make the thread release the interpreter's lock often.
_PAGES_PER_READ = 32
# A commit may have to wait for a sync of the same disk, so each sync is kept small.
_PAGES_PER_SYNC = 1024


class PageFile:
    """Direct access to a database's file. Close it only after this process's connections to it.

    Closing any descriptor of a file drops all of the process's POSIX locks on it, SQLite's too.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("r+b", buffering=0)
        self._unsynced = 0

    def close(self) -> None:
        self._file.close()

    def sync(self) -> None:
        os.fsync(self._file.fileno())
        self._unsynced = 0

    def runs(self, page_size: int) -> list[range]:
        """The numbers of all pages, in runs that `zero_gaps` takes."""
        end = os.fstat(self._file.fileno()).st_size // page_size + 1
        # Page 1 holds only the schema. Windows forbids reading the page that SQLite locks.
        locked = _LOCK_BYTE // page_size + 1
        parts = range(2, min(end, locked)), range(locked + 1, end)
        return [
            part[start : start + _PAGES_PER_READ]
            for part in parts
            for start in range(0, len(part), _PAGES_PER_READ)
        ]

    def zero_gaps(self, pages: range, page_size: int) -> None:
        """Zero the unused bytes of `pages`. A crash is harmless, but no checkpoint may run."""
        offset = self._file.seek((pages.start - 1) * page_size)
        content = self._file.read(len(pages) * page_size)
        for page in range(0, len(content), page_size):
            kind, cells, first_cell = _BTREE_HEADER.unpack_from(content, page)
            if kind not in _HEADER_SIZES:
                continue
            start, end = _HEADER_SIZES[kind] + 2 * cells, first_cell or 2**16
            if start < end <= page_size:
                zeros = bytes(end - start)
                if not content.startswith(zeros, page + start):
                    self._file.seek(offset + page + start)
                    self._file.write(zeros)
                    self._unsynced += 1
        if self._unsynced >= _PAGES_PER_SYNC:
            self.sync()


def wal_of(path: Path) -> Path:
    """SQLite follows links to the database, and keeps the WAL beside their target."""
    return Path(f"{path.resolve()}-wal")


def salt_of(wal: Path) -> bytes:
    """The salt in the WAL's header, which changes whenever the WAL starts over."""
    with wal.open("rb") as file:
        return file.read(_WAL_HEADER)[16:24]


def pages_in(wal: Path, frames: range, page_size: int) -> set[int]:
    """The numbers of the pages that these frames, counted from 0, hold."""
    frame = struct.Struct(f">I{_FRAME_HEADER - 4 + page_size}x")
    numbers: set[int] = set()
    with wal.open("rb") as file:
        file.seek(_WAL_HEADER + frames.start * frame.size)
        for start in frames[::_PAGES_PER_READ]:
            content = file.read(min(_PAGES_PER_READ, frames.stop - start) * frame.size)
            numbers.update(number for (number,) in frame.iter_unpack(content))
    return numbers
