"""PostgreSQL: a transaction runs whole in one thread, and each log has its own lock."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import TypeVar

import psycopg
from psycopg import errors
from psycopg_pool import ConnectionPool

from hub.base.redaction.masking import redact
from hub.base.times import Clock
from hub.errors import NotFound, Refused, TooLarge, Unavailable
from hub.storage import schema
from hub.storage.postgres.connection import (
    CONNECT_SECONDS,
    configure,
    connection_options,
    require_sessions,
)
from hub.storage.postgres.relay import Relay
from hub.storage.postgres.transaction import Connection, LockedOutOfOrder, PostgresTx
from hub.storage.signals import Signals
from hub.storage.sql import Tx

T = TypeVar("T")
logger = logging.getLogger("baton")

_THREADS = 8
_MOST_TRIES = 100
# Giving pages back to the system would lock each table against all writers.
_VACUUM = "VACUUM (TRUNCATE false, INDEX_CLEANUP true)"
# Paths are searched by range, so text must sort by byte, as it does in SQLite.
_TYPES = {
    "TEXT": 'TEXT COLLATE "C"',
    "INTEGER": "BIGINT",
    "BLOB": "BYTEA",
    "REAL": "DOUBLE PRECISION",
    "WITHOUT ROWID": "",
}


def _dialect(statement: str) -> str:
    """A migration's statement, with PostgreSQL's column types."""
    return re.sub(rf"\b({'|'.join(_TYPES)})\b", lambda match: _TYPES[match[1]], statement)


class Postgres:
    name = "PostgreSQL"
    shared = True
    min_batch_size = 64

    def __init__(self, url: str, clock: Clock | None) -> None:
        self._options = connection_options(url)
        self.signals = Signals()
        self._clock = clock
        self._one_vacuum = asyncio.Lock()
        self._relay = Relay(self._options, self.signals)
        # Slow reads must not take the threads and connections that writes need.
        self._writers = ThreadPoolExecutor(_THREADS, thread_name_prefix="baton-write")
        self._readers = ThreadPoolExecutor(_THREADS, thread_name_prefix="baton-read")
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=Connection,
            kwargs={**self._options, "prepare_threshold": None},
            configure=configure,
            min_size=2,
            max_size=2 * _THREADS,
            timeout=CONNECT_SECONDS,
            reconnect_timeout=2,  # A longer back-off would outlast a short outage.
            open=False,
        )

    @asynccontextmanager
    async def opened(self, migrate: bool = False) -> AsyncIterator[None]:
        try:
            await asyncio.to_thread(require_sessions, self._options)
        except psycopg.OperationalError as error:
            raise _unavailable(error) from error
        with self._pool, self._writers, self._readers:
            if not migrate:
                if await self.read(schema.is_empty):
                    raise NotFound("No hub has used this database. Check BATON_DATABASE_URL.")
            elif applied := await self.write(partial(schema.migrate, for_postgres=_dialect)):
                logger.info("Migrated the database to schema version %d", max(applied))
            async with self._relay.running():
                yield

    async def check(self) -> None:
        # The statement changes nothing, but a read-only database refuses it.
        await self.write(lambda tx: tx.run("DELETE FROM migrations WHERE false", {}))

    def lane(self, log: str) -> str:
        return log

    async def write(self, work: Callable[[Tx], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._writers, self._write, work)

    async def read(self, work: Callable[[Tx], T], *, quick: bool = False) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, self._read, work)

    def _write(self, work: Callable[[Tx], T]) -> T:
        locks: set[str] = set()
        with self._connection() as connection:
            for _ in range(_MOST_TRIES):
                # READ COMMITTED, so that what follows a lock sees what its last holder wrote.
                tx = PostgresTx(connection, self._clock, "READ COMMITTED")
                try:
                    for name in sorted(locks):
                        tx.lock(name)
                    result = work(tx)
                    tx.commit()
                    return result
                except LockedOutOfOrder as wanted:
                    locks |= wanted.names
                except (errors.DeadlockDetected, errors.SerializationFailure) as error:
                    logger.debug("Trying a write again: %s", error)  # Rows, too, can be locked.
                connection.rollback()
        raise Unavailable("Other writers keep getting in the way. Try again in a moment.")

    def _read(self, work: Callable[[Tx], T]) -> T:
        with self._connection() as connection:
            result = work(tx := PostgresTx(connection, self._clock, "REPEATABLE READ READ ONLY"))
            tx.commit()
            return result

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._pool.connection() as connection:  # Rolls back if this raises.
                yield connection
        except errors.ProgramLimitExceeded as error:
            raise TooLarge("A name is too long for PostgreSQL's index. Shorten it.") from error
        except errors.InsufficientPrivilege as error:
            raise Refused(
                f"PostgreSQL refused the hub: {_cause(error)}. Make its user the database's owner."
            ) from error
        except errors.ReadOnlySqlTransaction as error:
            self._pool.drain()  # New connections may reach a new primary.
            raise _unavailable(error) from error
        except (psycopg.OperationalError, errors.IdleInTransactionSessionTimeout) as error:
            self._pool.check()  # After a restart every pooled connection is dead, not just this.
            raise _unavailable(error) from error

    def announce(self, topics: Collection[str]) -> None:
        self.signals.fire(topics)
        self._relay.send(topics)

    async def scrub(self) -> None:
        def vacuum() -> None:
            with self._connection() as connection:
                connection.execute(_VACUUM)

        async with self._one_vacuum:  # Many would take all the threads that reads need.
            await asyncio.get_running_loop().run_in_executor(self._readers, vacuum)


def _cause(error: Exception) -> str:
    return redact(str(error).partition("\n")[0])


def _unavailable(error: Exception) -> Unavailable:
    return Unavailable(f"PostgreSQL is not available: {_cause(error)}. Try again in a moment.")
