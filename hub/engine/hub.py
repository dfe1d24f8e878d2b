"""The hub without its transports: a database, its writer, and the services that run beside it."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, TypeVar, cast

from hub.base.names import project_name
from hub.base.settings import Settings
from hub.base.times import Clock
from hub.engine import project_names
from hub.engine.keeper import SessionKeeper
from hub.engine.principal import OWNER, Principal
from hub.engine.transaction import WriteTransaction
from hub.engine.workspace import SLICE_SECONDS, Steps, advance
from hub.engine.writer import Writer
from hub.errors import Unavailable
from hub.storage.database import choose_database
from hub.storage.sql import Sql

T = TypeVar("T")

Lifespan = Callable[["Hub"], AbstractAsyncContextManager[object]]
"""Starts something once the database is open, and stops it before the database closes."""


class Hub:
    def __init__(
        self,
        settings: Settings,
        sessions: SessionKeeper,
        lifespans: Sequence[Lifespan],
        clock: Clock | None = None,
    ) -> None:
        self.settings = settings
        self.sessions = sessions
        self.database = choose_database(settings, clock)
        self.signals = self.database.signals
        self.stopping = False
        self.last_write_at = -math.inf
        """When an agent last wrote, by `time.monotonic`, so that bulk work can give way."""
        self._lifespans = lifespans
        self._services: dict[type, object] = {}
        self._writer = Writer(self.database, sessions, self._services)
        self._slice_turn = asyncio.Lock()
        self._logs: dict[str, str] = {}
        """By project name. Once a name is in use, it stands for the same log for ever."""
        self._was_down = True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self.database.opened(migrate=True), AsyncExitStack() as stack:
            stack.push_async_callback(self._writer.settled)
            await self._recover()
            for lifespan in self._lifespans:
                await stack.enter_async_context(lifespan(self))
            yield

    def stop(self) -> None:
        """Have waiters and feeds finish, so that shutting down need not cut them off."""
        self.stopping = True
        self.signals.fire_all()

    def provide(self, service: object) -> None:
        self._services[type(service)] = service

    def service(self, kind: type[T]) -> T:
        return cast(T, self._services[kind])

    async def log_of(self, project: str, principal: Principal) -> str:
        """The log that a caller's name for a project stands for, if the caller reaches it."""
        name = project_name(project)
        if name not in self._logs:
            find = partial(project_names.log_of, project=name)
            if found := await self.read("", find, quick=True):
                self._logs[name] = found
        if not principal.reaches(log := self._logs.get(name, name)):
            raise principal.out_of_reach(name)
        return log

    async def write(
        self, log: str, work: Callable[[WriteTransaction], T], principal: Principal = OWNER
    ) -> T:
        """Commit `work` with no session and no checks: for services."""
        try:
            if self._was_down or self.sessions.has_slept():
                await self._recover()
            return await self._writer.submit(log, principal, work)
        except Unavailable:
            self._was_down = True
            raise

    async def read(self, log: str, work: Callable[[Sql], T], *, quick: bool = False) -> T:
        """Read one snapshot with no session and no checks: for services."""
        try:
            return await self.database.read(
                lambda tx: work(Sql(tx, log=log, now=tx.now())), quick=quick
            )
        except Unavailable:
            self._was_down = True
            raise

    async def compute_slice(self, steps: Steps) -> bool:
        """Says whether the steps have ended. Each pass of the event loop has one slice at most."""
        async with self._slice_turn:
            await asyncio.sleep(0)
            return advance(steps, SLICE_SECONDS)

    async def _recover(self) -> None:
        """Extend leases by the downtime before any expires. If it fails, the next write retries."""
        self._was_down = True
        shared = self.database.shared
        await self.database.write(lambda tx: self.sessions.forgive_downtime(tx, shared))
        self._was_down = False


@asynccontextmanager
async def in_background(job: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run `job` as a task for the length of a `with` block."""
    task = asyncio.create_task(job)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
