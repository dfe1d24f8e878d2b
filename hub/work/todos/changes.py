"""A todo's life in the ledger."""

from typing import ClassVar

from hub.base.quoting import names, quote
from hub.engine.result import Notice
from hub.ledger.change import Change, Source, Stamp, Table, authorship
from hub.ledger.entry import author_of
from hub.storage.sql import Queries, Sql
from hub.work.messages.notices import Announced

SQL = Queries(__file__)

TODOS = Table("todos", key=("id",), prose={"text": "added"})
TODO_NEEDS = Table("todo_needs", key=("id", "needs"))


class TodoAdded(Change):
    kind = "todo.added"
    prose = ("text",)

    id: str
    text: str
    after: list[str] = []
    to: str = ""
    reserved_until: int = 0
    handoff: str = ""
    source: Source | None = None

    def apply(self, db: Sql, stamp: Stamp) -> None:
        author = authorship(stamp, self.source)
        db.run(
            SQL.add,
            id=self.id,
            text=self.text,
            author=author_of(author.handle, author.agent),
            recipient=self.to,
            reserved_until=self.reserved_until,
            handoff=self.handoff,
            origin=author.origin,
            added_at=author.at,
        )
        db.run_each(SQL.need, ({"needs": other} for other in self.after), id=self.id)

    def describe(self) -> str:
        to = f" for {self.to}" if self.to else ""
        return f"added todo {self.id}{to}: {quote(self.text, 160)}"


class TodoOrdered(Change):
    kind = "todo.ordered"

    id: str
    after: list[str]
    source: Source | None = None

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run_each(SQL.need, ({"needs": other} for other in self.after), id=self.id)

    def describe(self) -> str:
        return f"put todo {self.id} after {names(self.after)}"


class TodoMoved(Announced):
    """Whoever had taken the todo is told if someone else moves it."""

    state: ClassVar[str]
    verb: ClassVar[str]

    id: str
    taker: str = ""
    to: str = ""
    reserved_until: int = 0
    source: Source | None = None

    def apply(self, db: Sql, stamp: Stamp) -> None:
        mover = authorship(stamp, self.source)
        is_open = self.state == "open"
        db.run(
            SQL.move,
            id=self.id,
            state=self.state,
            taker="" if is_open else mover.handle,
            agent="" if is_open else mover.agent,
            recipient=self.to,
            reserved_until=self.reserved_until,
            changed_at=mover.at,
        )
        if self.taker and self.taker != stamp.by.handle:
            self.announce(db, stamp, self.taker)

    def describe(self) -> str:
        return f"{self.verb} todo {self.id}" + (f" for {self.to}" if self.to else "")

    def notice(self, stamp: Stamp) -> Notice:
        return self._notice(stamp, f"{stamp.by.name} {self.describe()}, which you had taken")


class TodoTaken(TodoMoved):
    kind, state, verb = "todo.taken", "taken", "took"


class TodoDone(TodoMoved):
    kind, state, verb = "todo.done", "done", "finished"


class TodoDropped(TodoMoved):
    kind, state, verb = "todo.dropped", "dropped", "dropped"


class TodoReopened(TodoMoved):
    kind, state, verb = "todo.reopened", "open", "reopened"
