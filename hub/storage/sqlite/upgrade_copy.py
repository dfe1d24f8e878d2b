"""The copy of the database that is made before a migration, and that an erasure removes."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hub.errors import Refused

_INFIX = ".before-upgrade"


def make_copy(source: sqlite3.Connection, path: Path) -> Path:
    """Copy the database, and return the copy's path. It gets that name only once it is whole."""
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
