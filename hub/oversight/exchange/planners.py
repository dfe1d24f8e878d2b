"""Decides what each arriving record changes. The outcome does not depend on their order.

Each type of record has a planner, which returns a `Plan` or raises why the record is skipped.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hub.base.times import DAY, MINUTE, parse_instant
from hub.brain import table as memories
from hub.brain.changes import SQL as REVISIONS_SQL
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.engine.transaction import WriteTransaction
from hub.errors import Invalid, Refused
from hub.ledger.erasures import table as erasures
from hub.ledger.erasures.changes import SQL as ERASURE_SQL
from hub.ledger.erasures.changes import ErasureProposed
from hub.oversight.exchange.plans import (
    SQL,
    Plan,
    admit,
    duplicate,
    require_missing_text,
    source_of,
    stored_text,
    waiting,
)
from hub.oversight.exchange.records import (
    Erasure,
    Forgetting,
    Handoff,
    Memory,
    Record,
    Revision,
    Todo,
    TodoEnd,
    TodoOrder,
)
from hub.work.handoffs import HandedOff
from hub.work.todos import board
from hub.work.todos.changes import TodoAdded, TodoDone, TodoDropped, TodoOrdered


def plan_for(tx: WriteTransaction, record: Record) -> Plan:
    # A date in the future would stay at the top of every briefing until then.
    if parse_instant(record.at) > tx.now + DAY:
        raise waiting(f"It is dated {record.at}, in the future. Is a clock wrong?")
    _require_counters_in_range(record, tx.now)
    is_work = isinstance(record, Handoff | Todo | TodoOrder | TodoEnd)
    if is_work and tx.log == tx.principal.personal_log:
        raise Invalid("Only memories can be personal.")
    return _PLANNERS[type(record)](tx, record)


def _require_counters_in_range(record: Record, now: int) -> None:
    """An edit adds one to `depth`, and an erasure to `generation`.

    After a hand-written record at a fixed limit, no other hub would take the next edit or erasure.
    So the limit rises by one a minute.
    """
    for counter in ("depth", "generation"):
        if (value := getattr(record, counter, 0)) > 2**30 + now // MINUTE:
            raise waiting(f"`{counter}` is {value:,}, which is too large.")


def _plan_memory(tx: WriteTransaction, record: Memory) -> Plan:
    if stored := tx.db.rows(SQL.revision, id=record.id):
        require_missing_text(tx, record)
        [(memory_id, depth, generation)] = stored
        step = _fields(record, memory_id, record.parents or [], depth)
    else:
        step, generation = _revision_fields(tx, record), record.generation
        if record.parents is None:  # Other tools have no generations, so the date decides.
            generation = erasures.generation_of(tx.db, step["id"], before=parse_instant(record.at))
    change = MemorySaved(
        **step,
        generation=generation,
        yields=record.yields,
        type=record.kind,
        title=record.title,
        text=record.text,
        subject=record.subject,
        predicate=record.predicate,
        object=record.object,
        confidence=None if record.confidence is None else round(record.confidence * 1000),
        topics=record.topics,
        files=record.files,
        importance=round(record.importance),
        expires_at=parse_instant(record.expires_at) if record.expires_at else 0,
        branch=record.branch,
    )
    plan = admit(tx, record, change, is_here=bool(stored))
    return plan._replace(revises=_revises(tx, change))


def _plan_forgetting(tx: WriteTransaction, record: Forgetting) -> Plan:
    if tx.db.rows(SQL.revision, id=record.id):
        raise duplicate()
    change = MemoryForgotten(**_revision_fields(tx, record))
    return Plan(partial(tx.record, change), _revises(tx, change))


def _revises(tx: WriteTransaction, change: MemorySaved | MemoryForgotten) -> bool:
    return change.id != change.rev and bool(tx.db.rows(REVISIONS_SQL.is_known, id=change.id))


def _revision_fields(tx: WriteTransaction, record: Revision) -> dict[str, Any]:
    memory_id = memories.id_for(tx.log, record.key) if record.key else record.memory or record.id
    parents, depth = record.parents, record.depth
    if parents is None:
        parents, depth = _after_its_origin(tx, record, memory_id)
    return _fields(record, memory_id, parents, depth)


def _fields(record: Revision, memory_id: str, parents: list[str], depth: int) -> dict[str, Any]:
    return {
        "id": memory_id,
        "rev": record.id,
        "parents": parents,
        "depth": depth,
        "key": record.key,
        "source": source_of(record),
    }


def _after_its_origin(
    tx: WriteTransaction, record: Revision, memory_id: str
) -> tuple[list[str], int]:
    """Other tools keep no parents, so their versions of one memory are put in order of time."""
    at, is_text = parse_instant(record.at), isinstance(record, Memory)
    for rev, depth, kind, last_at in tx.db.rows(SQL.last_step, id=memory_id, origin=record.origin):
        if last_at > at or (not kind and (last_at == at or not is_text)):
            raise Refused(f"It was {'revised' if kind else 'deleted'} since.", "outdated")
        return [rev], depth + is_text
    return [], 1


def _plan_handoff(tx: WriteTransaction, record: Handoff) -> Plan:
    """Unlike a local handoff, it reserves nothing and notifies nobody."""
    if is_here := bool(tx.db.rows(SQL.handoff, id=record.id)):
        require_missing_text(tx, record)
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
    return admit(tx, record, change, is_here=is_here)


def _plan_todo(tx: WriteTransaction, record: Todo) -> Plan:
    if is_here := bool(tx.db.rows(SQL.todo, id=record.id)):
        require_missing_text(tx, record)
    after = _without_itself(record.id, record.after)
    change = TodoAdded(
        record.id, record.text, after, record.to, handoff=record.handoff, source=source_of(record)
    )
    return admit(tx, record, change, is_here=is_here)


def _plan_todo_order(tx: WriteTransaction, record: TodoOrder) -> Plan:
    """Two hubs may each add half of a cycle. Both halves are kept, or the hubs would differ."""
    _todo_state(tx, record.id)  # Raises if the todo has not arrived.
    known = board.needs_of(tx, [record.id]).get(record.id, [])
    after = _without_itself(record.id, record.after)
    if set(after) <= set(known):
        raise duplicate()
    return Plan(partial(tx.record, TodoOrdered(record.id, after, source_of(record))))


def _plan_todo_end(tx: WriteTransaction, record: TodoEnd) -> Plan:
    state, changed_at, taker = _todo_state(tx, record.id)
    source = source_of(record)
    # The lesser wins: done before dropped, then the earlier, then by handle.
    here = state != "done", changed_at, taker
    arriving = record.state != "done", source.at, source.handle
    if state not in board.UNFINISHED and here <= arriving:
        raise duplicate() if here == arriving else Refused(f"It is already {state}.", "outdated")
    move = TodoDone if record.state == "done" else TodoDropped
    change = move(record.id, taker if state == "taken" else "", source=source)
    return Plan(partial(tx.record, change))


def _todo_state(tx: WriteTransaction, todo_id: str) -> tuple[str, int, str]:
    for state, changed_at, taker in tx.db.rows(SQL.todo, id=todo_id):
        return state, changed_at, taker
    raise waiting(f"The todo {todo_id} has not arrived.")


def _without_itself(todo_id: str, after: Sequence[str]) -> list[str]:
    return [other for other in dict.fromkeys(after) if other != todo_id]


def _plan_erasure(tx: WriteTransaction, record: Erasure) -> Plan:
    """Whoever can push could write an erasure, so it only hides text until a person decides."""
    source = source_of(record)
    covered = [record.memory] if record.generation else _with_copies(tx, record.id)
    proposals = [ErasureProposed(each, record.generation, source) for each in covered]
    if not (new := [proposal for proposal in proposals if _is_new(tx, proposal)]):
        raise duplicate()
    return Plan(lambda: [tx.record(proposal) for proposal in new])


def _with_copies(tx: WriteTransaction, record_id: str) -> list[str]:
    """Undoing a forget copies a revision, and an erasure of one revision covers its copies."""
    if tx.db.rows(ERASURE_SQL.is_here, id=record_id) and not stored_text(tx, record_id):
        return []
    return [record_id, *tx.db.column(SQL.copies, id=record_id)]


def _is_new(tx: WriteTransaction, proposal: ErasureProposed) -> bool:
    """An erasure that was refused is proposed again only if it is dated after the refusal."""
    known = tx.db.one(
        erasures.Erasure, ERASURE_SQL.exactly, id=proposal.id, generation=proposal.generation
    )
    return known is None or (
        known.state == "refused" and proposal.source.at > max(known.at, known.changed_at)
    )


_PLANNERS: dict[type[Record], Callable[..., Plan]] = {
    Memory: _plan_memory,
    Forgetting: _plan_forgetting,
    Erasure: _plan_erasure,
    Handoff: _plan_handoff,
    Todo: _plan_todo,
    TodoOrder: _plan_todo_order,
    TodoEnd: _plan_todo_end,
}
