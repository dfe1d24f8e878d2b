"""Arriving handoffs and todos. They reserve nothing and notify nobody: that is for one hub."""

from collections.abc import Sequence
from functools import partial

from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.oversight.exchange import erasures
from hub.oversight.exchange.plans import SQL, Plan, duplicate, source_of, waiting
from hub.oversight.exchange.records import Handoff, Todo, TodoEnd, TodoOrder
from hub.work.handoffs import HandedOff
from hub.work.todos import board
from hub.work.todos.changes import TodoAdded, TodoDone, TodoDropped, TodoOrdered


def handoff(tx: WriteTransaction, record: Handoff) -> Plan:
    if is_here := bool(tx.db.rows(SQL.handoff, id=record.id)):
        erasures.require_missing_text(tx, record)
    change = HandedOff(
        record.id,
        record.summary,
        title=record.title,
        files=record.files,
        branch=record.branch,
        to=record.to,
        todos=record.todos,
        done=record.done,
        decisions=record.decisions,
        source=source_of(record),
    )
    return erasures.admit(tx, record, change, is_here=is_here)


def todo(tx: WriteTransaction, record: Todo) -> Plan:
    if is_here := bool(tx.db.rows(SQL.todo, id=record.id)):
        erasures.require_missing_text(tx, record)
    after = _others(record.id, record.after)
    change = TodoAdded(
        record.id, record.text, after, record.to, handoff=record.handoff, source=source_of(record)
    )
    return erasures.admit(tx, record, change, is_here=is_here)


def todo_order(tx: WriteTransaction, record: TodoOrder) -> Plan:
    """Two hubs may each add half of a cycle. Both halves are kept, or the hubs would differ."""
    _state(tx, record.id)
    known = board.needs_of(tx, [record.id]).get(record.id, [])
    after = _others(record.id, record.after)
    if set(after) <= set(known):
        raise duplicate()
    return Plan(partial(tx.record, TodoOrdered(record.id, after, source_of(record))))


def todo_end(tx: WriteTransaction, record: TodoEnd) -> Plan:
    state, changed_at, taker = _state(tx, record.id)
    source = source_of(record)
    here = state != "done", changed_at, taker
    arriving = record.state != "done", source.at, source.handle
    if state not in board.UNFINISHED and here <= arriving:
        raise duplicate() if here == arriving else Refused(f"It is already {state}.", "outdated")
    move = TodoDone if record.state == "done" else TodoDropped
    change = move(record.id, taker if state == "taken" else "", source=source)
    return Plan(partial(tx.record, change))


def _state(tx: WriteTransaction, todo_id: str) -> tuple[str, int, str]:
    for state, changed_at, taker in tx.db.rows(SQL.todo, id=todo_id):
        return state, changed_at, taker
    raise waiting(f"The todo {todo_id} has not arrived.")


def _others(todo_id: str, after: Sequence[str]) -> list[str]:
    return [other for other in dict.fromkeys(after) if other != todo_id]
