"""The hub's end of the search process: starts it, sends it requests and reads its replies."""

import asyncio
import itertools
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Raw

from hub.errors import Unavailable
from hub.search.protocol import LENGTH, NumberedRequest, Position, Reply, Request, frame

T = TypeVar("T")

_SECONDS_TO_END = 5
_decode = msgspec.msgpack.Decoder(Reply).decode


class SearchProcess:
    """One run of the process. Once it has `ended`, every call fails."""

    def __init__(self, path: Path, environ: Mapping[str, str]) -> None:
        self.positions: dict[str, Position] = {}
        """How much of each log has been sent to this process."""
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Raw]] = {}
        self._unsent: list[bytes] = []
        self._pipe: asyncio.StreamWriter | None = None
        self._closing = self._has_answered = False
        self._task = asyncio.create_task(self._run(path, environ))

    @property
    def ended(self) -> bool:
        return self._task.done()

    @property
    def answering(self) -> bool:
        return self._has_answered and not self.ended

    async def call(self, request: Request, result: type[T]) -> T:
        number = self.send(request)
        reply = self._waiting[number] = asyncio.get_running_loop().create_future()
        return msgspec.msgpack.decode(await reply, type=result)

    def send(self, request: Request) -> int:
        """Send without waiting. An `Update` is carried out before whatever is sent after it."""
        if self.ended or self._closing:
            raise _stopped()
        number = next(self._numbers)
        message = frame(NumberedRequest(number, request))
        if self._pipe is None:
            self._unsent.append(message)
        elif not self._pipe.is_closing():
            self._pipe.write(message)
        return number

    async def close(self) -> None:
        self._closing = True
        if self._pipe:
            self._pipe.close()
        await asyncio.wait([self._task], timeout=_SECONDS_TO_END)
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self, path: Path, environ: Mapping[str, str]) -> None:
        try:
            # -P: the hub may run in a repository, whose own `hub` folder must not be imported.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "hub.search.worker", str(path)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env={**environ, **_settings_of_child()},
            )
            try:
                await self._read_replies(process)
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.communicate()
        finally:
            for reply in self._waiting.values():
                if not reply.done():
                    reply.set_exception(_stopped())

    async def _read_replies(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._pipe = process.stdin
        self._pipe.write(b"".join(self._unsent))
        self._unsent.clear()
        with suppress(asyncio.IncompleteReadError):
            while not self._closing:
                (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                answer = _decode(await process.stdout.readexactly(length))
                self._has_answered = True
                if (reply := self._waiting.pop(answer.number, None)) and not reply.done():
                    reply.set_result(answer.result)


def _settings_of_child() -> dict[str, str]:
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }


def _stopped() -> Unavailable:
    return Unavailable("The search process stopped. Try again; if it lasts, read the hub's log.")
