"""The todo operation, and what callers are told about todos."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct

from hub.base.names import EVERYONE
from hub.base.quoting import name, names, quote
from hub.base.times import rfc3339
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.session import SILENCE
from hub.engine.transaction import ReadTransaction, WriteTransaction, session_required
from hub.errors import Invalid
from hub.ledger.entry import author_of
from hub.work.sessions import presence
from hub.work.todos import board
from hub.work.todos.board import Row
from hub.work.todos.changes import TodoDone, TodoDropped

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


class Todo(InProject):
    """The shared todo list. `take` without an id gives you the next one that can start.

    A todo stays until it is done or dropped. `add` with the `id` of an existing todo and `after`
    gives that todo more to wait for.
    """

    action: Annotated[Literal["list", "add", "take", "done", "drop"], doc("What to do")]
    id: Annotated[str, doc("The todo to act on", max_length=200)] = ""
    text: Annotated[str, doc("What is to be done")] = ""
    after: Annotated[
        list[str], doc("Ids of todos to finish first", hint=True, max_length=MAX_ITEMS)
    ] = []
    to: Annotated[str, doc("Reserve it for this agent, for four hours", max_length=200)] = ""

    def repeatable(self) -> bool:
        return self.action == "add"


@runs(Todo, role="read", tool=True, positional=("action", "text"))
async def todo(context: RequestContext, request: Todo) -> Todos:
    if request.action == "list":
        return await context.read(lambda tx: _list(tx, request))
    if not request.session:
        raise session_required()
    return await context.write(lambda tx: _change(tx, request))


def _list(tx: ReadTransaction, request: Todo) -> Todos:
    rows = board.find(tx, [request.id]) if request.id else board.unfinished(tx)
    return Todos("list", items(tx, rows))


def _change(tx: WriteTransaction, request: Todo) -> Todos:
    # `baton todo done ID` and hasty models put the id where the text goes.
    todo_id = request.id or request.text
    if request.action == "add":
        todo_id = _add(tx, request)
    elif todo_id:
        [row] = board.find(tx, [todo_id])
        if request.action == "take":
            board.take(tx, row)
        else:
            board.finish(tx, row, TodoDone if request.action == "done" else TodoDropped)
    elif request.action != "take":
        raise Invalid(f"`id` is required for {request.action}.", "missing_argument")
    elif taken := board.take_next(tx):
        todo_id = taken.id
    else:
        return Todos("take", [], board.count(tx, "open", MAX_ITEMS))
    return Todos(request.action, items(tx, board.find(tx, [todo_id])))


def _add(tx: WriteTransaction, request: Todo) -> str:
    if request.id:
        existing = board.by_id(tx, request.id) if request.after else None
        if existing is None or request.text not in ("", existing.text):
            raise Invalid(
                "The hub chooses a new todo's id: leave out `id`. To make an existing todo wait "
                "for others (no cycle), give its `id` and `after` without `text`."
            )
        board.order(tx, existing, request.after)
        return existing.id
    to = presence.recipient(tx, request.to).replace(EVERYONE, "")
    return board.add(tx, request.text, request.after, to, tx.now + SILENCE)
