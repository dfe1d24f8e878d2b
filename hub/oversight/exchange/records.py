"""The record format, version 1. Fields may be added with defaults, and are never renamed."""

from hashlib import sha256
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta

from hub.base.ids import id_from
from hub.brain.drafts import Importance, Title, Topics
from hub.brain.memory import USUAL_IMPORTANCE, Kind
from hub.engine.request import MAX_ITEMS, Request
from hub.ledger.change import BLANKS, ERASED

FORMAT = 1

# Ids appear bare in briefings, so they can hold nothing but letters and digits.
Id = Annotated[str, Meta(pattern=r"\A[a-z]{1,4}-[0-9a-z]{1,40}\Z")]
OptionalId = Annotated[str, Meta(pattern=r"\A([a-z]{1,4}-[0-9a-z]{1,40})?\Z")]
Ids = Annotated[list[Id], Meta(max_length=MAX_ITEMS)]
# These only keep a number storable. The limit that a hub applies is in `planners.py`.
Generation = Annotated[int, Meta(ge=0, lt=2**31)]
Depth = Annotated[int, Meta(ge=1, lt=2**31)]
Name = Annotated[str, Meta(max_length=500)]
Texts = Annotated[list[str], Meta(max_length=MAX_ITEMS)]


class Record(Request, kw_only=True, tag_field="type", omit_defaults=True):
    """One thing that happened. It is a `Request` so that it is checked and redacted like one."""

    prose: ClassVar[tuple[str, ...]] = ()
    """The fields that an erasure destroys."""

    id: Id
    at: str
    agent: Name
    handle: Name = ""
    origin: Name = ""
    """The machine or tool where it was first written."""

    @property
    def identity(self) -> str:
        """Equal for two records that say the same thing, on any hub."""
        return self.id

    @property
    def has_text(self) -> bool:
        return any(getattr(self, name) not in ("", *BLANKS) for name in self.prose)


class Revision(Record, kw_only=True):
    """A step in the history of a memory. `id` names the step, and `memory` the memory."""

    memory: OptionalId = ""
    """By default the memory that has `key`, or else a new one with this `id`."""
    key: Name = ""
    parents: Ids | None = None
    """The revisions that it replaces. By default, the latest ones from the same origin."""
    depth: Depth = 1
    """One more than that of its deepest parent."""


class Memory(Revision, kw_only=True, tag="memory"):
    prose = ("title", "text", "subject", "predicate", "object")

    yields: bool = False
    """It was written in conflict with a revision of the same depth, which stays in force."""
    generation: Generation = 0
    """How often its memory had been erased, as far as its author knew."""
    kind: Kind = "note"
    title: Title = ""
    text: str
    topics: Topics = []
    files: Texts = []
    branch: Name = ""
    importance: Importance = USUAL_IMPORTANCE
    expires_at: str = ""
    subject: Title = ""
    predicate: Title = ""
    object: Title = ""
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


class Forgetting(Revision, kw_only=True, tag="forgetting"):
    pass


class Handoff(Record, kw_only=True, tag="handoff"):
    prose = ("title", "summary")

    title: str = ""
    summary: str
    files: Texts = []
    branch: Name = ""
    to: Name = ""
    todos: Ids = []
    done: Ids = []
    decisions: Ids = []


class Todo(Record, kw_only=True, tag="todo"):
    prose = ("text",)

    text: str
    after: Ids = []
    to: Name = ""
    handoff: OptionalId = ""


class TodoOrder(Record, kw_only=True, tag="todo.order"):
    """The todo `id` must wait for others."""

    after: Ids

    @property
    def identity(self) -> str:
        return f"{self.id} after {' '.join(sorted(self.after))}"


class TodoEnd(Record, kw_only=True, tag="todo.end"):
    """The todo `id` is finished. Done beats dropped, and then the earlier beats the later."""

    state: Literal["done", "dropped"]

    @property
    def identity(self) -> str:
        return f"{self.id} {self.state} {self.at} {self.handle}"


class Erasure(Record, kw_only=True, tag="erasure"):
    """The prose of the revision, handoff or todo `id` is to be destroyed."""

    memory: OptionalId = ""
    generation: Generation = 0
    """With `memory`: so is that of every revision of it that has a lower generation."""

    @property
    def identity(self) -> str:
        return f"{self.id} erased {self.at}"


TYPES: dict[str, type[Record]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (Memory, Todo, Handoff, Forgetting, TodoOrder, TodoEnd, Erasure)
}


def stable_id(prefix: str, *parts: object) -> str:
    """The id that the same `parts` give on any machine. One made from text must not be stored."""
    return id_from(prefix, sha256(msgspec.json.encode(parts)).digest()[:12])


def as_dict(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(record)
    return fields


def blanks(record: Record, mark: str = ERASED) -> dict[str, Any]:
    """What the prose of `record` is when it travels without its text."""
    return {name: mark if name in ("text", "summary") else "" for name in record.prose}


def blanked(record: Record, mark: str = ERASED) -> Record:
    """`record` without its text. A memory's topics and files would hint at it, so they go too."""
    hints: dict[str, Any] = {"topics": [], "files": []} if isinstance(record, Memory) else {}
    return msgspec.structs.replace(record, **blanks(record, mark), **hints)
