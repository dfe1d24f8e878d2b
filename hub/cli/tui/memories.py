"""The tab that searches, reads and forgets memories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Input

from hub.base.quoting import printable, quote
from hub.brain.operations.editing import forget_memory, unforget
from hub.brain.operations.recall import recall
from hub.brain.results import Recollection
from hub.chats.status import Status
from hub.cli.tui.pane import PAGE, Pane, age, page, plain
from hub.client.aio import AsyncClient
from hub.errors import BatonError


class Memories(Pane[Recollection]):
    COLUMNS = {"When": 12, "Kind": 12, "By": 26, "Memory": 100}
    EMPTY = "Nothing found. Agents save what they learn, and so can you: baton remember TEXT"
    BINDINGS = [("f", "forget", "Forget"), ("u", "undo", "Undo")]

    def __init__(self, title: str, client: AsyncClient, project: str) -> None:
        super().__init__(title, client, project)
        self.search = Input(placeholder="Press / to search in your own words", compact=True)
        self._forgotten: list[str] = []
        self._offset = 0

    def compose(self) -> ComposeResult:
        yield self.search
        yield from super().compose()

    async def fetch(self, status: Status, last: Recollection | None) -> dict[str, Recollection]:
        self._offset = self._offset + PAGE if last else 0
        found = await self.client.call(
            recall, project=self.project, query=self.search.value, offset=self._offset, limit=PAGE
        )
        return {hit.id: hit for hit in found.results}

    def cells(self, row: Recollection, now: str) -> Sequence[str]:
        return age(row.at, now), row.kind, row.author, row.title or row.text

    async def describe(self, row: Recollection) -> Text:
        whole = await self.client.call(recall, project=self.project, id=row.id)
        [found] = whole.results
        history = (
            Text("\n").join([plain(earlier.heading(), "dim"), plain(earlier.text)])
            for earlier in whole.history
        )
        details = plain("\n".join(found.details()), "dim")
        title = found.title or found.kind.capitalize()
        return page(title, found.heading(), found.text, details, *history)

    @on(Input.Changed)
    def _on_search_change(self) -> None:
        self.start_over()

    @on(Input.Submitted)
    def _to_results(self) -> None:
        self.table.focus()

    @work
    async def action_forget(self) -> None:
        if memory := self.chosen:
            with self._changing():
                await self.client.call(forget_memory, project=self.project, id=memory.id)
                self._forgotten.append(memory.id)
                said = quote(memory.title or memory.text, 60)
                self.notify(f"Forgot {said}. Press u to undo.", markup=False)

    @work
    async def action_undo(self) -> None:
        if not self._forgotten:
            self.notify("There is nothing to undo.")
            return
        with self._changing():
            back = await self.client.call(unforget, project=self.project, id=self._forgotten.pop())
            self.notify(back.for_model(), markup=False)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            yield
        except BatonError as error:
            self.notify(printable(error.message), severity="error", markup=False)
        self.reload()
