"""Three scripted agents, real MCP, and a hub that is killed half way."""

import os
import re
import signal
import textwrap
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from tempfile import TemporaryDirectory
from typing import Any

import click
import httpx2
import mcp
import msgspec
from mcp.client.streamable_http import streamable_http_client
from mcp_types import TextContent

from hub.base.settings import Settings
from hub.client.connection import Connection
from hub.client.local import control
from hub.client.target import find_target
from hub.errors import BatonError


class Agent:
    def __init__(self, client: mcp.Client, name: str) -> None:
        self._client, self._name = client, name
        self._session: dict[str, str] = {}

    async def boot(self, task: str) -> None:
        answer = await self.call("boot", project="shop", agent=self._name, task=task)
        self._session = {"session": re.findall(r"session=(\S+)", answer)[0]}

    async def call(self, tool: str, **arguments: Any) -> str:
        click.secho(f"  {self._name} > {tool} {msgspec.json.encode(arguments).decode()}", fg="cyan")
        result = await self._client.call_tool(tool, self._session | arguments)
        answer = "".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            raise BatonError(answer)
        click.echo(textwrap.indent(answer, "    "))
        return answer


@asynccontextmanager
async def _connect(settings: Settings) -> AsyncIterator[mcp.Client]:
    target = find_target(settings)
    async with (
        httpx2.AsyncClient(headers=target.headers(), timeout=60, trust_env=False) as http,
        mcp.Client(streamable_http_client(f"{target.url}/mcp", http_client=http)) as client,
    ):
        yield client


def _scene(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


async def play() -> None:
    with TemporaryDirectory(prefix="baton-demo-", ignore_cleanup_errors=True) as home:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BATON_")}
        own = {"BATON_HOME": home, "BATON_PORT": "0", "BATON_EMBEDDINGS": "off"}
        settings = Settings(inherited | own)
        try:
            await _before_the_crash(settings)
            _scene("4. The hub is killed without warning, and started again.")
            control.stop(settings, getattr(signal, "SIGKILL", signal.SIGTERM))
            await _after_the_crash(settings)
        finally:
            control.stop(settings)
    _scene("That hub is gone now. To connect your own agents, run `baton setup` in a repository.")


async def _before_the_crash(settings: Settings) -> None:
    async with _connect(settings) as client:
        rose, kai = Agent(client, "rose"), Agent(client, "kai")
        _scene("1. rose boots, and claims the file that she is about to edit.")
        await rose.boot("Add token refresh")
        await rose.call("claim", paths=["src/auth.py"], reason="token refresh")

        _scene("2. kai wants the same file, spelled another way, and is refused.")
        await kai.boot("Tidy the logging")
        await kai.call("claim", paths=["./src/*.py"], reason="replace print with logging")

        _scene("3. rose hands off, which frees her lease.")
        await rose.call(
            "handoff",
            summary="Token refresh works for web clients; mobile clients are untested.",
            todos=["Test refresh on mobile clients", "Rotate the signing key"],
            decisions=["Refresh tokens last 14 days, to match the session cookie"],
            files=["src/auth.py", "tests/test_auth.py"],
        )


async def _after_the_crash(settings: Settings) -> None:
    async with _connect(settings) as client:
        _scene("5. antigravity boots in a new chat, is told all of it, and carries on.")
        antigravity = Agent(client, "antigravity")
        await antigravity.boot("Finish token refresh")
        await antigravity.call("todo", action="take")
        await antigravity.call("claim", paths=["src/auth.py"], reason="mobile refresh")

        _scene("6. Every step is in the ledger.")
        await antigravity.call("ledger")
    with closing(Connection(settings=settings)) as connection:
        if not msgspec.json.decode(connection.post("verify", {"project": "shop"}))["ok"]:
            raise BatonError("The demo's ledger does not verify.")
    click.echo("  Its hashes verify, and replaying it gives the same tables.")
