"""`baton stdio`, driven by the SDK's own client."""

import json
import socket

import anyio
import mcp
import pytest
from mcp.client.stdio import StdioServerParameters, stdio_client

from hub.client.local import control
from tests.hooks.repositories import enrol
from tests.setup.machine import PROJECT, write
from tests.support.hubs import BATON
from tests.support.tiers import slow

pytestmark = pytest.mark.anyio

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}}
HELLO["clientInfo"] = {"name": "test", "version": "1"}


def bridge(machine, *options, env=None, cwd=None, **settings):
    server = StdioServerParameters(
        command=BATON,
        args=["stdio", *options],
        env=machine.env | (env or {}),
        cwd=cwd or machine.repository,
    )
    return mcp.Client(stdio_client(server), **settings)


def at(hub, token=None):
    return {"BATON_URL": hub.url, "BATON_TOKEN": token or hub.token}


def converse(machine, *lines, options=(), env=None):
    """Write everything after the handshake at once, close the pipe, and return answers by id."""
    hello = {"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": HELLO}
    text = "".join(f"{line}\n" for line in (json.dumps(hello), *lines))
    output = machine.baton("stdio", *options, input=text, env=env).stdout
    return {answer["id"]: answer for answer in map(json.loads, output.splitlines())}


async def say(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


@pytest.mark.parametrize("mode", [slow("legacy"), "auto"])
async def test_the_bridge_offers_what_the_hub_offers(machine, lite_hub, mode):
    rose = lite_hub.boot("rose")

    async with (
        lite_hub.mcp(mode=mode) as direct,
        bridge(machine, env=at(lite_hub), mode=mode) as client,
    ):
        assert client.protocol_version == direct.protocol_version
        assert client.instructions == direct.instructions
        assert (await client.list_tools()).tools == (await direct.list_tools()).tools
        await say(client, "handoff", session=rose.session, summary="done ✅ → 東京")
        with pytest.raises(mcp.MCPError, match="No such tool"):
            await client.call_tool("東京")

    assert "done ✅ → 東京" in lite_hub.boot("jack").briefing


@pytest.mark.slow
async def test_the_local_hub_is_started_and_started_again(machine):
    async with bridge(machine) as client:
        rose = machine.api().boot("rose")
        first = control.running(machine.settings)
        machine.baton("stop")

        await say(client, "claim", session=rose.session, paths=["cart.py"])

    assert control.running(machine.settings).pid != first.pid
    assert not machine.api().check(project="shop", paths=["cart.py"]).free


@pytest.mark.slow
async def test_a_teams_hub_that_is_down_is_named_and_never_replaced(machine, lite_hub):
    rose = lite_hub.boot("rose")
    write(
        machine.baton_home / "login.json",
        json.dumps({"url": lite_hub.url, "token": lite_hub.token}),
    )
    async with bridge(machine) as client:
        lite_hub.stop()
        try:
            with pytest.raises(mcp.MCPError, match=f"Cannot reach the hub at {lite_hub.url}"):
                await say(client, "claim", session=rose.session, paths=["cart.py"])
        finally:
            lite_hub.start()
        await say(client, "claim", session=rose.session, paths=["cart.py"])

    assert control.read_address(machine.settings) is None


@pytest.mark.slow
async def test_a_waiting_claim_holds_up_no_other_call(machine, lite_hub):
    rose, jack = lite_hub.boot("rose"), lite_hub.boot("jack")
    rose.claim(paths=["cart.py"])

    async with bridge(machine, env=at(lite_hub)) as client, anyio.create_task_group() as tasks:
        waiting = {"session": jack.session, "paths": ["cart.py"], "wait": 50}
        tasks.start_soon(client.call_tool, "claim", waiting)
        await anyio.wait_all_tasks_blocked()
        await say(client, "release", session=rose.session, paths=["**"])

    assert [holder.handle for holder in rose.check(paths=["cart.py"]).holders] == [jack.handle]


@pytest.mark.slow
async def test_a_new_session_learns_its_checkout_and_machine(machine, lite_hub):
    async with bridge(machine, env=at(lite_hub)) as client:
        await say(client, "boot", project=PROJECT, agent="rose")
    async with bridge(machine, env=at(lite_hub), cwd=machine.home) as client:
        await say(client, "boot", project=PROJECT, agent="jack")

    sessions = lite_hub.sql("SELECT agent, machine, checkout, branch FROM sessions")
    assert {(agent, names.split(",")[0], *place) for agent, names, *place in sessions} == {
        ("rose", socket.gethostname(), str(machine.repository), "main"),
        ("jack", socket.gethostname(), "", ""),
    }


async def test_a_repository_that_is_not_enrolled_gets_no_tools_and_starts_no_hub(machine):
    async with bridge(machine, "--if-enrolled") as client:
        assert client.server_capabilities.tools is None
        assert not client.instructions

    assert control.read_address(machine.settings) is None


@pytest.mark.slow
async def test_session_is_optional_only_for_a_client_whose_hook_adds_it(machine, lite_hub):
    async def required_by_claim(*options):
        async with bridge(machine, *options, env=at(lite_hub)) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        return set(tools["claim"].input_schema["required"])

    assert await required_by_claim() == {"session", "paths"}
    assert await required_by_claim("--session-from-hook") == {"paths"}


@pytest.mark.slow
async def test_soul_selects_the_other_endpoint(machine, lite_hub):
    async with (
        lite_hub.mcp(path="/soul/mcp") as direct,
        bridge(machine, "--soul", env=at(lite_hub)) as client,
    ):
        assert (await client.list_tools()).tools == (await direct.list_tools()).tools


def test_a_script_gets_its_answers_and_bad_lines_do_not_stop_the_bridge(machine, lite_hub):
    ping = json.dumps({"jsonrpc": "2.0", "id": 7, "method": "ping"})

    answers = converse(machine, "not json", "[]", "", ping, env=at(lite_hub))

    assert answers["hello"]["result"]["protocolVersion"] == "2025-06-18"
    assert answers[7]["result"] == {}


@pytest.mark.slow
def test_a_refused_token_is_explained_and_not_repeated(machine, lite_hub):
    [answer] = converse(machine, env=at(lite_hub, "not-the-token")).values()

    assert "token" in answer["error"]["message"]
    assert "not-the-token" not in answer["error"]["message"]


@pytest.mark.slow
def test_a_request_past_the_limit_is_refused_by_name(machine, lite_hub):
    params = {"name": "handoff", "arguments": {"summary": "x" * 2**21}}
    call = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})

    assert "1 MiB" in converse(machine, call, env=at(lite_hub))[1]["error"]["message"]


@pytest.mark.slow
async def test_a_boot_in_an_enrolled_repository_joins_its_project(machine, lite_hub):
    async with bridge(machine, env=at(lite_hub)) as client:
        assert "project a-guess." in await say(client, "boot", project="a-guess", agent="rose")
        enrol(machine.repository, PROJECT)
        assert f"project {PROJECT}." in await say(client, "boot", project="shop", agent="rose")
