"""Adds a step to a memory: a first text, a revision, a conflicting text, hiding or restoring."""

from msgspec.structs import replace

from hub.base.ids import new_id
from hub.base.names import is_handle
from hub.brain import table
from hub.brain.anchors import anchor
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.brain.memory import Memory
from hub.engine.transaction import WriteTransaction
from hub.ledger.change import Source
from hub.ledger.erasures.table import generation_of
from hub.storage.sql import unpack

# The most files that one decision is linked to, and the most links that one handoff makes.
MOST_LINKS = 30
MOST_LINKS_IN_ALL = 600


def start(tx: WriteTransaction, draft: MemorySaved) -> None:
    """Record a memory's first text here. An erasure of its key may have arrived before it."""
    tx.record(replace(draft, generation=generation_of(tx.db, draft.id) if draft.key else 0))


def _generation(tx: WriteTransaction, current: Memory) -> int:
    return max(current.generation, generation_of(tx.db, current.id))


def revise(
    tx: WriteTransaction, current: Memory, draft: MemorySaved, *, settle: bool
) -> MemorySaved:
    """Record `draft` as the revision after `current`; with `settle`, end its conflicts too."""
    heads = table.heads(tx.db, current.id)
    parents = sorted(head.rev for head in heads if settle or head.standing != "rival")
    saved = replace(
        draft,
        id=current.id,
        key=current.key,
        rev=new_id("r"),
        parents=parents,
        depth=current.depth + 1,
        generation=_generation(tx, current),
    )
    tx.record(saved)
    return saved


def contest(tx: WriteTransaction, current: Memory, draft: MemorySaved) -> MemorySaved:
    """Record `draft` beside `current`, which stays in force. Its `rev` is the conflict's id."""
    can_be_notified = is_handle(current.handle) and not (current.origin or current.project)
    rival = replace(
        draft,
        id=current.id,
        key=current.key,
        rev=new_id("mc"),
        depth=current.depth,
        generation=_generation(tx, current),
        yields=True,
        against=current.handle if can_be_notified else "",
    )
    tx.record(rival)
    return rival


def forget(tx: WriteTransaction, memory: Memory) -> None:
    parents = sorted(head.rev for head in table.heads(tx.db, memory.id))
    tx.record(
        MemoryForgotten(
            id=memory.id, rev=new_id("f"), parents=parents, depth=memory.depth, key=memory.key
        )
    )


def restore(tx: WriteTransaction, last: Memory) -> None:
    """Write a forgotten memory's last text again, under its author's name."""
    copied = ("title", "text", "subject", "predicate", "object", "confidence", "importance")
    draft = MemorySaved(
        id=last.id,
        rev="",
        type=last.kind,
        topics=unpack(last.topics),
        files=unpack(last.files),
        expires_at=last.expires_at if last.expires_at > tx.now else 0,
        branch=last.branch,
        project=last.project,
        source=Source(origin=last.origin, agent=last.agent, handle=last.handle, at=last.at),
        **{field: getattr(last, field) for field in copied},
    )
    revise(tx, last, draft, settle=True)


def record_decisions(tx: WriteTransaction, texts: list[str], files: list[str]) -> list[str]:
    """Save a handoff's decisions as memories, and return their ids."""
    ids = [new_id("m") for _ in texts]
    linked = files_to_link(files, len(texts))
    for memory_id, text in zip(ids, texts, strict=True):
        decision = MemorySaved(
            id=memory_id,
            rev=memory_id,
            type="decision",
            text=text,
            files=linked,
            branch=tx.me.branch,
        )
        tx.record(decision)
    return ids


def files_to_link(files: list[str], decisions: int) -> list[str]:
    """The files or, if they are too many, the deepest folders that cover them."""
    if not decisions:
        return []
    most = min(MOST_LINKS, MOST_LINKS_IN_ALL // decisions)
    depth = max((anchor(path).count("/") for path in files), default=0)
    while len(files) > most and depth:
        files = list(dict.fromkeys(_folder_at_depth(path, depth) for path in files))
        depth -= 1
    return files[:most]


def _folder_at_depth(path: str, depth: int) -> str:
    return "/".join(anchor(path).split("/")[:-1][:depth]) or path
