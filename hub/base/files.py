"""Writing a file in one step, so that a reader or a crash never meets half of it."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

PRIVATE = 0o600


def write_whole(path: Path, content: bytes, mode: int | None = PRIVATE) -> None:
    with whole_file(path, mode) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int | None = PRIVATE) -> Iterator[IO[bytes]]:
    """A file that takes `path`'s place once it is whole and synced.

    With no `mode`, the user's umask decides. A symbolic link at `path` is replaced; to write
    through it, pass `path.resolve()`.
    """
    with _draft(path, 0o666 if mode is None else PRIVATE) as file:
        yield file
        file.flush()
        if mode is not None and mode != PRIVATE and sys.platform != "win32":
            with suppress(PermissionError):  # Such as on a USB stick, which has no modes.
                os.fchmod(file.fileno(), mode)
        os.fsync(file.fileno())


def _draft(path: Path, mode: int) -> AbstractContextManager[IO[bytes]]:
    """A draft with no name leaves no copy when its process is killed.

    Only Linux can name such a file afterwards, and not on every file system.
    """
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):
            return _nameless_draft(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, mode), path)
    return _named_draft(path, mode)


@contextmanager
def _nameless_draft(descriptor: int, path: Path) -> Iterator[IO[bytes]]:
    with open(descriptor, "wb") as file:
        yield file
        folder = os.open(path.parent, os.O_RDONLY)
        link = partial(os.link, f"/proc/self/fd/{descriptor}", dst_dir_fd=folder)
        try:
            try:
                link(path.name)
            except FileExistsError:  # Only a rename can replace a file.
                with _renamed_to(path) as draft:
                    link(draft.name)
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _named_draft(path: Path, mode: int) -> Iterator[IO[bytes]]:
    with _renamed_to(path) as draft, open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
        yield file


@contextmanager
def _renamed_to(path: Path) -> Iterator[Path]:
    """A hidden name beside `path`. Its file replaces `path`, or is removed after an error."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
