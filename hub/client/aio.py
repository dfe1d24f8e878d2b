"""The asyncio client."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import ParamSpec, Self, TypeVar
from urllib.parse import urljoin

import httpx2
import msgspec

from hub.base.settings import Settings
from hub.client.binding import Awaiting
from hub.client.holding import Hold, OnLost, OnNotice
from hub.client.methods import Methods
from hub.client.target import find_target, local_target
from hub.client.wire import RETRY_DELAYS, TIMEOUT_SECONDS, Post, check, prepare, unreachable
from hub.engine.operation import Operation
from hub.engine.result import Result
from hub.errors import BatonError, Unavailable

P = ParamSpec("P")
R = TypeVar("R", bound=Result)


class AsyncClient(Methods, Awaiting):
    """`Client`, with every method awaitable. Cancelling a waiting claim leaves the queue."""

    def __init__(self, url: str = "", token: str = "", settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self.target = find_target(settings, url, token)
        self._find_local = partial(local_target, settings, token)
        self._http = httpx2.AsyncClient(
            timeout=TIMEOUT_SECONDS,
            limits=httpx2.Limits(max_connections=None),  # Waiting claims must not block a release.
            verify=self.target.url.startswith("https:") and ssl.create_default_context(),
            trust_env=False,  # A proxy is not the host that the token is for.
        )

    async def call(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        request = prepare(self.target, operation.name, operation.build(*args, **kwargs))
        for delay in RETRY_DELAYS:
            with suppress(Unavailable):
                return await self._send(request, operation.result)
            await asyncio.sleep(delay)
            if self.target.local:
                self.target = await asyncio.to_thread(self._find_local)
        return await self._send(request, operation.result)

    async def _send(self, request: Post, result: type[R]) -> R:
        url = urljoin(self.target.url, request.path)
        try:
            response = await self._http.post(url, content=request.body, headers=request.headers)
        except httpx2.TransportError as error:
            raise unreachable(self.target, error) from error
        body = check(self.target, response.status_code, response.content)
        return msgspec.json.decode(body, type=result)

    @asynccontextmanager
    async def hold(
        self,
        paths: Sequence[str],
        *,
        session: str,
        reason: str = "",
        ttl: int = 60,
        wait: float = 0,
        on_lost: OnLost | None = None,
        on_notice: OnNotice | None = None,
    ) -> AsyncIterator[Hold]:
        """As `Client.hold`."""
        hold = Hold(paths, session, reason, ttl, wait, on_lost, on_notice)
        hold.begin(await self.check(**hold.next_check()))
        while not hold.settle(await self.claim(**hold.next_claim())):
            pass

        async def renew() -> None:
            try:
                hold.confirm(await self.check(**hold.next_check()))
            except BatonError as error:
                hold.doubt(error)

        async def keep() -> None:
            while not hold.lost:
                await asyncio.sleep(hold.interval)
                with suppress(TimeoutError):
                    await asyncio.wait_for(renew(), hold.interval)
                hold.watch_clock()

        keeper = asyncio.create_task(keep())
        try:
            yield hold
            await renew()
        finally:
            keeper.cancel()
            with suppress(BatonError):  # Unreleased, the leases expire by themselves.
                if own := hold.to_release():
                    hold.hear(await self.release(own, exact=True, session=session))
        hold.raise_if_lost()

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
