"""The hub without its transports: a database, a writer, services, and a way to run operations."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar, cast

from hub import parts
from hub.access.principal import OWNER, Principal
from hub.core.arguments import parse
from hub.core.call import Call, session_required
from hub.core.operation import Operation
from hub.core.request import ForProject, InProject, InSession, Request
from hub.core.result import Result
from hub.core.retries import Retry
from hub.core.slices import Slicer
from hub.core.visit import RequestVisit
from hub.core.writer import Writer
from hub.errors import Invalid, NotFound, Refused, Unavailable
from hub.sessions import downtime
from hub.sessions.directory import Directory
from hub.sessions.names import project_name
from hub.settings import Settings
from hub.storage.database import choose_database
from hub.storage.sql import Sql
from hub.text.times import Clock

T = TypeVar("T")
R = TypeVar("R", bound=Result)

_SCOPED = (InSession, InProject, ForProject)


def _never() -> Awaitable[object]:
    return asyncio.get_running_loop().create_future()


class Hub:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.database = choose_database(settings, clock)
        self.signals = self.database.signals
        self.stopping = False
        self.last_write_at = -math.inf
        """When an agent last wrote, by `time.monotonic`, so that bulk work can give way."""
        self.slicer = Slicer()
        self._writer = Writer(self.database)
        self._directory = Directory(self.database)
        self._services: dict[type, object] = {}
        self._was_down = True
        self._pulse = downtime.Pulse(clock)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Open the database, and run each part's `lifespan.serve(hub)`."""
        async with self.database.opened(migrate=True), AsyncExitStack() as services:
            services.push_async_callback(self._writer.settled)
            await self._come_back()
            await services.enter_async_context(in_background(self._pulse.keep()))
            for module in parts.modules("lifespan"):
                await services.enter_async_context(module.serve(self))
            yield

    def stop(self) -> None:
        """Have waiters and feeds finish, so that shutting down need not cut them off."""
        self.stopping = True
        self.signals.fire_all()

    def provide(self, service: object) -> None:
        self._services[type(service)] = service

    def service(self, kind: type[T]) -> T:
        return cast(T, self._services[kind])

    async def run(
        self,
        operation: Operation[..., R],
        arguments: Mapping[str, Any],
        principal: Principal,
        *,
        key: str = "",
        is_large: bool = False,
        disconnected: Callable[[], Awaitable[object]] = _never,
    ) -> R:
        """Check and carry out one request. Every interface comes through here."""
        principal.require(operation.role, f"`{operation.name}`")
        if is_large:  # Looking for secrets in a megabyte of text would hold up every project.
            request = await asyncio.to_thread(parse, operation.request, arguments)
        else:
            request = parse(operation.request, arguments)
        log = session_id = ""
        if isinstance(request, _SCOPED):
            session_id = getattr(request, "session", "")
            log = await self._log_of(request, session_id, principal)
        # A result about the hub as a whole may hold a new token, which must never be stored.
        retry = Retry(operation, request, key if log else "")
        visit = RequestVisit(self, principal, log, session_id, retry, disconnected)
        try:
            result = await operation.handler(visit, request)
        except (Invalid, NotFound, Refused):
            await visit.renew_after_error()
            raise
        if visit.has_news:
            result.notices += await visit.late_notices()
        if operation.read_only and log and not session_id:
            result.notices += await self._directory.warn_if_unknown(log, principal)
        return result

    async def _log_of(self, request: Request, session_id: str, principal: Principal) -> str:
        named = getattr(request, "project", "")
        if not (session_id or named):
            raise session_required()
        if not session_id:
            principal.require_log(log := project_name(named))
            return log
        log = await self._directory.project_of(session_id, principal)
        if named and project_name(named) != log:
            raise Invalid(
                f"That session is in project {log!r}, not {named!r}. Leave out one of the two.",
                "wrong_project",
            )
        return log

    async def write(self, log: str, work: Callable[[Call], T], principal: Principal = OWNER) -> T:
        """Commit `work` with no session and no checks: for services."""
        try:
            if self._was_down or self._pulse.was_suspended():
                await self._come_back()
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

    async def _come_back(self) -> None:
        """Before anything can expire, give leases back the time in which nobody could renew."""
        self._was_down = True
        await self.database.write(lambda tx: downtime.forgive(tx, self.database.shared))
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
