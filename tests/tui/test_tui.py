"""`baton tui`, driven by Textual's pilot against a real hub."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from hub.cli.tui import app, pane, work
from hub.client.aio import AsyncClient

pytestmark = pytest.mark.anyio


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.press = pilot, pilot.press

    @property
    def text(self):
        screen = self.pilot.app.screen
        return "\n".join(strip.text for strip in screen._compositor.render_strips())

    async def shows(self, *texts, without=None):
        for _ in range(1500):
            seen = self.text
            if all(text in seen for text in texts) and not (without and without in seen):
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"expected {texts} without {without!r} in:\n{seen}")


@pytest.fixture
def tui(lite_hub, monkeypatch):
    monkeypatch.setattr(app, "LOOK_AGAIN_SECONDS", 0.1)

    @asynccontextmanager
    async def run(token=lite_hub.token):
        program = app.Baton(AsyncClient(lite_hub.url, token), "shop")
        async with program.run_test(size=(160, 40), notifications=True) as pilot:
            yield Terminal(pilot)

    return run


async def test_leases_and_their_conflicts_are_live(lite_hub, tui):
    async with tui() as terminal:
        await terminal.shows("Nobody holds a lease")
        rose = lite_hub.boot("rose")
        rose.claim(paths=["src/auth.py"], reason="Renaming")
        await terminal.shows("src/auth.py", "Renaming", "15 min")
        lite_hub.boot("jack").claim(paths=["src/auth.py"], reason="A hotfix")
        lite_hub.clock.advance(300)
        await terminal.shows("owner/jack-1 wants it (open): A hotfix", "1 conflict", "10 min")
        rose.release(paths=["**"])
        await terminal.shows("Nobody holds a lease", without="src/auth.py")


async def test_sessions_and_handoffs_are_browsed_page_after_page(lite_hub, tui, monkeypatch):
    for module in (pane, work):
        monkeypatch.setattr(module, "PAGE", 3)
    for number in range(5):
        agent = lite_hub.boot("rose", task=f"Task {number}")
        agent.handoff(
            title=f"Title {number}",
            summary=f"Summary {number}",
            todos=["Docs"],
            decisions=["Use cents"],
        )
    async with tui() as terminal:
        await terminal.press("2")
        await terminal.shows("Task 2", 'handed off: "Title 4"', without="Task 1")
        await terminal.press("down", "down")
        await terminal.shows("Task 0", 'handed off: "Title 2"')
        await terminal.press("3")
        await terminal.shows(
            "Summary 4", "Decided: Use cents", "Left: Docs (open)", without="Title 1"
        )
        await terminal.press("down", "down")
        await terminal.shows("Title 0", "Summary 2")


async def test_a_memory_is_searched_read_forgotten_and_restored(lite_hub, tui):
    rose = lite_hub.boot("rose")
    rose.remember(text="Queues use RabbitMQ", key="queue")
    rose.remember(text="Queues use Kafka", key="queue")
    rose.remember(text="Deploys freeze on Friday")
    async with tui() as terminal:
        await terminal.press("slash", *"queues", "enter")
        await terminal.shows("Queues use Kafka", "Queues use RabbitMQ", without="Deploys")
        await terminal.press("f")
        await terminal.shows("Nothing found", "Press u to undo")
        assert [hit.text for hit in rose.recall().results] == ["Deploys freeze on Friday"]
        await terminal.press("u")
        await terminal.shows("is back", without="Nothing found")
        assert len(rose.recall().results) == 2


async def test_a_new_memory_does_not_slide_under_the_cursor(lite_hub, tui):
    rose = lite_hub.boot("rose")
    rose.remember(text="The wrong one")
    async with tui() as terminal:
        await terminal.press("4")
        await terminal.shows("The wrong one")
        rose.remember(text="The right one")
        await terminal.shows("The right one")
        await terminal.press("f")
        await terminal.shows("Press u to undo")
    assert [hit.text for hit in rose.recall().results] == ["The right one"]


async def test_a_reader_is_told_why_it_cannot_forget(lite_hub, tui):
    lite_hub.boot("rose").remember(text="Queues use Kafka")
    async with tui(lite_hub.user("ana", role="read").token) as terminal:
        await terminal.press("4")
        await terminal.shows("Queues use Kafka")
        await terminal.press("f")
        await terminal.shows("needs the write role", "Queues use Kafka")


async def test_markup_and_escape_codes_stay_text(lite_hub, tui):
    said, shown = "[b]x[/b] [/no] \x1b[2J", "[b]x[/b] [/no] \\u001b[2J"
    rose = lite_hub.boot("rose", task=said, branch="[/no]")
    rose.handoff(title=said, summary=said)
    rose.remember(text=said, title=said)
    rose.claim(paths=["[b]/[id].py"], reason=said)
    async with tui() as terminal:
        await terminal.shows("[b]/[id].py")
        for key, heading in {"2": "booted", "3": "UTC", "4": "(note", "1": "a claim"}.items():
            await terminal.press(key)
            await terminal.shows(shown, heading)
            assert "\x1b" not in terminal.text
        await terminal.press("4", "f")
        await terminal.shows(f'Forgot "{shown}"')


async def test_it_says_when_the_hub_is_away_and_catches_up(lite_hub, tui, monkeypatch):
    monkeypatch.setattr("hub.client.route.RETRY_DELAYS", ())
    async with tui() as terminal:
        await terminal.shows("0 leases")
        lite_hub.stop()
        await terminal.shows("Cannot reach the hub")
        lite_hub.start()
        lite_hub.boot("rose").claim(paths=["a.py"])
        await terminal.shows("a.py", without="Cannot reach")


def test_without_a_terminal_it_says_so(lite_hub):
    assert "needs a terminal" in lite_hub.cli("tui", status=2).stderr
