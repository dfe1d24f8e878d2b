"""A hub process that restarts in a moment, on a clock that the harness can step."""

import asyncio
import multiprocessing
import os

from hub import app
from hub.base.times import system_clock
from hub.client.local import control
from hub.engine import retries
from hub.server import events
from hub.server.home import own_home
from hub.server.process import HubServer, configure_logging, listen
from hub.storage.sqlite.database import Sqlite
from hub.storage.sqlite.transaction import SqliteTx
from hub.work.leases import table
from tests.support.hubs import RunningHub, until
from tests.support.postgres import free_port

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "hub.client.methods"])


def ignore_other_owners():
    table.Lease.excludes = lambda lease, session: False


def ignore_retry_keys():
    retries.Retry.first_result = lambda retry, call: None


def skip_in_the_feed():
    real = events.entries_from
    events.entries_from = lambda *page: [entry for entry in real(*page) if entry.stamp.index != 7]


def acknowledge_before_committing():
    sessions = [None]  # So the first write, which makes the tables, is committed at once.

    async def write(database, work):
        if not database._writer.in_transaction:
            database._writer.execute("BEGIN IMMEDIATE")
            asyncio.get_running_loop().call_later(0.1, database._writer.commit)
        result = work(tx := SqliteTx(database._writer, database._clock))
        # An agent whose session was lost would stop before it could record any other loss.
        if (present := tx.rows("SELECT id FROM presence", {})) != sessions:
            sessions[:] = present
            database._writer.commit()
        return result

    Sqlite.write = write


SABOTAGE = {
    "owners": ignore_other_owners,
    "retries": ignore_retry_keys,
    "feed": skip_in_the_feed,
    "durability": acknowledge_before_committing,
}


def serve(settings, port, offset, sabotage, log):
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    configure_logging("info")
    if sabotage:
        SABOTAGE[sabotage]()
    with own_home(settings), listen("127.0.0.1", port) as listener:
        hub = app.build_hub(settings, lambda: system_clock() + offset.value)
        asyncio.run(HubServer(hub, app.adapter_routes(hub), listener, None, None).run_hub())


class Replica(RunningHub):
    def __init__(self, home, database_url, offset, sabotage, log):
        super().__init__(home, database_url)
        self.port = free_port()
        self._arguments = self.settings, self.port, offset, sabotage, log

    def start(self):
        self.process = processes.Process(target=serve, args=self._arguments)
        self.process.start()
        until(lambda: control.running(self.settings), "the replica to start")

    def stop(self):
        self.process.kill()
        self.process.join()
