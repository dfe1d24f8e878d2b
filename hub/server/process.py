"""The hub as a process: its socket, logs and shutdown."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.routing import BaseRoute

from hub import __version__
from hub.base.discovery import database_url
from hub.base.ids import new_id
from hub.base.quoting import printable
from hub.base.redaction.masking import redact
from hub.base.settings import Settings
from hub.client.local import hub_process
from hub.client.local.address import Address, authority, reachable_host, running, setting_digests
from hub.engine.hub import Hub
from hub.errors import NotFound, Refused
from hub.server.app import build_app
from hub.server.home import already_running, own_home, write_files
from hub.storage.database import choose_database

logger = logging.getLogger("baton")


class _SafeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(redact(super().format(record)))


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_SafeFormatter("%(asctime)s %(levelname)-7s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("baton").setLevel(level.upper())


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port.",
            "cannot_listen",
        ) from None
    # Without uvloop nothing else sets this, and each reply's body would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class HubServer(uvicorn.Server):
    def __init__(
        self,
        hub: Hub,
        adapters: Sequence[BaseRoute],
        listener: socket.socket,
        certificate: str | None,
        key: str | None,
    ) -> None:
        host, port = listener.getsockname()[:2]
        settings = hub.settings
        self.address = Address(
            f"{'https' if certificate else 'http'}://{authority(host, port)}",
            os.getpid(),
            new_id("i", 20),
            __version__,
            hub_process.is_started_by_baton(settings, sys.orig_argv, os.getcwd()),
            database_url.describe(settings.get("DATABASE_URL")),
            setting_digests(settings),
        )
        self.hub, self._listener = hub, listener
        super().__init__(
            uvicorn.Config(
                build_app(hub, adapters, self._identify, frozenset({reachable_host(host)})),
                ws="none",
                lifespan="on",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=5,
                ssl_certfile=certificate,
                ssl_keyfile=key,
            )
        )

    def _identify(self) -> str:
        """Whoever asks is about to read the home's files, so any that were lost are restored."""
        try:
            write_files(self.hub, self.address)
        except OSError as error:
            logger.warning("Cannot restore the home's files: %s", error)
        return self.address.instance

    async def run_hub(self) -> None:
        settings = self.hub.settings
        self.config.load()  # A bad certificate fails here, before the hub says that it is up.
        async with self.hub.running():
            write_files(self.hub, self.address)
            logger.info(
                "Baton %s is serving %s on %s, with its home in %s",
                __version__,
                self.address.url,
                self.address.database,
                settings.home,
            )
            await self.serve([self._listener])
        logger.info("Stopped")

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, this does not raise the signal again before the database closes."""
        self.force_exit = self.should_exit  # A second signal does not wait for requests.
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.hub.stop()
        await super().shutdown(sockets)


def stop_predecessor(settings: Settings, pid: int) -> None:
    """Stop the home's hub as late as possible: edits are unchecked until this one serves."""
    asyncio.run(_try_database(settings))
    if (process := hub_process.find_process(settings)) and process.pid == pid:
        logger.info("Taking over from process %d", process.pid)
        hub_process.end(process, signal.SIGTERM)


async def _try_database(settings: Settings) -> None:
    """A database that is out of reach must not cost the user the hub that works."""
    database = choose_database(settings)
    if database.shared:
        with suppress(NotFound):  # It is empty, and gets its tables when the hub starts.
            async with database.opened():
                await database.check()


def serve(
    hub: Hub,
    adapters: Sequence[BaseRoute],
    host: str,
    port: int,
    certificate: str | None,
    key: str | None,
) -> None:
    settings = hub.settings
    if running(settings, timeout=1):  # The lock would not show it, if its file was deleted.
        raise already_running(settings)
    with own_home(settings), listen(host, port) as listener:
        server = HubServer(hub, adapters, listener, certificate, key)
        gc.freeze()  # What start-up made lives for ever, so the collector need not look at it.
        gc.set_threshold(10_000, 2, 250)  # Each collection is short, and a full one is rare.
        # The loop gives up the interpreter at every statement and socket call. While a thread
        # computes, it would wait the default 5 ms each time to get it back.
        sys.setswitchinterval(0.0002)
        with asyncio.Runner(loop_factory=server.config.get_loop_factory()) as runner:
            runner.run(server.run_hub())
