"""One request's transactions, each with its session, renewal, notices and safe retries."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

from hub.engine.principal import Principal
from hub.engine.result import Notice, Result
from hub.engine.retries import Retry
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.engine.workspace import SLICE_SECONDS, Unfinished, Workspace
from hub.errors import BatonError, TooLarge
from hub.storage.sql import Sql

if TYPE_CHECKING:  # Commands import the operations, and must not pay for asyncio.
    from hub.engine.hub import Hub

T = TypeVar("T")

MOST_SECONDS_OF_COMPUTING = 10


class _NeedsWrite(Exception):
    """A read found something to record first: an expiry, or the session's sign of life."""


class RequestContext:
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
        """Returns when the caller has hung up."""
        self._session_id = session_id
        self._retry = retry
        self._workspace = Workspace()
        self._has_news = False

    async def write(self, work: Callable[[WriteTransaction], T]) -> T:
        """Commit `work`. A `Result` that it returns gets the notices, and is kept for a retry."""
        return await self._write(partial(self._work_once, work))

    async def write_step(self, work: Callable[[WriteTransaction], T]) -> T:
        """Commit `work` and no more: it delivers no notice, and a retry does it again."""
        return await self._write(partial(_at_work, work))

    async def first_result(self) -> Result | None:
        """If this request is a retry, what it returned before. Ask ahead of any `write_step`."""
        return await self._write(self._retry.first_result)

    async def read(self, work: Callable[[ReadTransaction], T], *, quick: bool = False) -> T:
        """Run `work` on one snapshot: in a thread, unless it is `quick`."""
        return await self._until_computed(partial(self._read, work, quick))

    async def undelivered_notices(self) -> list[Notice]:
        """What a read saw waiting. It is marked as delivered only once the read has succeeded."""
        return await self._commit(self.hub.sessions.collect_notices) if self._has_news else []

    async def renew_after_error(self) -> None:
        """A call that fails changes nothing, but is a sign of life all the same."""
        sessions = self.hub.sessions

        def renew(tx: WriteTransaction) -> None:
            if not (session := sessions.find(tx, self._session_id)).ended:
                sessions.enter(tx, session)
                sessions.save(tx)

        if self._session_id:
            with suppress(BatonError):
                await self.hub.write(self.log, renew, self.principal)

    def _work_once(self, work: Callable[[WriteTransaction], T], tx: WriteTransaction) -> T:
        if (first := self._retry.first_result(tx)) is not None:
            return cast(T, first)
        appended_before = tx.batch.appended()
        outcome = _at_work(work, tx)
        if isinstance(outcome, Result):
            outcome.notices += self.hub.sessions.collect_notices(tx)
            self._retry.remember(tx, outcome, recorded=tx.batch.appended() != appended_before)
        return outcome

    def _write(self, work: Callable[[WriteTransaction], T]) -> Awaitable[T]:
        self.principal.require("write", "Changing a project")
        self.hub.last_write_at = time.monotonic()
        return self._until_computed(partial(self._commit, work))

    def _commit(self, work: Callable[[WriteTransaction], T]) -> Awaitable[T]:
        return self.hub.write(self.log, partial(self._as_session, work), self.principal)

    def _as_session(self, work: Callable[[WriteTransaction], T], tx: WriteTransaction) -> T:
        sessions, tx.workspace = self.hub.sessions, self._workspace
        if self._session_id:
            sessions.enter(tx, sessions.find(tx, self._session_id))
        outcome = work(tx)
        sessions.save(tx)
        self._has_news = False
        return outcome

    async def _read(self, work: Callable[[ReadTransaction], T], quick: bool) -> T:
        try:
            return await self.hub.read(
                self.log, partial(self._read_snapshot, work, False), quick=quick
            )
        except _NeedsWrite:
            await self._commit(lambda tx: None)
            return await self.hub.read(
                self.log, partial(self._read_snapshot, work, True), quick=quick
            )

    def _read_snapshot(self, work: Callable[[ReadTransaction], T], has_written: bool, db: Sql) -> T:
        tx = ReadTransaction(db, self.principal)
        tx.workspace = self._workspace
        if self._session_id:
            tx.session = self.hub.sessions.find(tx, self._session_id)
            self._has_news = bool(tx.session.has_news)
        if self.log and not has_written and self.hub.sessions.needs_write(tx):
            raise _NeedsWrite
        return work(tx)

    async def _until_computed(self, transact: Callable[[], Awaitable[T]]) -> T:
        """Repeat a transaction until it needs nothing that is not yet in the workspace."""
        slices_left = MOST_SECONDS_OF_COMPUTING / SLICE_SECONDS
        while True:
            self._workspace.seconds_left = SLICE_SECONDS
            try:
                return await transact()
            except Unfinished as unfinished:
                steps, is_done = unfinished.steps, False
            while not is_done:
                if (slices_left := slices_left - 1) < 0:
                    raise TooLarge(
                        f"Comparing these patterns took over {MOST_SECONDS_OF_COMPUTING} seconds. "
                        "Send fewer, or name folders instead.",
                        "too_complex",
                    )
                is_done = await self.hub.compute_slice(steps)


def _at_work(work: Callable[[WriteTransaction], T], tx: WriteTransaction) -> T:
    """A session that writes is at work again, also after a handoff."""
    if tx.session:
        tx.session.working = tx.session.working or tx.now
    return work(tx)
