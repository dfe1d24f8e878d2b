"""Finishes the computations that were too long for a transaction."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from hub.core.workspace import SLICE_SECONDS, Steps, Unfinished, Workspace, advance
from hub.errors import TooLarge

T = TypeVar("T")

MOST_SECONDS = 10


class Slicer:
    """Gives unfinished computations one slice in turn, for each pass of the event loop."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def complete(self, workspace: Workspace, transact: Callable[[], Awaitable[T]]) -> T:
        """Repeat `transact` until it needs nothing that is not yet computed."""
        slices_left = MOST_SECONDS / SLICE_SECONDS
        while True:
            workspace.seconds_left = SLICE_SECONDS
            try:
                return await transact()
            except Unfinished as unfinished:
                steps = unfinished.steps
            while (slices_left := slices_left - 1) > 0 and not await self._slice(steps):
                pass
            if slices_left <= 0:
                raise TooLarge(
                    f"Comparing these patterns with the project's took over {MOST_SECONDS} "
                    "seconds. Send fewer, or name folders instead.",
                    "too_complex",
                )

    async def _slice(self, steps: Steps) -> bool:
        async with self._turn:
            await asyncio.sleep(0)
            return advance(steps, SLICE_SECONDS)
