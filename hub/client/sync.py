"""The blocking client."""

import threading
from collections.abc import Coroutine, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, ParamSpec, Self, TypeVar, cast

import msgspec

from hub.base.settings import Settings
from hub.client.binding import Blocking
from hub.client.connection import Connection
from hub.client.holding import Hold, LeaseKeeper, OnLost, OnNotice, Step, Stop
from hub.client.methods import Methods
from hub.engine.operation import Operation
from hub.engine.result import Result
from hub.ledger.entry import Entry

P = ParamSpec("P")
R = TypeVar("R", bound=Result)
T = TypeVar("T")


class Client(Methods, Blocking):
    """Every operation as a method. Without a URL and token, it finds the hub as the CLI does.

    Writes carry an Idempotency-Key, and are sent again for a few seconds while the hub is
    unavailable. One client may be shared between threads.
    """

    def __init__(self, url: str = "", token: str = "", settings: Settings | None = None) -> None:
        self.connection = Connection(url, token, settings)

    def call(self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        body = self.connection.post(operation.name, operation.build(*args, **kwargs))
        return msgspec.json.decode(body, type=operation.result)

    def follow(self, project: str, after: int | None = None) -> Generator[Entry, None, None]:
        """The project's entries as they come: after an index, or from now."""
        return (msgspec.convert(entry, Entry) for entry in self.connection.follow(project, after))

    @contextmanager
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
    ) -> Iterator[Hold]:
        """Claim `paths`, renew them while the block runs, and release them after it.

        Raises `LeaseRefused` if they cannot be had within `wait` seconds, and `LeaseLost` after
        the block if they were lost during it. `on_lost` is called, in a thread, when that happens,
        and `on_notice` with each notice that renewing brings.
        """

        async def call(operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
            return self.call(operation, *args, **kwargs)

        keeper = LeaseKeeper(call, _repeat, paths, session, reason, ttl, wait, on_lost, on_notice)
        with ExitStack() as stack:
            hold = _run(keeper.__aenter__())
            stack.push(lambda *failure: _run(keeper.__aexit__(*failure)))
            yield hold

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine whose calls all block. It never suspends, so it needs no event loop."""
    try:
        coroutine.send(None)
    except StopIteration as finished:
        return cast(T, finished.value)
    raise RuntimeError("The blocking client cannot wait for an event loop.")


def _repeat(step: Step, seconds: float) -> Stop:
    stopped = threading.Event()

    def tick() -> None:
        while not stopped.wait(seconds):
            threading.Thread(target=lambda: _run(step()), daemon=True).start()

    threading.Thread(target=tick, daemon=True).start()
    return stopped.set
