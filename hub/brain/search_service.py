"""The hub's search service: keeps this replica's index in step with the tables, and asks it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from types import NoneType
from typing import TypeVar

from msgspec.structs import replace

from hub.brain import index_feed
from hub.brain.documents import SQL
from hub.engine.hub import Hub, in_background
from hub.errors import Unavailable
from hub.ledger import log as ledger
from hub.search.config import choose_embeddings
from hub.search.process import SearchProcess
from hub.search.protocol import (
    Find,
    FindDuplicates,
    Found,
    GetPosition,
    GetStatus,
    IndexStatus,
    Position,
    Update,
)
from hub.storage.sql import Sql

T = TypeVar("T")
logger = logging.getLogger("baton")

SECONDS_BETWEEN_ROUNDS = 1.0
SECONDS_IF_READY = 0.1
_LONGEST_PAUSE = 15


def sizes_of(db: Sql, logs: Sequence[str]) -> tuple[int, dict[str, int]]:
    """The time, and the size of each log."""
    return db.bound["now"], {log: ledger.size_of(Sql(db.tx, log=log)) for log in logs}


class Search:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._path = hub.settings.home / "search.db"
        self._process: SearchProcess | None = None
        self._log_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._far_behind: set[str] = set()
        config = choose_embeddings(hub.settings)
        self._reported = IndexStatus("off" if config.source == "off" else "loading", config.model)
        self._fault = ""

    @property
    def status(self) -> IndexStatus:
        """The status as of the last background round or search. It never waits."""
        return replace(self._reported, fault=self._fault)

    async def find(self, request: Find, sizes: Mapping[str, int]) -> Found:
        """Search logs, once they are indexed up to their `sizes`."""
        try:
            found = await self._ask(request, Found, sizes)
        except Unavailable as error:
            self._fault = error.message
            raise
        self._fault = ""
        return found

    async def _ask(self, request: Find | GetStatus, result: type[T], sizes: Mapping[str, int]) -> T:
        async def ask() -> T:
            return await (await self._indexed_up_to(sizes)).call(request, result)

        return await _retry_once(ask)

    async def find_if_ready(
        self, logs: list[str], ask: Callable[[int], Find | FindDuplicates]
    ) -> Found | None:
        """Send the request `ask(now)`. None if the index is starting, or cannot answer at once."""
        if not (self._process and self._process.answering) or self._far_behind.intersection(logs):
            return None
        with suppress(TimeoutError, Unavailable):
            async with asyncio.timeout(SECONDS_IF_READY):
                now, sizes = await self._hub.read("", partial(sizes_of, logs=logs), quick=True)
                return await (await self._indexed_up_to(sizes)).call(ask(now), Found)
        return None

    async def catch_up(self, *logs: str) -> IndexStatus:
        """Wait until every commit to `logs` is indexed, and erased text is gone from the file."""
        _, sizes = await self._hub.read("", partial(sizes_of, logs=logs), quick=True)
        self._reported = await self._ask(GetStatus(list(logs)), IndexStatus, sizes)
        return self.status

    async def rebuild(self, log: str) -> None:
        """Index a log afresh, after its tables were changed without an entry."""
        async with self._log_locks[log]:
            reset = Update(log, Position(), reset=True)
            await _retry_once(lambda: _apply(self._running(), reset))
        await self.catch_up(log)

    async def _indexed_up_to(self, sizes: Mapping[str, int]) -> SearchProcess:
        process = self._running()
        for log, size in sizes.items():
            if size != process.positions.get(log, Position()).size:
                async with self._log_locks[log]:
                    try:
                        await self._send_updates(process, log, size)
                    finally:
                        self._far_behind.discard(log)
        return process

    async def _send_updates(self, process: SearchProcess, log: str, size: int) -> None:
        """Send the process a log's changes, until it has at least `size` entries."""
        read = partial(self._hub.read, log)
        while True:
            indexed = process.positions.get(log) or await process.call(GetPosition(log), Position)
            update = await read(partial(index_feed.next_update, indexed=indexed), quick=True)
            if update is None:
                process.positions[log] = indexed
                return
            if update.position.size >= size and not (update.erase or update.reset):
                process.send(update)  # The next request queues behind it, so no need to wait.
                process.positions[log] = update.position
                return
            self._far_behind.add(log)
            if update.erase:
                update.drop += await read(partial(index_feed.outdated, indexed=indexed))
            await _apply(process, update)

    def _running(self) -> SearchProcess:
        if self._process is None or self._process.ended:
            self._process = SearchProcess(self._path, self._hub.settings.environ)
        return self._process

    async def index_forever(self) -> None:
        """Index every log in the background, so that embedding and erasing need no search."""
        pause = SECONDS_BETWEEN_ROUNDS
        while True:
            try:
                await self._round()
                pause, self._fault = SECONDS_BETWEEN_ROUNDS, ""
            except Exception as error:
                self._fault = str(error) or type(error).__name__
                logger.warning("Search is behind: %s", error)
                pause = min(2 * pause, _LONGEST_PAUSE)
            await asyncio.sleep(pause)

    async def _round(self) -> None:
        is_wanted = self._process or self.status.state != "off" or self._path.exists()
        if is_wanted or await self._hub.read("", lambda db: db.value(SQL.anything), quick=True):
            indexed = (await self.catch_up()).logs
            sizes = dict(await self._hub.read("", lambda db: db.rows(ledger.SQL.names), quick=True))
            for vanished in set(indexed) - sizes.keys():  # The database was replaced.
                await self.rebuild(vanished)
            await _retry_once(partial(self._indexed_up_to, sizes))

    async def close(self) -> None:
        if self._process:
            await self._process.close()


async def _apply(process: SearchProcess, update: Update) -> None:
    # If the caller gives up waiting, the position is unknown, and has to be asked for.
    process.positions.pop(update.log, None)
    await process.call(update, NoneType)
    process.positions[update.log] = update.position


async def _retry_once(work: Callable[[], Awaitable[T]]) -> T:
    """A process that finds its file damaged ends, and the next one starts with an empty file."""
    with suppress(Unavailable):
        return await work()
    return await work()


@asynccontextmanager
async def run_search(hub: Hub) -> AsyncIterator[None]:
    search = Search(hub)
    hub.provide(search)
    try:
        async with in_background(search.index_forever()):
            yield
    finally:
        await search.close()
