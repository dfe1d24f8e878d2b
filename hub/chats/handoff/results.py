"""What callers are told about handoffs."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import names, plural
from hub.base.times import rfc3339
from hub.brain import table as memories
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.change import BLANKS
from hub.ledger.entry import author_of
from hub.ledger.log import entries_from
from hub.storage.sql import unpack
from hub.work import handoffs as table
from hub.work.handoffs import HandedOff
from hub.work.todos import board
from hub.work.todos import results as todos


class Recorded(Result):
    id: str
    index: int
    """The handoff's place in the ledger."""
    todos: list[str]
    released: list[str]
    reserved: list[str]
    to: str
    known: bool = True
    """Whether its recipient has ever booted in this project."""

    def for_model(self) -> str:
        if self.notices:
            return f"{self._account()} Before you stop, deal with any news that needs you."
        return f"{self._account()} You can stop now."

    def for_terminal(self) -> Sequence[str]:
        return [self._account()]

    def _account(self) -> str:
        told = [f"Handoff {self.id} recorded" + (f" for {self.to}." if self.to else ".")]
        if not self.known:
            told.append("No agent of that name has booted here yet: check the spelling.")
        if self.todos:
            told.append(f"Open: {names(self.todos, 10)}.")
        if self.reserved:
            told.append(f"Reserved {names(self.reserved)}.")
        if self.released:
            told.append(f"Released {plural(len(self.released), 'lease')}.")
        return " ".join(told)


class Item(Struct, kw_only=True):
    id: str
    index: int
    at: str
    agent: str
    handle: str
    title: str
    summary: str
    branch: str
    files: list[str]
    to: str
    origin: str
    decisions: list[str]
    todos: list[todos.Item]
    """Those that it left, as they are now."""

    def author(self) -> str:
        author = author_of(self.handle, self.agent)
        return f"{author} via {self.origin}" if self.origin else author


class HandoffPage(Result):
    handoffs: list[Item]

    def for_terminal(self) -> Sequence[Grid]:
        rows = [
            (h.id, h.at[:16].replace("T", " "), h.author(), f"{h.title}\n{h.summary}".strip())
            for h in self.handoffs
        ]
        return [Grid(("Id", "UTC", "From", "Summary"), rows, empty="No handoffs yet.")]


def item_of(tx: ReadTransaction, row: table.Row) -> Item:
    decisions, left = [], []
    for entry in entries_from(tx.db, row.entry, 1):
        if isinstance(entry.change, HandedOff):  # Else it is damaged.
            found = (memories.by_id(tx.db, each) for each in entry.change.decisions)
            decisions = [
                memory.text
                for memory in found
                if memory and not (memory.forgotten or memory.is_blank)
            ]
            left = [todo for each in entry.change.todos if (todo := board.by_id(tx, each))]
            left = [todo for todo in left if todo.text not in BLANKS]
    return Item(
        id=row.id,
        index=row.entry,
        at=rfc3339(row.at),
        agent=row.agent,
        handle=row.handle,
        title=row.title,
        summary=row.summary,
        branch=row.branch,
        files=unpack(row.files),
        to=row.recipient,
        origin=row.origin,
        decisions=decisions,
        todos=todos.items(tx, left),
    )
