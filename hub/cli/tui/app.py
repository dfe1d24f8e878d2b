"""The terminal application: four tabs over one project."""

import asyncio
from typing import Any

from rich.text import Text
from textual import on, work
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.widgets import Footer, Static, TabbedContent

from hub.base.quoting import plural
from hub.chats.status import Status, status
from hub.cli.tui.memories import Memories
from hub.cli.tui.pane import Pane, plain
from hub.cli.tui.work import Handoffs, Leases, Sessions
from hub.client.aio import AsyncClient
from hub.engine.request import MAX_ITEMS
from hub.errors import BatonError

# Leases renew and run down without an entry, so the live feed alone would not keep them right.
LOOK_AGAIN_SECONDS = 1.0


class Baton(App[None]):
    TITLE = "Baton"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("1", "show('leases')", "Tabs", key_display="1-4"),
        Binding("2", "show('sessions')", show=False),
        Binding("3", "show('handoffs')", show=False),
        Binding("4", "show('memories')", show=False),
        Binding("slash", "search", "Search"),
        Binding("escape", "to_list", show=False),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, client: AsyncClient, project: str) -> None:
        super().__init__()
        self.client, self.project = client, project
        self.summary = Static(id="summary", markup=False)
        self.tabs = TabbedContent()
        self.memories = Memories("Memories", client, project)
        self.panes: list[Pane[Any]] = [
            Leases("Leases", client, project),
            Sessions("Sessions", client, project),
            Handoffs("Handoffs", client, project),
            self.memories,
        ]

    def compose(self) -> ComposeResult:
        yield self.summary
        with self.tabs:
            yield from self.panes
        yield Footer()

    @property
    def pane(self) -> Pane[Any]:
        return next((pane for pane in self.panes if pane.id == self.tabs.active), self.panes[0])

    def on_mount(self) -> None:
        self._poll()

    async def on_unmount(self) -> None:
        await self.client.close()

    @work
    async def _poll(self) -> None:
        while True:
            try:
                now = await self.client.call(status, project=self.project, limit=MAX_ITEMS)
            except BatonError as error:
                self.summary.update(plain(f"{error.message} Trying again…", "bold red"))
            else:
                self.summary.update(_summary(now))
                for pane in self.panes:
                    pane.status = now
                self.pane.reload_if_idle()
            await asyncio.sleep(LOOK_AGAIN_SECONDS)

    @on(TabbedContent.TabActivated)
    def _on_tab_change(self) -> None:
        self.pane.reload()
        if not self.pane.has_focus_within:
            self.action_to_list()

    def action_show(self, name: str) -> None:
        self.tabs.active = name
        self.action_to_list()

    def action_search(self) -> None:
        self.tabs.active = "memories"
        self.set_focus(self.memories.search)

    def action_to_list(self) -> None:
        self.set_focus(self.pane.table)


def _summary(now: Status) -> Text:
    cut = f" (listing {len(now.leases):,})" if len(now.leases) < now.lease_count else ""
    counts = [
        f"{len(now.sessions):,} at work",
        plural(now.lease_count, "lease") + cut,
        plural(now.open_todos, "todo"),
    ]
    conflicts = f"  {plural(len(now.conflicts), 'conflict')}" if now.conflicts else ""
    name = plain(now.project, "bold")
    return Text.assemble(name, (f"  {' · '.join(counts)}", "dim"), (conflicts, "bold red"))
