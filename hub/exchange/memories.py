"""Arriving revisions of memories. The brain works out which is in force, in any order."""

from functools import partial
from typing import Any

from hub.brain import table
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.core.call import Call
from hub.erasures.table import generation_of
from hub.errors import Refused
from hub.exchange import erasures
from hub.exchange.plans import SQL, Plan, duplicate, source_of
from hub.exchange.records import Forgetting, Memory, Revision
from hub.text.times import parse_instant


def memory(call: Call, record: Memory) -> Plan:
    if stored := call.db.rows(SQL.revision, id=record.id):
        erasures.require_missing_text(call, record)
        [(memory_id, depth, generation)] = stored
        step = _fields(record, memory_id, record.parents or [], depth)
    else:
        step, generation = _step(call, record), record.generation
        if record.parents is None:  # Other tools know of no erasure, so their dates must tell.
            generation = generation_of(call.db, step["id"], before=parse_instant(record.at))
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
    plan = erasures.admit(call, record, change, is_here=bool(stored))
    return plan._replace(revises=_revises(call, change))


def forgetting(call: Call, record: Forgetting) -> Plan:
    if call.db.rows(SQL.revision, id=record.id):
        raise duplicate()
    change = MemoryForgotten(**_step(call, record))
    return Plan(partial(call.record, change), _revises(call, change))


def _revises(call: Call, change: MemorySaved | MemoryForgotten) -> bool:
    return change.id != change.rev and bool(call.db.rows(SQL.any_step, id=change.id))


def _step(call: Call, record: Revision) -> dict[str, Any]:
    memory_id = table.id_for(call.log, record.key) if record.key else record.memory or record.id
    parents, depth = record.parents, record.depth
    if parents is None:
        parents, depth = _after_its_origin(call, record, memory_id)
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


def _after_its_origin(call: Call, record: Revision, memory_id: str) -> tuple[list[str], int]:
    """Other tools keep no parents, so their versions of one memory are put in order of time."""
    at, is_text = parse_instant(record.at), isinstance(record, Memory)
    for rev, depth, kind, last_at in call.db.rows(
        SQL.last_step, id=memory_id, origin=record.origin
    ):
        if last_at > at or (not kind and (last_at == at or not is_text)):
            raise Refused(f"It was {'revised' if kind else 'deleted'} since.", "outdated")
        return [rev], depth + is_text
    return [], 1
