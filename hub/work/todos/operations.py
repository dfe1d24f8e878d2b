"""The todo operation."""

from typing import Annotated, Literal

from hub.base.names import EVERYONE
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.session import SILENCE
from hub.engine.transaction import ReadTransaction, WriteTransaction, session_required
from hub.errors import Invalid
from hub.work.sessions import presence
from hub.work.todos import board
from hub.work.todos.changes import TodoDone, TodoDropped
from hub.work.todos.results import Todos, items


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
