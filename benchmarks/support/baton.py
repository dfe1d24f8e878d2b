"""One Baton client's steps."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from benchmarks.support.load import Http, Step, expect, fresh_path
from hub.client.wire import open_connection
from tests.support.hubs import Caller, RunningHub


async def connect(hub: RunningHub, project: str = "bench") -> tuple[Http, str]:
    """A connection, and a new session."""
    http = await Http.open(hub.port, hub.token)
    return http, (await http.post("/api/boot", {"project": project, "agent": "bench"}))["session"]


async def rest_client(hub: RunningHub, project: str = "bench") -> Step:
    http, session = await connect(hub, project)

    async def step() -> None:
        lease = {"session": session, "paths": [fresh_path()]}
        reply = await http.post("/api/claim", lease)
        expect(reply["granted"], reply)
        reply = await http.post("/api/release", lease)
        expect(reply["released"], reply)

    return step


async def mcp_client(hub: RunningHub, version: str) -> Step:
    http, session = await connect(hub)

    async def step() -> None:
        lease = {"session": session, "paths": [fresh_path()]}
        for tool, success in (("claim", "Granted"), ("release", "Released")):
            text = await http.tool(tool, lease, version)
            expect(text.startswith(success), text)

    return step


def checker(http: Http, session: str, version: str) -> Step:
    async def step() -> None:
        text = await http.tool("check", {"session": session, "paths": [fresh_path()]}, version)
        expect(text.startswith("Free"), text)

    return step


def hold_leases(hub: RunningHub, project: str, count: int) -> None:
    """Have sessions hold `count` leases beside `fresh_path`'s, a tenth of them patterns."""
    patterns = (
        "src/package_{0}/generated_{1}_*.py",
        "src/package_{0}/part_{1}/**/*.{{py,ts}}",
        "{{src,lib}}/plugin_{1}/*.py",
        "assets/**/sprite_{1}_??.png",
        "*/fixture_{1}.json",
    )
    paths = [
        (patterns[n // 10 % 5] if n % 10 == 0 else "src/package_{0}/held_{1}.py").format(n % 50, n)
        for n in range(count)
    ]
    for first in range(0, count, 100):
        reply = hub.boot("holder", project).claim(paths=paths[first : first + 100], ttl=14_400)
        expect(reply.granted, reply)


@contextmanager
def waiting(hub: RunningHub, session: Caller, paths: list[str]) -> Iterator[None]:
    """Keep a session's claim waiting for the length of the block."""
    with closing(open_connection(hub.url)) as connection:
        body = msgspec.json.encode({"session": session.session, "paths": paths, "wait": 50})
        connection.request("POST", "/api/claim", body, {"Authorization": f"Bearer {hub.token}"})
        time.sleep(1)
        yield
