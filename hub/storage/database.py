"""What the hub needs of a database, and the choice between them."""

from collections.abc import Callable, Collection
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol, TypeVar

from hub.base.settings import Settings
from hub.base.times import Clock, system_clock
from hub.errors import Invalid, Refused
from hub.storage.signals import Signals
from hub.storage.sql import Tx
from hub.storage.sqlite.database import Sqlite

T = TypeVar("T")

_SQLITE_HEADER_BYTES = 100


class Database(Protocol):
    """Runs plain functions in transactions. Raises `Unavailable` when a retry may succeed."""

    name: str
    shared: bool
    """Whether other hubs may be using it too."""
    min_batch_size: int
    """The writer never limits a transaction to fewer waiting writes than this."""
    signals: Signals

    def opened(self, migrate: bool = False) -> AbstractAsyncContextManager[None]:
        """Connect, and close on exit. A schema newer than this Baton's is refused.

        Only `migrate` creates or changes anything: an older hub may still be using the database.
        """

    async def check(self) -> None:
        """Raise `Unavailable` if the database cannot take writes. Cheap enough for every probe."""

    def lane(self, log: str) -> str:
        """Writes to logs of the same lane take turns, and commit together."""

    async def write(self, work: Callable[[Tx], T]) -> T:
        """Run `work` and commit to disk, or roll back if it raises.

        If it meets another writer, it may be rolled back and run again.
        """

    async def read(self, work: Callable[[Tx], T], *, quick: bool = False) -> T:
        """Run `work` on one snapshot. `quick` work is a few index look-ups, not worth a thread."""

    def announce(self, topics: Collection[str]) -> None:
        """Fire `signals` on every hub that uses this database."""

    async def scrub(self) -> None:
        """Remove deleted text from the database's own files, as far as it allows."""


def choose_database(settings: Settings, clock: Clock | None = None) -> Database:
    url = settings.get("DATABASE_URL")
    if not url:
        return Sqlite(_sqlite_file(settings), clock or system_clock)
    if not url.startswith(("postgresql://", "postgres://")):
        raise Invalid("BATON_DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    try:
        from hub.storage.postgres.database import Postgres
    except ImportError as error:
        raise Invalid(
            f"PostgreSQL needs Baton's `postgres` extra: pip install '.[postgres]' ({error})."
        ) from error
    return Postgres(url, clock)


def _sqlite_file(settings: Settings) -> Path:
    """Refuses an emptied file, which SQLite would take for a new database, deleting its WAL."""
    file = settings.home / "baton.db"
    was_used = settings.address_file.exists() or settings.token_file.exists()
    if was_used and file.exists() and file.stat().st_size < _SQLITE_HEADER_BYTES:
        raise Refused(
            f"{file} has been emptied, though a hub has used this home. Move it and any "
            "baton.db-wal out of the home. Then run `baton restore FILE` with a backup, or "
            "`baton start` to begin with no data.",
            "damaged",
        )
    return file
