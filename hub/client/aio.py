"""The asyncio client."""

import asyncio
import ssl
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import ParamSpec, Self, TypeVar
from urllib.parse import urljoin

import httpx2
import msgspec

from hub.base.settings import Settings
from hub.client.binding import Awaiting
from hub.client.feed import Feed
from hub.client.holding import Hold, LeaseKeeper, OnLost, OnNotice, Step, Stop
from hub.client.methods import Methods
from hub.client.route import Retries, Route
from hub.client.wire import TIMEOUT_SECONDS, Post, Target, check, prepare, unreachable
from hub.engine.operation import Operation
from hub.engine.result import Result
from hub.errors import Unavailable
from hub.ledger.entry import Entry

P = ParamSpec("P")
R = TypeVar("R", bound=Result)


class AsyncClient(Methods, Awaiting):
    """`Client`, with every method awaitable. Cancelling a waiting claim leaves the queue."""

    def __init__(self, url: str = "", token: str = "", settings: Settings | None = None) -> None:
        self._route = Route(url, token, settings)
        self._http = httpx2.AsyncClient(
            timeout=TIMEOUT_SECONDS,
            limits=httpx2.Limits(max_connections=None),  # Waiting claims must not block a release.
            verify=ssl.create_default_context(),
            trust_env=False,  # A proxy is not the host that the token is for.
        )

    @property
    def target(self) -> Target:
        return self._route.target

    async def call(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        request = prepare(self.target, operation.name, operation.build(*args, **kwargs))
        retries = Retries()
        while True:
            try:
                return msgspec.json.decode(await self._send(request), type=operation.result)
            except Unavailable as error:
                await asyncio.sleep(retries.pause_after(error))

    async def follow(self, project: str, after: int | None = None) -> AsyncGenerator[Entry, None]:
        """As `Client.follow`, for `async for`."""
        feed = Feed(project, after)
        while True:
            try:
                await asyncio.to_thread(self._route.find_again, start=feed.may_start_hub)
                target = self.target
                url = target.url + feed.path
                with _reaching(target):
                    async with self._http.stream("GET", url, headers=target.headers()) as response:
                        if response.status_code != 200:
                            check(target, response.status_code, await response.aread())
                        async for chunk in response.aiter_bytes():
                            for entry in feed.read(chunk):
                                yield msgspec.convert(entry, Entry)
            except Unavailable as error:
                await asyncio.sleep(feed.pause_after(error))
            else:
                await asyncio.sleep(feed.pause_after(None))

    def hold(
        self,
        paths: Sequence[str],
        *,
        session: str,
        reason: str = "",
        ttl: int = 60,
        wait: float = 0,
        on_lost: OnLost | None = None,
        on_notice: OnNotice | None = None,
    ) -> AbstractAsyncContextManager[Hold]:
        """As `Client.hold`, for `async with`."""
        return LeaseKeeper(
            self.call, _repeat, paths, session, reason, ttl, wait, on_lost, on_notice
        )

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _send(self, request: Post) -> bytes:
        target = self.target

        async def before_connecting(event: str, _: object) -> None:
            if target.local and event == "connection.connect_tcp.started":
                await asyncio.to_thread(self._route.find_again)
                if self.target != target:
                    raise Unavailable(f"The local hub has moved to {self.target.url}.")

        with _reaching(target):
            response = await self._http.post(
                urljoin(target.url, request.path),
                content=request.body,
                headers=request.headers | target.headers(),
                extensions={"trace": before_connecting},
            )
        return check(target, response.status_code, response.content)


@contextmanager
def _reaching(target: Target) -> Iterator[None]:
    try:
        yield
    except httpx2.TransportError as error:
        raise unreachable(target, error) from error


def _repeat(step: Step, seconds: float) -> Stop:
    """Not a task group, in which a callback that raises would end the later steps too."""
    tasks: set[asyncio.Task[None]] = set()

    def begin(work: Step) -> None:
        tasks.add(task := asyncio.create_task(work()))
        task.add_done_callback(tasks.discard)

    async def tick() -> None:
        while True:
            await asyncio.sleep(seconds)
            begin(step)

    def stop() -> None:
        for task in tasks:
            task.cancel()

    begin(tick)
    return stop
