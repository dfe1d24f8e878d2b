"""Hiding a memory, and bringing it back."""

from typing import Annotated

from hub.brain import saving, table
from hub.core.call import Call
from hub.core.operation import writes
from hub.core.request import InProject, InSession, doc
from hub.core.result import Result
from hub.erasures.table import covering
from hub.errors import Refused
from hub.text.quoting import name

MemoryId = Annotated[str, doc("The memory's id or key", max_length=200)]


class Forget(InSession):
    """Hide a memory that is wrong or out of date. A person can undo it."""

    id: MemoryId


class Forgotten(Result):
    id: str

    def tell(self) -> str:
        return f"Forgot {name(self.id)}. To undo: baton unforget {name(self.id)}"


@writes(Forget, tool=True, positional=("id",), idempotent=True)
def forget(call: Call, request: Forget) -> Forgotten:
    return hide(call, request.id)


def hide(call: Call, id_or_key: str) -> Forgotten:
    call, memory = table.locked(call, id_or_key)
    if not memory.forgotten:
        saving.forget(call, memory)
    return Forgotten(memory.id)


class Unforget(InProject):
    """Bring back a forgotten memory, with its history."""

    id: MemoryId


class Unforgotten(Result):
    id: str

    def tell(self) -> str:
        return f"Memory {name(self.id)} is back."


@writes(Unforget, positional=("id",), idempotent=True)
def unforget(call: Call, request: Unforget) -> Unforgotten:
    call, memory = table.locked(call, request.id)
    if memory.erased:
        over = covering(call.db, memory.rev, memory.id, memory.generation)
        if over and over.state == "proposed":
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
        saving.restore(call, memory)
    return Unforgotten(memory.id)
