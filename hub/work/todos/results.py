"""What callers are told about todos."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import name, names, quote
from hub.base.times import rfc3339
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.entry import author_of
from hub.work.todos import board
from hub.work.todos.board import Row

_LISTED = 100


class Item(Struct, kw_only=True):
    id: str
    text: str
    state: str
    """open, taken, done or dropped."""
    agent: str | None
    """Who took or finished it."""
    handle: str | None
    author: str
    to: str
    after: list[str]
    waits_for: list[str] = []
    """Those of `after` that are unfinished."""
    blocked: bool
    at: str
    origin: str

    def status(self) -> str:
        via = f", via {name(self.origin, 40)}" if self.origin else ""
        if self.state != "open":
            return f"{self.state} by {name(author_of(self.handle or '', self.agent or ''))}{via}"
        waits = f", after {names(self.waits_for, 3)}" if self.waits_for else ""
        return (f"open, for {self.to}" if self.to else "open") + waits + via

    def line(self, limit: int | None = None) -> str:
        status = self.status()
        return f"{self.id} {quote(self.text, limit)}" + ("" if status == "open" else f" ({status})")


def items(tx: ReadTransaction, rows: Sequence[Row]) -> list[Item]:
    needs = board.needs_of(tx, [row.id for row in rows])
    unmet = board.still_unfinished(tx, {n for row in rows if row.blocked for n in needs[row.id]})
    return [
        Item(
            id=row.id,
            text=row.text,
            state=row.state,
            agent=row.agent or None,
            handle=row.taker or None,
            author=row.author,
            to=row.recipient,
            after=needs.get(row.id, []),
            waits_for=[other for other in needs.get(row.id, []) if other in unmet],
            blocked=bool(row.blocked),
            at=rfc3339(row.added_at),
            origin=row.origin,
        )
        for row in rows
    ]


def todo_grid(todos: Sequence[Item], title: str = "", empty: str = "") -> Grid:
    rows = [(todo.id, todo.text, todo.status()) for todo in todos]
    return Grid(("Id", "Todo", "State"), rows, title, empty)


class Todos(Result):
    action: str
    todos: list[Item]
    waiting: int = 0
    """When there was nothing to take: how many open todos are blocked or reserved."""

    def refused(self) -> bool:
        return self.action == "take" and not self.todos

    def for_model(self) -> str:
        if self.action == "list":
            lines = [f"- {todo.line(300)}" for todo in self.todos[:_LISTED]]
            if len(self.todos) > _LISTED:
                lines.append(f"- and {len(self.todos) - _LISTED} newer ones; recall finds them")
            return "\n".join(lines) or "No unfinished todos."
        if not self.todos:
            later = f"{self.waiting} more are blocked or reserved; try again later."
            return f"No todo can be taken now. {later}" if self.waiting else "No open todos."
        [todo] = self.todos
        if self.action == "take":
            return f"You took {todo.id}: {quote(todo.text)}. When it is finished, mark it done."
        return f"{'Added' if self.action == 'add' else 'Todo'} {todo.line(120)}."

    def for_terminal(self) -> Sequence[str | Grid]:
        if self.action == "list":
            return [todo_grid(self.todos, empty="No unfinished todos.")]
        return [self.for_model()]
