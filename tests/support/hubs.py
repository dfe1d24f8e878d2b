"""Real hubs on loopback: in a thread with a clock that tests move, or as a process to kill."""

import asyncio
import json
import sqlite3
import subprocess
import threading
import time
from contextlib import asynccontextmanager, closing, contextmanager
from functools import partial
from pathlib import Path

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from hub import app
from hub.base.settings import Settings
from hub.base.times import parse_instant
from hub.client.connection import Connection
from hub.client.local import control
from hub.server.home import own_home
from hub.server.process import HubServer, listen
from tests.support.commands import BATON, PATIENT_HOOKS, clean_environment, run_baton

OWNER_TOKEN = "the-owners-test-token"


class Clock:
    def __init__(self, start="2027-03-01T09:00:00Z"):
        self.now = parse_instant(start)

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += round(seconds * 1000)


class Data(dict):
    """JSON whose keys are also attributes."""

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(name)
        return self[name]


def parse(text):
    return json.loads(text, object_hook=Data)


def until(condition, what="the condition", seconds=60):
    """Wait for something that another thread or process is about to do."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return outcome


class Caller:
    """Any operation, over REST, as a method. Errors are raised as `BatonError`."""

    def __init__(self, connection, **scope):
        self.connection, self.scope = connection, scope

    def __getattr__(self, operation):
        if operation.startswith("_"):
            raise AttributeError(operation)
        return partial(self.call, operation)

    def call(self, operation, /, **arguments):
        return parse(self.connection.post(operation, self.scope | arguments, exact=False))

    def boot(self, agent, project="shop", **arguments):
        """A caller in the new session, with `session`, `handle` and `briefing`."""
        booted = self.call("boot", agent=agent, project=project, **arguments)
        session = Caller(self.connection, session=booted.session)
        session.session, session.handle = booted.session, booted.handle
        session.briefing = booted.briefing
        return session


class RunningHub:
    """`api` calls as the owner; `boot`, `user`, `cli`, `http` and `mcp` are the other ways in."""

    def __init__(self, home, database_url="", **settings):
        self.home, self.database_url = Path(home), database_url
        self.token, self.port = OWNER_TOKEN, 0
        self.variables = {
            "BATON_HOME": str(home),
            "BATON_TOKEN": OWNER_TOKEN,
            "BATON_DATABASE_URL": database_url,
            "BATON_EMBEDDINGS": "off",
            **settings,
        }
        self.settings = Settings(clean_environment(**self.variables))
        self._connections = []

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self):
        """The environment in which commands and hooks reach this hub."""
        return clean_environment(**PATIENT_HOOKS | self.variables, BATON_URL=self.url)

    def caller(self, token=None):
        self._connections.append(Connection(self.url, token or self.token))
        return Caller(self._connections[-1])

    def boot(self, agent, project="shop", **arguments):
        return self.api.boot(agent, project, **arguments)

    def user(self, name, **arguments):
        """A caller with a new token, which it also has as `token` and `token_id`.

        The token reaches every project, unless some are named.
        """
        if not arguments.keys() & {"project", "projects"}:
            arguments["all_projects"] = True
        created = self.api.create_token(user=name, **arguments)
        caller = self.caller(created.token)
        caller.token, caller.token_id = created.token, created.id
        return caller

    def cli(self, *arguments, env=None, cwd=None, in_process=True, **options):
        variables = self.env | {"BATON_PROJECT": "shop"} | (env or {})
        may_start_a_hub = not variables["BATON_URL"]
        options["in_process"] = in_process and not may_start_a_hub
        return run_baton(*arguments, env=variables, cwd=cwd or self.home.parent, **options)

    def http(self, token=None, **options):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return httpx2.Client(base_url=self.url, headers=headers, timeout=60, **options)

    @asynccontextmanager
    async def mcp(self, token=None, path="/mcp", **options):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        async with httpx2.AsyncClient(headers=headers, timeout=60) as http:
            transport = streamable_http_client(self.url + path, http_client=http)
            async with mcp.Client(transport, **options) as client:
                yield client

    @contextmanager
    def database(self):
        """A connection behind the hub's back, to inspect or damage what it stored."""
        if self.database_url:
            import psycopg

            connection = psycopg.connect(self.database_url, autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "baton.db", isolation_level=None, timeout=30)
        with closing(connection):
            yield connection

    def sql(self, statement):
        with self.database() as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def restart(self):
        self.stop()
        self.start()

    def __enter__(self):
        self.start()
        self.api = self.caller()
        return self

    def __exit__(self, *_):
        self.stop()
        for connection in self._connections:
            connection.close()


class _PromptServer(HubServer):
    """Stops at once if it is idle. Uvicorn's polling would add 0.2 seconds to every test."""

    async def startup(self, sockets=None):
        self.loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        await super().startup(sockets)

    async def main_loop(self):
        await self.on_tick(0)
        await self._stop.wait()

    def stop(self):
        self.loop.call_soon_threadsafe(self._stop.set)

    async def shutdown(self, sockets=None):
        if self.server_state.tasks:
            await super().shutdown(sockets)
            return
        self.hub.stop()
        for server in self.servers:
            server.close()
        while self.server_state.connections:
            for connection in list(self.server_state.connections):
                connection.shutdown()
            await asyncio.sleep(0.001)
        await self.lifespan.shutdown()


class ThreadHub(RunningHub):
    def __init__(self, home, database_url="", clock=None, **settings):
        super().__init__(home, database_url, **settings)
        self.clock = clock or Clock()

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.engine = app.build_hub(self.settings, self.clock)
        routes = app.adapter_routes(self.engine)
        self._server = _PromptServer(self.engine, routes, listener, None, None)
        failures = []

        def run():
            try:
                with listener, own_home(self.settings):
                    asyncio.run(self._server.run_hub())
            except BaseException as error:
                failures.append(error)

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        until(lambda: self._server.started or failures, "the hub to start")
        if failures:
            raise failures[0]

    def stop(self):
        if self._thread.is_alive():
            self._server.stop()
        self._thread.join()

    def expire_due(self, project):
        """Do now what the hub's heartbeat would do at some point in the next second."""
        write = self.engine.write(project, lambda tx: None)
        asyncio.run_coroutine_threadsafe(write, self._server.loop).result()


class ProcessHub(RunningHub):
    """`baton serve`, on the real clock. Its output is in `log`."""

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home.with_name(f"{self.home.name}.log")
        with self.log.open("ab") as log:
            command = [BATON, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.settings.environ, stdout=log, stderr=log, cwd=self.home
            )

        def address():
            assert self.process.poll() is None, self.log.read_text()
            found = control.read_address(self.settings)
            return found and found.pid == self.process.pid and control.running(self.settings)

        self.port = int(until(address, "the hub to start").url.rpartition(":")[2])

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        self.process.kill()
        self.process.wait()
