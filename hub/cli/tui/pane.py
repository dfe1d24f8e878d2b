"""A tab: a list above, and below it the whole of the chosen row."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import DataTable, Static, TabPane

from hub.base.quoting import clip, printable
from hub.base.times import ago, parse_instant
from hub.chats.status import Status
from hub.client.aio import AsyncClient
from hub.errors import BatonError

Row = TypeVar("Row")

PAGE = 100


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def cell(text: str, width: int, style: str = "") -> Text:
    """One line of a table."""
    return Text(clip(printable(" ".join(text[: 4 * width].split())), width), style)


def age(at: str, now: str) -> str:
    return ago(parse_instant(at), parse_instant(now))


def page(title: str, about: str, *paragraphs: str | Text) -> Text:
    """A heading, a dim line below it, and whichever paragraphs are not empty."""
    heading = Text("\n").join([plain(title, "bold"), plain(about, "dim")])
    body = (plain(each) if isinstance(each, str) else each for each in paragraphs if each)
    return Text("\n\n").join([heading, *body])


class Pane(TabPane, Generic[Row]):
    COLUMNS: ClassVar[Mapping[str, int]]
    """Each heading, with the most characters that its cells take."""
    EMPTY: ClassVar[str]

    def __init__(self, title: str, client: AsyncClient, project: str) -> None:
        super().__init__(title, id=title.lower())
        self.client, self.project = client, project
        self.rows: dict[str, Row] = {}
        self.table: DataTable[Text] = DataTable(cursor_type="row")
        self.detail = Static(markup=False)
        self.status: Status | None = None
        self._pages = 1
        self._drawn: dict[str, Sequence[str]] | None = None

    async def fetch(self, status: Status, last: Row | None) -> dict[str, Row]:
        """The `PAGE` rows after `last`, by a key that lasts."""
        raise NotImplementedError

    def cells(self, row: Row, now: str) -> Sequence[str]:
        raise NotImplementedError

    async def describe(self, row: Row) -> Text:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.table
        yield VerticalScroll(self.detail, classes="detail")

    @property
    def chosen(self) -> Row | None:
        return self.rows.get(self._chosen_key)

    @property
    def _chosen_key(self) -> str:
        keys = list(self.rows)
        return keys[self.table.cursor_row] if self.table.cursor_row < len(keys) else ""

    def reload_if_idle(self) -> None:
        """Load again, unless that would cut short a load that is slow."""
        if not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self.reload()

    def start_over(self) -> None:
        """Show the first page, from its top."""
        self._pages = 1
        self.table.move_cursor(row=0)
        self.reload()

    @work(exclusive=True, group="rows")
    async def reload(self) -> None:
        if self.status is None:
            return
        rows: dict[str, Row] = {}
        try:
            for loaded in range(self._pages):
                if len(rows) >= loaded * PAGE:
                    rows |= await self.fetch(self.status, next(reversed(rows.values()), None))
        except BatonError as error:
            self.detail.update(plain(error.message, "red"))
        else:
            self._draw(rows, self.status.now)
            self._show_chosen()

    def _draw(self, rows: dict[str, Row], now: str) -> None:
        """The cursor stays on its row, so that a key never acts on one that slid under it."""
        chosen, self.rows = self._chosen_key, rows
        drawn = {key: self.cells(row, now) for key, row in rows.items()}
        if self._drawn is not None and list(drawn.items()) == list(self._drawn.items()):
            return
        self._drawn, table = drawn, self.table
        place, scrolled = table.cursor_row, table.scroll_offset
        lines = [list(map(cell, cells, self.COLUMNS.values())) for cells in drawn.values()]
        table.clear(columns=True)
        # The table would measure its columns only when idle, and keep what it painted before.
        for heading, *cells in zip(map(Text, self.COLUMNS), *lines, strict=True):
            table.add_column(heading, width=max(each.cell_len for each in (heading, *cells)))
        table.add_rows(lines)
        table.move_cursor(row=list(rows).index(chosen) if chosen in rows else place, scroll=False)
        table.scroll_to(*scrolled, animate=False, immediate=True)

    @on(TabPane.Focused)
    def _leave_tabs_alone(self, event: TabPane.Focused) -> None:
        """Focus follows the tab. If the tab also followed focus, late events would flip both."""
        event.stop()

    @on(DataTable.RowHighlighted)
    def _on_cursor_move(self) -> None:
        if self.table.cursor_row + 1 == len(self.rows) == self._pages * PAGE:
            self._pages += 1
            self.reload()
        self._show_chosen()

    @work(exclusive=True, group="detail")
    async def _show_chosen(self) -> None:
        try:
            row = self.chosen
            text = plain(self.EMPTY, "dim") if row is None else await self.describe(row)
        except BatonError as error:
            text = plain(error.message, "red")
        if text != self.detail.content:
            self.detail.update(text)
