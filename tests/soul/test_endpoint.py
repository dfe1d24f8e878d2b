import asyncio
import re
from contextlib import asynccontextmanager

import mcp
import pytest
from mcp.client.stdio import StdioServerParameters, stdio_client

from tests.importers.sources import SOUL, everything, run_import
from tests.support.hubs import BATON

pytestmark = pytest.mark.anyio

# Soul 9's tools and their arguments. A star marks those that are required.
TOOLS = {
    "n2_boot": "agent* project",
    "n2_work_start": "agent* project* task*",
    "n2_work_claim": "project* agent* filePath* intent*",
    "n2_work_log": "project* filesCreated filesModified filesDeleted decisions",
    "n2_work_end": "agent* project* title* summary* todo decisions entities insights",
    "n2_context_search": "query* sources maxResults semantic",
    "n2_brain_read": "filename*",
    "n2_brain_write": "filename* content*",
    "n2_entity_upsert": "entities*",
    "n2_entity_search": "query type",
    "n2_core_read": "agent*",
    "n2_core_write": "agent* key* value*",
    "n2_kv_save": "agent* project* summary* decisions todo filesCreated filesModified",
    "n2_kv_load": "project* budget level",
    "n2_kv_search": "query* project* maxResults",
}


class Soul:
    """Calls tools as a Soul prompt does. The project is shop and the agent ada, unless named."""

    def __init__(self, client):
        self.client = client

    def __getattr__(self, tool):
        async def call(is_error=False, **arguments):
            usual = {"project": "shop", "agent": "ada", "intent": "Editing", "title": "Work"}
            taken = TOOLS.get(f"n2_{tool}", "").replace("*", "").split()
            sent = {name: value for name, value in usual.items() if name in taken} | arguments
            result = await self.client.call_tool(f"n2_{tool}", sent)
            assert result.is_error == is_error, result.content[0].text
            return result.content[0].text

        return call


@asynccontextmanager
async def connect(hub, token=None):
    async with hub.mcp(token, "/soul/mcp") as client:
        yield Soul(client)


def todos(hub):
    return [todo.text for todo in hub.api.todo(project="shop", action="list").todos]


def handoffs(hub):
    return hub.api.handoffs(project="shop").handoffs


async def test_it_has_souls_names_and_arguments_behind_the_token(lite_hub):
    async with connect(lite_hub) as soul:
        offered = {tool.name: tool.input_schema for tool in (await soul.client.list_tools()).tools}
    spelled = {
        tool: {name + "*" * (name in schema.get("required", ())) for name in schema["properties"]}
        for tool, schema in offered.items()
    }
    assert spelled == {tool: set(arguments.split()) for tool, arguments in TOOLS.items()}
    assert offered["n2_work_log"]["properties"]["filesCreated"]["items"]["required"] == [
        "path",
        "desc",
    ]
    with lite_hub.http("a-wrong-token") as stranger, lite_hub.http() as owner:
        assert stranger.post("/soul/mcp", json={}).status_code == 401
        assert "n2_" not in owner.get("/openapi.json").text


async def test_soul_and_native_agents_see_each_others_work(hub):
    rose = hub.boot("rose")
    rose.handoff(summary="The cart is ready", todos=["Add tax"], decisions=["Prices are cents"])
    rose.claim(paths=["src/cart/"], reason="Coupons")
    async with connect(hub) as soul:
        briefing = await soul.boot()
        assert all(word in briefing for word in ("cart is ready", "Add tax", "cents", "src/cart/"))
        assert "session=" not in briefing
        await soul.work_start(task="Invoices")
        refused = await soul.work_claim(filePath="./SRC/cart/total.py")
        assert re.match(r"COLLISION: .*rose.*Coupons", refused)
        assert (await soul.work_claim(filePath="src/invoice.py")).startswith("Claimed:")
        assert rose.claim(paths=["src/invoice.py"]).conflicts[0].agent == "ada"
        await soul.work_log(
            filesCreated=[{"path": "src/invoice.py", "desc": "PDF invoices"}],
            filesDeleted=[{"path": "old\\print.py", "desc": "Unused"}],
            decisions=["Invoices are PDFs"],
        )
        hub.restart()
        news = (await soul.work_start(task="Invoices")).partition("News:")[2]
        assert "rose-1 needs src/invoice.py" in news
        assert "resolve" not in news
        await soul.work_end(
            summary="Invoices work",
            todo=["Add tax", "Mail invoices"],
            decisions=["Invoices are PDFs", "Number them by year"],
            insights=["The font lacks €"],
            entities=[{"type": "service", "name": "Printer", "attributes": {"dpi": 300}}],
        )
    last = handoffs(hub)[0]
    assert (last.agent, last.title, last.summary) == ("ada", "Work", "Invoices work")
    assert last.files == ["src/invoice.py", "old/print.py"]
    assert todos(hub) == ["Add tax", "Mail invoices"]
    assert rose.claim(paths=["src/invoice.py"]).granted
    found = [(one.kind, one.text) for one in everything(hub.api, "shop", agent="ada")]
    assert sorted(text for kind, text in found if kind == "decision") == [
        "Invoices are PDFs",
        "Number them by year",
    ]
    assert ("discovery", "The font lacks €") in found
    assert rose.recall(query="Printer").results[0].text == '{"dpi": 300}'
    assert hub.api.verify().ok


async def test_work_end_needs_no_earlier_call_and_is_safe_to_retry(hub):
    report = {"summary": "Done", "todo": ["Deploy"], "insights": ["It is slow"], "decisions": None}
    async with connect(hub) as soul:
        await soul.work_log(filesModified='[{"path": "a.py", "desc": "Faster"}]')
        assert await soul.work_end(**report) == await soul.work_end(**report)
    assert [one.files for one in handoffs(hub)] == [["a.py"]]
    assert todos(hub) == ["Deploy"]
    assert len(everything(hub.api, "shop", kind="discovery")) == 1


async def test_a_bad_work_end_changes_nothing(lite_hub):
    async with connect(lite_hub) as soul:
        await soul.work_claim(filePath="a.py")
        error = await soul.work_end(True, summary="Done", insights=["A"], todo=["done: t-nothing"])
        assert "t-nothing" in error
        assert "`summary` is required" in await soul.work_end(True)
    assert everything(lite_hub.api, "shop") == []
    assert not lite_hub.api.check(project="shop", paths=["a.py"]).free


async def test_todos_stay_until_they_are_marked_done(lite_hub):
    async with connect(lite_hub) as soul:
        first = await soul.work_end(summary="One", todo=["Test", "Ship", "Done button is grey"])
        assert "3 todos" in await soul.work_end(agent="bo", summary="Two", todo=["ship."])
        assert todos(lite_hub) == ["Test", "Ship", "Done button is grey"]
        test_id = re.search(r"t-\w+", first)[0]
        await soul.work_end(summary="Three", todo=[f"done: {test_id}", "[x] Ship"])
    assert todos(lite_hub) == ["Done button is grey"]


async def test_a_file_has_one_owner_for_as_long_as_a_session_lasts(hub):
    async with connect(hub) as soul:
        agents = [f"agent{number}" for number in range(10)]
        claims = (soul.work_claim(agent=agent, filePath="a.py") for agent in agents)
        answers = [answer.partition(":")[0] for answer in await asyncio.gather(*claims)]
        assert sorted(answers) == ["COLLISION"] * 9 + ["Claimed"]
        hub.clock.advance(3 * 3600)
        assert (await soul.work_claim(filePath="a.py")).startswith("COLLISION")
        hub.clock.advance(3600)
        assert (await soul.work_claim(filePath="a.py")).startswith("Claimed")
    async with connect(hub, hub.user("ana").token) as namesake:
        assert (await namesake.work_claim(filePath="a.py")).startswith("COLLISION")


async def test_a_log_goes_to_the_agent_that_holds_its_files(lite_hub):
    async with connect(lite_hub) as soul:
        for agent in ("ada", "bo"):
            await soul.work_claim(agent=agent, filePath=f"{agent}.py")
            lite_hub.clock.advance(1)
        await soul.work_log(filesModified=["ada.py", "README.md"])
        await soul.work_end(agent="bo", summary="Bo is done")
        await soul.work_end(summary="Ada is done")
        await soul.work_end(summary="Nothing more")
    assert [one.files for one in handoffs(lite_hub)] == [[], ["ada.py", "README.md"], ["bo.py"]]


async def test_a_snapshot_keeps_the_files_and_is_loaded_within_its_budget(lite_hub):
    async with connect(lite_hub) as soul:
        await soul.work_claim(filePath="a.py")
        await soul.kv_save(summary="Halfway through the parser. " * 200, todo=["Finish it"])
        assert not lite_hub.api.check(project="shop", paths=["a.py"]).free
        short, full = await soul.kv_load(budget="300"), await soul.kv_load(level="l3")
        assert all("Halfway" in text and "Finish it" in text for text in (short, full))
        assert len(short) <= 1200 < len(full)
        assert "Halfway" in await soul.kv_search(query="parser", maxResults=1)


async def test_brain_files_entities_and_core_memory(hub):
    async with connect(hub) as soul:
        for content in ("# Old", "# Plan\n\n- ship\n"):
            await soul.brain_write(filename="notes\\plan.md", content=content)
        assert await soul.brain_read(filename="./notes/plan.md") == "# Plan\n\n- ship\n"
        assert "No file is named" in await soul.brain_read(filename="notes/plan")
        assert hub.api.recall(project="shop", id="brain/notes/plan.md").history[0].text == "# Old"
        await soul.brain_write(filename="notes/plan.md", content="")
        assert "none" in await soul.brain_read(filename="notes/plan.md")

        feed = {"type": "service", "name": "Feed", "attributes": {"format": "csv", "poll": 5}}
        await soul.entity_upsert(entities=[feed, {"type": "person", "name": "Zoë"}])
        await soul.entity_upsert(entities=[feed | {"name": "FEED", "attributes": {"poll": 15}}])
        [merged] = (await soul.entity_search(query="CSV")).splitlines()[1:]
        assert re.search("csv.*poll.*15", merged)
        people = await soul.entity_search(type="Person", query="feed")
        assert "Zoë" in people
        assert "csv" not in people

        await soul.core_write(key="style", value="Big commits")
        await soul.core_write(key="style", value="Small commits")
        await soul.core_write(key="password", value="hunter2hunter2")
        await soul.core_write(agent="adam", key="shell", value="zsh")
        assert await soul.core_read() == '- "password: [redacted]"\n- "style: Small commits"'
        assert "Small commits" in await soul.boot(project=None)


async def test_searches_reach_only_what_the_token_does(lite_hub):
    lite_hub.boot("rose").remember(text="Kiwi prices are in cents")
    lite_hub.boot("rose", "vault").handoff(summary="Kiwi keys were rotated")
    async with connect(lite_hub) as soul:
        await soul.brain_write(filename="kiwi.md", content="Kiwi is my favourite")

        async def found(**filters):
            text = await soul.context_search(query="kiwi", **filters)
            return {word for word in ("cents", "rotated", "favourite") if word in text}

        assert await found() == {"cents", "rotated", "favourite"}
        assert await found(sources=["brain"], semantic=True) == {"cents", "favourite"}
        assert await found(sources="ledger") == {"rotated"}
        assert "brain, ledger" in await soul.context_search(True, query="a", sources=["web"])
    async with connect(
        lite_hub, lite_hub.user("ana", role="read", projects=["shop"]).token
    ) as soul:
        assert await found() == {"cents"}
        assert "vault" not in await soul.boot(project=None)
        assert "No file" in await soul.brain_read(filename="kiwi.md")
        assert "does not reach" in await soul.kv_load(True, project="vault")
        assert "write role" in await soul.core_write(True, key="a", value="b")


async def test_imported_data_answers_the_old_prompts(lite_hub):
    run_import(lite_hub, SOUL)
    async with connect(lite_hub) as soul:
        briefing = await soul.boot(agent="미나", project="tidepool")
        said = ("twenty busiest", "Ask Zoë to review", "답변은 한국어로", "Harbour Feed")
        assert all(words in briefing for words in said)
        assert "PowerShell" in await soul.core_read(agent="codex-cli")
        assert "색인: index" in await soul.brain_read(filename="lantern-docs/용어집.md")
        await soul.brain_write(filename="conventions.md", content="Metres")
        run_import(lite_hub, SOUL)
        assert await soul.brain_read(filename="conventions.md") == "Metres"


@pytest.mark.slow
async def test_over_stdio_absolute_paths_work_and_each_checkout_is_an_owner(lite_hub, tmp_path):
    answers = []
    for checkout in (tmp_path / "one", tmp_path / "two"):
        await (await asyncio.create_subprocess_exec("git", "init", "-q", checkout)).wait()
        bridge = StdioServerParameters(
            command=BATON, args=["stdio", "--soul"], env=lite_hub.env, cwd=checkout
        )
        async with mcp.Client(stdio_client(bridge)) as client:
            answers.append(await Soul(client).work_claim(filePath=str(checkout / "src/a.py")))
    assert answers[0].startswith("Claimed: src/a.py")
    assert answers[1].startswith("COLLISION: src/a.py")
