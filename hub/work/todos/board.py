"""The rules of the todo board."""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from hub.base.ids import new_id
from hub.base.quoting import EXCERPT, clip, name, names
from hub.base.times import span
from hub.engine.request import MAX_ITEMS
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Invalid, NotFound, Refused
from hub.ledger.change import BLANKS, WITHHELD, Actor
from hub.ledger.entry import author_of
from hub.work.todos.changes import SQL, TodoAdded, TodoMoved, TodoOrdered, TodoReopened, TodoTaken

UNFINISHED = ("taken", "open")
_ALL = 2**53


class Row(Struct):
    id: str
    text: str
    state: str
    taker: str
    agent: str
    author: str
    recipient: str
    reserved_until: int
    added: int
    added_at: int
    origin: str
    blocked: int

    @property
    def is_unfinished(self) -> bool:
        """A todo without its text is off the board, and holds up no other."""
        return self.state in UNFINISHED and self.text not in BLANKS


def find(tx: ReadTransaction, ids: Sequence[str]) -> list[Row]:
    wanted = list(dict.fromkeys(todo_id.strip().lower() for todo_id in ids))
    found = {row.id: row for row in tx.db.all(Row, SQL.by_ids, ids=wanted)} if wanted else {}
    if missing := [todo_id for todo_id in wanted if todo_id not in found]:
        raise NotFound(
            f"No todo has the id {names(missing)}. Call todo with action=list to see the ids."
        )
    return [found[todo_id] for todo_id in wanted]


def by_id(tx: ReadTransaction, todo_id: str) -> Row | None:
    return tx.db.one(Row, SQL.by_ids, ids=[todo_id.strip().lower()])


def unfinished(tx: ReadTransaction) -> list[Row]:
    rows = (tx.db.all(Row, SQL.oldest, state=s, start=0, limit=_ALL) for s in UNFINISHED)
    return sorted((row for some in rows for row in some), key=lambda row: row.added)


def newest(tx: ReadTransaction, state: str, limit: int, start: int = 0) -> list[Row]:
    return tx.db.all(Row, SQL.newest, state=state, start=start, limit=limit)


def count(tx: ReadTransaction, state: str, limit: int, start: int = 0) -> int:
    return int(tx.db.value(SQL.count, state=state, start=start, limit=limit))


def addressed(tx: ReadTransaction, limit: int) -> list[Row]:
    return tx.db.all(Row, SQL.addressed, handle=tx.me.handle, slug=tx.me.slug, limit=limit)


def needs_of(tx: ReadTransaction, ids: Sequence[str]) -> dict[str, list[str]]:
    needs: dict[str, list[str]] = {}
    for todo_id, other in tx.db.rows(SQL.needs_of, ids=list(ids)) if ids else ():
        needs.setdefault(todo_id, []).append(other)
    return needs


def still_unfinished(tx: ReadTransaction, ids: set[str]) -> set[str]:
    rows = tx.db.all(Row, SQL.by_ids, ids=list(ids)) if ids else []
    return {row.id for row in rows if row.is_unfinished}


def in_hand(tx: ReadTransaction) -> dict[str, str]:
    """By handle, the text of a todo that each session has taken, to show if it has no task."""
    return {row.taker: clip(row.text, EXCERPT) for row in newest(tx, "taken", MAX_ITEMS)}


def add(
    tx: WriteTransaction,
    text: str,
    after: Sequence[str] = (),
    to: str = "",
    until: int = 0,
    handoff: str = "",
) -> str:
    if not text.strip():
        raise Invalid("A todo needs `text` that says what is to be done.")
    needs = [row.id for row in find(tx, after)]
    added = TodoAdded(new_id("t"), text, needs, to, until if to else 0, handoff)
    tx.record(added)
    return added.id


def order(tx: WriteTransaction, todo: Row, after: Sequence[str]) -> None:
    """Make an existing todo wait for others, unless one of them already waits for it."""
    needs = [row.id for row in find(tx, after)]
    reached_from = dict.fromkeys(needs, todo.id)
    frontier = deque(needs)
    while frontier and todo.id not in reached_from:
        current = frontier.popleft()
        for other in needs_of(tx, [current]).get(current, ()):
            if other not in reached_from:
                reached_from[other] = current
                frontier.append(other)
    if todo.id in reached_from:
        cycle = [todo.id, reached_from[todo.id]]
        while cycle[-1] != todo.id:
            cycle.append(reached_from[cycle[-1]])
        raise Refused(
            f"That would make a cycle: {' after '.join(reversed(cycle))}. None could start.",
            "cycle",
        )
    tx.record(TodoOrdered(todo.id, needs))


def take_next(tx: WriteTransaction) -> Row | None:
    me = tx.me
    todo = tx.db.one(Row, SQL.next_addressed, handle=me.handle, slug=me.slug)
    if todo := todo or tx.db.one(Row, SQL.next):
        tx.record(TodoTaken(todo.id))
    return todo


def take(tx: WriteTransaction, todo: Row) -> None:
    obstacle = ""
    if todo.text in BLANKS:
        obstacle = "has no text: it was erased, or dropped elsewhere"
    elif todo.state == "taken" and todo.taker == tx.me.handle:
        return
    elif todo.state != "open":
        obstacle = f"is already {todo.state} by {name(author_of(todo.taker, todo.agent))}"
    elif todo.reserved_until > tx.now and not tx.me.answers_to(todo.recipient):
        left = span(todo.reserved_until - tx.now)
        obstacle = f"is reserved for {todo.recipient} for another {left}"
    elif todo.blocked:
        needs = find(tx, needs_of(tx, [todo.id])[todo.id])
        obstacle = f"must wait for {names([row.id for row in needs if row.is_unfinished])}"
    if obstacle:
        advice = "Call todo with action=take and no id for the next free one."
        raise Refused(f"Todo {todo.id} {obstacle}. {advice}", "todo_unavailable")
    tx.record(TodoTaken(todo.id))


def finish(tx: WriteTransaction, todo: Row, move: type[TodoMoved]) -> None:
    """Finishing twice does nothing, and what is done cannot be dropped."""
    if todo.text == WITHHELD and move.state == "done":
        raise Refused(f"Todo {todo.id} was dropped elsewhere, and its text never came here.")
    if todo.state not in (move.state, "done"):
        tx.record(move(todo.id, todo.taker if todo.state == "taken" else ""))


def reopen_taken(
    tx: WriteTransaction, handle: str, by: Actor, to: str = "", until: int = 0
) -> list[str]:
    taken = tx.db.all(Row, SQL.taken_by, handle=handle)
    for todo in taken:
        tx.ledger.append(TodoReopened(todo.id, handle, to, until if to else 0), by)
    return [todo.id for todo in taken if todo.is_unfinished]
