"""Carries signals between replicas with LISTEN and NOTIFY.

NOTIFY takes a database-wide lock until its transaction commits, so it is sent after the write,
from its own connection. A lost signal only delays: whoever waits also looks again on a timer.
Both ends run in threads, since psycopg's async connections cannot use Windows' default loop.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from queue import SimpleQueue
from typing import Any

import psycopg

from hub.base.ids import new_id
from hub.storage.signals import Signals

Connection = psycopg.Connection[Any]

_POLL_SECONDS = 0.2
_PAUSE_SECONDS = 0.01


class Relay:
    def __init__(self, options: dict[str, Any], signals: Signals) -> None:
        self._options = options
        self._signals = signals
        self._sender = new_id("r")
        self._unsent: SimpleQueue[Collection[str]] = SimpleQueue()
        self._stopped = threading.Event()

    def send(self, topics: Collection[str]) -> None:
        if topics:
            self._unsent.put(topics)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._loop = loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(2, thread_name_prefix="baton-relay") as threads:
            jobs = self._listen, self._notify
            ends = [loop.run_in_executor(threads, self._run_reconnecting, job) for job in jobs]
            try:
                yield
            finally:
                self._stopped.set()
                self._unsent.put(())
                await asyncio.gather(*ends)

    def _run_reconnecting(self, job: Callable[[Connection], None]) -> None:
        while not self._stopped.is_set():
            # A standby refuses LISTEN and NOTIFY, but may be promoted.
            with suppress(psycopg.DatabaseError), psycopg.connect(**self._options) as connection:
                job(connection)
            self._stopped.wait(_POLL_SECONDS)

    def _listen(self, connection: Connection) -> None:
        connection.execute("LISTEN baton")
        self._loop.call_soon_threadsafe(self._signals.fire_all)
        while not self._stopped.is_set():
            for notification in connection.notifies(timeout=_POLL_SECONDS):
                sender, _, topic = notification.payload.partition(" ")
                if sender != self._sender:
                    self._loop.call_soon_threadsafe(self._signals.fire, [topic])

    def _notify(self, connection: Connection) -> None:
        while not self._stopped.wait(_PAUSE_SECONDS):  # The pause batches commits under load.
            topics = set(self._unsent.get())
            while not self._unsent.empty():
                topics.update(self._unsent.get())
            try:
                connection.execute(
                    "SELECT pg_notify('baton', payload) FROM unnest(%s::text[]) AS payload",
                    [[f"{self._sender} {topic}" for topic in topics]],
                )
            except psycopg.DatabaseError:
                self.send(topics)
                raise
