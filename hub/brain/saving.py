"""Adds a step to a memory: a revision, a text in conflict, a forgetting or its undoing."""

from msgspec.structs import replace

from hub.brain import table
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.brain.memory import Memory
from hub.core.call import Call
from hub.erasures.table import generation_of
from hub.ledger.change import Source
from hub.sessions.names import is_handle
from hub.storage.sql import unpack
from hub.text.ids import new_id


def start(call: Call, draft: MemorySaved) -> None:
    """Record a memory's first text here. An erasure of its key may have arrived before it."""
    call.record(replace(draft, generation=generation_of(call.db, draft.id) if draft.key else 0))


def _generation(call: Call, current: Memory) -> int:
    return max(current.generation, generation_of(call.db, current.id))


def revise(call: Call, current: Memory, draft: MemorySaved, *, settle: bool) -> MemorySaved:
    """Record `draft` as the revision after `current`; with `settle`, end its conflicts too."""
    heads = table.heads(call.db, current.id)
    parents = sorted(head.rev for head in heads if settle or head.standing != "rival")
    saved = replace(
        draft,
        id=current.id,
        key=current.key,
        rev=new_id("r"),
        parents=parents,
        depth=current.depth + 1,
        generation=_generation(call, current),
    )
    call.record(saved)
    return saved


def contest(call: Call, current: Memory, draft: MemorySaved) -> MemorySaved:
    """Record `draft` beside `current`, which stays in force. Its `rev` is the conflict's id."""
    can_be_told = is_handle(current.handle) and not (current.origin or current.project)
    rival = replace(
        draft,
        id=current.id,
        key=current.key,
        rev=new_id("mc"),
        depth=current.depth,
        generation=_generation(call, current),
        yields=True,
        against=current.handle if can_be_told else "",
    )
    call.record(rival)
    return rival


def forget(call: Call, memory: Memory) -> None:
    parents = sorted(head.rev for head in table.heads(call.db, memory.id))
    call.record(
        MemoryForgotten(
            id=memory.id, rev=new_id("f"), parents=parents, depth=memory.depth, key=memory.key
        )
    )


def restore(call: Call, last: Memory) -> None:
    """Write a forgotten memory's last text again, under its author's name."""
    copied = ("title", "text", "subject", "predicate", "object", "confidence", "importance")
    draft = MemorySaved(
        id=last.id,
        rev="",
        type=last.kind,
        topics=unpack(last.topics),
        files=unpack(last.files),
        expires_at=last.expires_at if last.expires_at > call.now else 0,
        branch=last.branch,
        project=last.project,
        source=Source(origin=last.origin, agent=last.agent, handle=last.handle, at=last.at),
        **{field: getattr(last, field) for field in copied},
    )
    revise(call, last, draft, settle=True)
