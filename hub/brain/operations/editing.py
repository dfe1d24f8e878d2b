"""Changing a memory, hiding it, and bringing it back."""

from typing import Annotated

from hub.base.quoting import name
from hub.base.times import SECOND
from hub.brain import saving, table
from hub.brain.drafts import Files, Importance, Remember, Title, Topics
from hub.brain.memory import Kind, confidence_of
from hub.brain.operations.remember import Remembered, save
from hub.engine.operation import writes
from hub.engine.request import InProject, InSession, doc
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.ledger.erasures.table import covering

MemoryId = Annotated[str, doc("The memory's id or key", max_length=200)]


class Forget(InSession):
    """Hide a memory that is wrong or out of date. A person can undo it."""

    id: MemoryId


class Forgotten(Result):
    id: str

    def for_model(self) -> str:
        return f"Forgot {name(self.id)}. To undo: baton unforget {name(self.id)}"


@writes(Forget, tool=True, positional=("id",), idempotent=True)
def forget(tx: WriteTransaction, request: Forget) -> Forgotten:
    return hide(tx, request.id)


def hide(tx: WriteTransaction, id_or_key: str) -> Forgotten:
    tx, memory = table.locked(tx, id_or_key)
    if not memory.forgotten:
        saving.forget(tx, memory)
    return Forgotten(memory.id)


class Unforget(InProject):
    """Bring back a forgotten memory, with its history."""

    id: MemoryId


class Unforgotten(Result):
    id: str

    def for_model(self) -> str:
        return f"Memory {name(self.id)} is back."


@writes(Unforget, positional=("id",), idempotent=True)
def unforget(tx: WriteTransaction, request: Unforget) -> Unforgotten:
    tx, memory = table.locked(tx, request.id)
    if memory.erased:
        erasure = covering(tx.db, memory.rev, memory.id, memory.generation)
        if erasure and erasure.state == "proposed":
            advice = f"To keep its text: baton erasures --refuse {memory.id}"
            raise Refused(f"Memory {memory.id} was erased elsewhere. {advice}", "erased")
        raise Refused(f"Memory {memory.id} was erased, and its text is gone for good.", "erased")
    if memory.is_blank:
        raise Refused(
            f"Memory {memory.id} was no longer in force when it was synced, so its text never "
            f"came here. Bring it back on {name(memory.origin)}, and sync.",
            "withheld",
        )
    if memory.forgotten:
        saving.restore(tx, memory)
    return Unforgotten(memory.id)


class EditMemory(InProject, kw_only=True):
    """Add a revision to a memory. What you leave out stays as it was."""

    id: MemoryId
    text: Annotated[str, doc("The new text")]
    base: Annotated[int, doc("The revision that you read; it settles any conflict", ge=1)]
    title: Title | None = None
    kind: Annotated[Kind, doc("The new kind")] | None = None
    topics: Topics | None = None
    files: Files | None = None
    importance: Importance | None = None


@writes(EditMemory)
def edit_memory(tx: WriteTransaction, request: EditMemory) -> Remembered:
    _, current = table.locked(tx, request.id)
    lifetime = current.expires_at - tx.now
    revision = Remember(
        session="",
        id=current.id,
        base=request.base,
        text=request.text,
        title=current.title if request.title is None else request.title,
        kind=request.kind or current.kind,  # type: ignore[arg-type]  # It was checked when saved.
        topics=request.topics,
        files=request.files,
        importance=request.importance,
        ttl=str(lifetime / SECOND) if lifetime > 0 else "never",
        subject=current.subject,
        predicate=current.predicate,
        object=current.object,
        confidence=confidence_of(current.confidence),
    )
    return save(tx, revision)


class ForgetMemory(InProject):
    """Hide a memory."""

    id: MemoryId


@writes(ForgetMemory, idempotent=True)
def forget_memory(tx: WriteTransaction, request: ForgetMemory) -> Forgotten:
    return hide(tx, request.id)
