"""Keeps long computations out of transactions, where every project would wait for them.

A transaction computes for a few milliseconds at most. If that is not enough it is abandoned, the
computation goes on in slices between other requests, and the transaction runs again.
"""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

Steps = Iterator[object]
"""A computation that yields wherever it may be paused. It must not use the database."""

SLICE_SECONDS = 0.003


class Unfinished(Exception):
    """A transaction's computation needs more time than the transaction may take."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps


class Workspace:
    """What one request has computed. It outlasts the request's abandoned transactions."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self.seconds_left = SLICE_SECONDS

    def keep(self, name: Hashable, make: Callable[[], T]) -> T:
        if name not in self._kept:
            self._kept[name] = make()
        kept: T = self._kept[name]
        return kept

    def compute(self, steps: Steps) -> None:
        """Run `steps` to their end, or raise `Unfinished`."""
        started = time.perf_counter()
        finished = advance(steps, self.seconds_left)
        self.seconds_left -= time.perf_counter() - started
        if not finished:
            raise Unfinished(steps)


def advance(steps: Steps, seconds: float) -> bool:
    """Says whether the steps have ended."""
    pause_at = time.perf_counter() + seconds
    return all(time.perf_counter() < pause_at for _ in steps)
