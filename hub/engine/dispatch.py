"""Checks a request and runs its operation. Every interface comes through here."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from hub.engine.arguments import parse
from hub.engine.context import RequestContext
from hub.engine.hub import Hub
from hub.engine.operation import AnyOperation, Operation
from hub.engine.principal import Principal
from hub.engine.project_names import NameJustGiven, current_name
from hub.engine.request import ForProject, InProject, InSession, Request
from hub.engine.result import Notice, Result
from hub.engine.retries import Retry
from hub.engine.session import unknown_session
from hub.engine.transaction import session_required
from hub.errors import Forbidden, Invalid, NotFound, Refused

R = TypeVar("R", bound=Result)

_SESSIONS_REMEMBERED = 50_000


def _never() -> Awaitable[object]:
    return asyncio.get_running_loop().create_future()


class Dispatcher:
    def __init__(self, hub: Hub, operations: Mapping[str, AnyOperation]) -> None:
        self.operations = operations
        """Those that callers can name."""
        self._hub = hub
        # A session never changes its project, and a project never becomes empty again.
        self._sessions: dict[str, tuple[str, str]] = {}
        self._used_projects: set[str] = set()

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
        """`key` is the request's Idempotency-Key."""
        principal.require(operation.role, f"`{operation.name}`")
        if is_large:  # Looking for secrets in a megabyte of text would hold up every project.
            request = await asyncio.to_thread(parse, operation.request, arguments)
        else:
            request = parse(operation.request, arguments)
        run = partial(self._run_parsed, operation, request, principal, key, disconnected)
        try:
            return await run()
        except NameJustGiven:
            return await run()

    async def _run_parsed(
        self,
        operation: Operation[..., R],
        request: Request,
        principal: Principal,
        key: str,
        disconnected: Callable[[], Awaitable[object]],
    ) -> R:
        log = session_id = ""
        if isinstance(request, (InSession, InProject, ForProject)):
            session_id = getattr(request, "session", "")
            log = await self._log_of(request, session_id, principal)
        # A result about the hub as a whole may hold a new token, which must never be stored.
        retry = Retry(operation.name, request, operation.result, key if log else "")
        context = RequestContext(self._hub, principal, log, session_id, retry, disconnected)
        try:
            result = await operation.handler(context, request)
        except (Invalid, NotFound, Refused):
            await context.renew_after_error()
            raise
        result.notices += await context.undelivered_notices()
        if operation.read_only and log and not session_id:
            result.notices += await self._warn_if_empty(log, principal)
        return result

    async def _log_of(self, request: Request, session_id: str, principal: Principal) -> str:
        named = getattr(request, "project", "")
        if not (session_id or named):
            raise session_required()
        if not session_id:
            return await self._hub.log_of(named, principal)
        log, token_id = self._sessions.get(session_id) or await self._locate(session_id)
        if token_id != principal.token_id:
            raise unknown_session()
        if named and not await self._is_name_of(log, named, principal):
            own = await self._hub.read(log, partial(current_name, log=log), quick=True)
            raise Invalid(
                f"That session is in project {own!r}, not {named!r}. Leave out one of the two.",
                "wrong_project",
            )
        return log

    async def _is_name_of(self, log: str, project: str, principal: Principal) -> bool:
        try:
            return await self._hub.log_of(project, principal) == log
        except Forbidden:
            return False

    async def _locate(self, session_id: str) -> tuple[str, str]:
        locate = partial(self._hub.sessions.locate, session_id=session_id)
        found = await self._hub.read("", locate, quick=True)
        if len(self._sessions) >= _SESSIONS_REMEMBERED:
            self._sessions.clear()
        self._sessions[session_id] = found
        return found

    async def _warn_if_empty(self, project: str, principal: Principal) -> list[Notice]:
        if project in self._used_projects:
            return []
        warn = partial(self._hub.sessions.warn_of_empty_project, principal=principal)
        if not (warnings := await self._hub.read(project, warn, quick=True)):
            self._used_projects.add(project)
        return warnings
