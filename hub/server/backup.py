"""`GET /backup`."""

import asyncio
import logging
import os
import sys
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from starlette.responses import StreamingResponse
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from hub.base.settings import Settings
from hub.engine.hub import Hub
from hub.engine.principal import OWNER
from hub.errors import Forbidden, Unavailable
from hub.oversight.backup.snapshot import CHUNK_BYTES

logger = logging.getLogger("baton")


class _Backup:
    def __init__(self, hub: Hub) -> None:
        self._settings = hub.settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["principal"] != OWNER:
            raise Forbidden("A backup holds every user's data, so it needs the hub's own token.")
        # It is finished before it is sent: its length is what shows that a download is whole.
        with TemporaryFile(dir=self._settings.home) as packed:
            await _dump_in_process(self._settings, packed)
            headers = {"content-length": str(packed.seek(0, os.SEEK_END))}
            packed.seek(0)
            chunks = iter(partial(packed.read, CHUNK_BYTES), b"")
            await StreamingResponse(chunks, 200, headers, "application/gzip")(scope, receive, send)
            await asyncio.to_thread(packed.close)  # Freeing a large file takes a while.


async def _dump_in_process(settings: Settings, target: IO[bytes]) -> None:
    command = sys.executable, "-P", "-m", "hub.oversight.backup.worker"
    environment = {**os.environ, **settings.environ, "BATON_HOME": str(settings.home)}
    worker = await asyncio.create_subprocess_exec(
        *command, stdout=target, stderr=asyncio.subprocess.PIPE, env=environment
    )
    try:
        _, errors = await worker.communicate()
    finally:
        if worker.returncode is None:
            worker.kill()
            await worker.communicate()
    if worker.returncode:
        said = errors.decode(errors="replace").strip() or "Its process was killed."
        logger.error("A backup failed. %s", said)
        raise Unavailable(f"The backup failed. {said.splitlines()[-1]}")


def routes(hub: Hub) -> list[BaseRoute]:
    return [Route("/backup", _Backup(hub), methods=["GET"])]
