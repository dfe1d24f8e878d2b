"""Arriving revisions of memories. The brain works out which is in force, in any order."""

from functools import partial
from typing import Any

from hub.base.times import parse_instant
from hub.brain import table
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.ledger.erasures.table import generation_of
from hub.oversight.exchange import erasures
from hub.oversight.exchange.plans import SQL, Plan, duplicate, source_of
from hub.oversight.exchange.records import Forgetting, Memory, Revision


def memory(tx: WriteTransaction, record: Memory) -> Plan:
    if stored := tx.db.rows(SQL.revision, id=record.id):
        erasures.require_missing_text(tx, record)
        [(memory_id, depth, generation)] = stored
        step = _fields(record, memory_id, record.parents or [], depth)
    else:
        step, generation = _step(tx, record), record.generation
        if record.parents is None:  # Other tools know of no erasure, so their dates must tell.
            generation = generation_of(tx.db, step["id"], before=parse_instant(record.at))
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
    plan = erasures.admit(tx, record, change, is_here=bool(stored))
    return plan._replace(revises=_revises(tx, change))


def forgetting(tx: WriteTransaction, record: Forgetting) -> Plan:
    if tx.db.rows(SQL.revision, id=record.id):
        raise duplicate()
    change = MemoryForgotten(**_step(tx, record))
    return Plan(partial(tx.record, change), _revises(tx, change))


def _revises(tx: WriteTransaction, change: MemorySaved | MemoryForgotten) -> bool:
    return change.id != change.rev and bool(tx.db.rows(SQL.any_step, id=change.id))


def _step(tx: WriteTransaction, record: Revision) -> dict[str, Any]:
    memory_id = table.id_for(tx.log, record.key) if record.key else record.memory or record.id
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
