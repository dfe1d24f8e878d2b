"""Files that have no name while they are written, so that a killed process leaves none behind."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from hub.base.settings import replacing


def whole_file(path: Path) -> AbstractContextManager[IO[bytes]]:
    """A file that only its owner can read. It takes `path`'s place once it is whole and synced.

    Only Linux can give a name to a nameless file, and not on every file system. Elsewhere this
    is a draft with a name, so write to it last and in one go.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            return _linked_when_whole(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), path)
    return replacing(path)


@contextmanager
def _linked_when_whole(descriptor: int, path: Path) -> Iterator[IO[bytes]]:
    with open(descriptor, "wb") as file, ExitStack() as stack:
        yield file
        file.flush()
        os.fsync(descriptor)
        stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
        link = partial(os.link, f"/proc/self/fd/{descriptor}", dst_dir_fd=folder)
        try:
            link(path.name)
        except FileExistsError:  # Only a rename can replace a file.
            link(draft := f".{path.name}.{os.urandom(4).hex()}")
            path.with_name(draft).replace(path)
        os.fsync(folder)
