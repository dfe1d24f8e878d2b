"""What a busy machine does to `baton tui`: keys arrive together, and paints come early."""

import pytest

from hub.cli.tui import app
from hub.client import AsyncClient

pytestmark = pytest.mark.anyio


@pytest.fixture
def program(lite_hub):
    lite_hub.boot("rose", task="A task with a long name")
    return app.Baton(AsyncClient(lite_hub.url, lite_hub.token), "shop")


@pytest.mark.parametrize("keys", ["2", "23", "4232"])
async def test_tabs_that_are_chosen_at_once_settle_on_the_last(program, keys):
    async with program.run_test() as pilot:
        turns = []
        program.watch(program.tabs, "active", lambda name: turns.append(name), init=False)
        for key in keys:
            await program.run_action(f"show('{program.panes[int(key) - 1].id}')")
        for _ in range(10):
            await pilot.pause()
        assert turns == [program.panes[int(key) - 1].id for key in keys]
        assert program.focused is program.pane.table


async def test_rows_that_are_painted_as_soon_as_they_are_added_are_whole(program):
    async with program.run_test(size=(160, 40)) as pilot:
        await pilot.press("2")
        pane = program.pane
        while not pane.rows:
            await pilot.pause()
        rows = pane.rows
        pane._draw({}, pane.status.now)
        pane._draw(rows, pane.status.now)
        pane.table.render_line(1)
        await pilot.pause()
        assert "A task with a long name" in pane.table.render_line(1).text
