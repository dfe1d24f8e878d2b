"""What every operation gets for free: its session, renewal, notices and safe retries."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from hub.access.principal import Principal
from hub.core.call import Call, View
from hub.core.result import Notice, Result
from hub.core.retries import Retry
from hub.core.workspace import Workspace
from hub.errors import BatonError
from hub.messages import inbox
from hub.sessions import presence
from hub.storage.sql import Sql, Tx

if TYPE_CHECKING:
    from hub.core.engine import Hub

T = TypeVar("T")


class _Behind(Exception):
    """A read found something to record first: an expiry, or the session's sign of life."""


class RequestVisit:
    def __init__(
        self,
        hub: "Hub",
        principal: Principal,
        log: str,
        session_id: str,
        retry: Retry,
        disconnected: Callable[[], Awaitable[object]],
    ) -> None:
        self.hub = hub
        self.principal = principal
        self.log = log
        self.disconnected = disconnected
        self._session_id = session_id
        self._retry = retry
        self._workspace = Workspace()
        self.has_news = False

    async def write(self, work: Callable[[Call], T]) -> T:
        self.principal.require("write", "Changing a project")
        self.hub.last_write_at = time.monotonic()

        def decide(call: Call) -> T:
            outcome = self._retry.first_result(call)
            if outcome is not None:
                return outcome  # type: ignore[return-value]  # It stands in for the work.
            if call.session:
                call.session.working = call.session.working or call.now
            before = call.appended()
            result = work(call)
            if isinstance(result, Result):
                result.notices += inbox.collect(call)
                self._retry.remember(call, result, recorded=call.appended() != before)
            return result

        return await self.hub.slicer.complete(self._workspace, lambda: self._as_session(decide))

    async def read(self, work: Callable[[View], T], *, quick: bool = False) -> T:
        def look(tx: Tx, checked_in: bool = False) -> T:
            view = View(Sql(tx, log=self.log, now=tx.now()), self.principal)
            view.workspace = self._workspace
            if self._session_id:
                view.session = presence.find(view, self._session_id)
                self.has_news = bool(view.session.has_news)
            if self.log and not checked_in and presence.is_behind(view):
                raise _Behind
            return work(view)

        async def transact() -> T:
            try:
                return await self.hub.database.read(look, quick=quick)
            except _Behind:
                await self._as_session(lambda call: None)
                return await self.hub.database.read(lambda tx: look(tx, True), quick=quick)

        return await self.hub.slicer.complete(self._workspace, transact)

    async def late_notices(self) -> list[Notice]:
        """What a read saw waiting. It is marked as heard only now that the read has succeeded."""
        return await self._as_session(inbox.collect)

    async def renew_after_error(self) -> None:
        """A call that fails changes nothing, but is a sign of life all the same."""

        def renew(call: Call) -> None:
            if not (session := presence.find(call, self._session_id)).ended:
                presence.enter(call, session)
                presence.save(call)

        if self._session_id:
            with suppress(BatonError):
                await self.hub.write(self.log, renew, self.principal)

    async def _as_session(self, work: Callable[[Call], T]) -> T:
        def run(call: Call) -> T:
            call.workspace = self._workspace
            if self._session_id:
                presence.enter(call, presence.find(call, self._session_id))
            outcome = work(call)
            presence.save(call)
            self.has_news = False
            return outcome

        return await self.hub.write(self.log, run, self.principal)
