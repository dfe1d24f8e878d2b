"""The blocking client."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import ParamSpec, Self, TypeVar

import msgspec

from hub.base.settings import Settings
from hub.client.binding import Blocking
from hub.client.connection import Connection
from hub.client.holding import Hold, OnLost, OnNotice
from hub.client.methods import Methods
from hub.engine.operation import Operation
from hub.engine.result import Result
from hub.errors import BatonError
from hub.ledger.entry import Entry

P = ParamSpec("P")
R = TypeVar("R", bound=Result)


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

    def follow(self, project: str, after: int | None = None) -> Iterator[Entry]:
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
        hold, done = Hold(paths, session, reason, ttl, wait, on_lost, on_notice), threading.Event()
        hold.begin(self.check(**hold.next_check()))
        while not hold.settle(self.claim(**hold.next_claim())):
            pass

        def renew() -> None:
            try:
                hold.confirm(self.check(**hold.next_check()))
            except BatonError as error:
                hold.doubt(error)

        def keep() -> None:
            while not done.wait(hold.interval) and not hold.lost:
                threading.Thread(target=renew, daemon=True).start()
                hold.watch_clock()

        threading.Thread(target=keep, daemon=True).start()
        try:
            yield hold
            renew()
        finally:
            done.set()
            with suppress(BatonError):  # Unreleased, the leases expire by themselves.
                if own := hold.to_release():
                    hold.hear(self.release(own, exact=True, session=session))
        hold.raise_if_lost()

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
