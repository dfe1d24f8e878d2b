"""A memory as the hub reads it: one row of its history."""

from typing import Literal

from msgspec import Struct

from hub.base.names import PERSONAL
from hub.ledger.change import BLANKS, ERASED
from hub.ledger.entry import author_of
from hub.storage.sql import Queries

SQL = Queries(__file__)

Kind = Literal[
    "decision",
    "bugfix",
    "architecture",
    "discovery",
    "pattern",
    "config",
    "preference",
    "task",
    "fact",
    "note",
]
Standing = Literal["current", "rival", "replaced", "forgetting", "forgotten"]
"""A step's place in its memory's history. These words are stored in the column `standing`.

- `current`: the text that readers get.
- `rival`: a text that conflicts with the current one. The memory is then called disputed.
- `replaced`: a step that a later one replaces.
- `forgetting`: a step that hides the memory. It has no text and no kind.
- `forgotten`: the last text of a hidden memory.
"""

USUAL_IMPORTANCE = 5
DISPUTED = "[disputed] "
"""Goes before a text that another conflicts with."""


def scope_of(log: str) -> str:
    return "personal" if log.startswith(PERSONAL) else "project"


def confidence_of(thousandths: int | None) -> float | None:
    """A stored confidence, on the scale of 0 to 1 that callers use."""
    return None if thousandths is None else thousandths / 1000


class Memory(Struct):
    """One step of a memory. `MemorySaved` explains the fields that come from the ledger."""

    log: str
    rev: str
    id: str
    depth: int
    yields: int
    standing: Standing
    key: str
    kind: str
    title: str
    text: str
    subject: str
    predicate: str
    object: str
    confidence: int | None
    topics: str
    files: str
    importance: int
    branch: str
    project: str
    user: str
    agent: str
    handle: str
    origin: str
    at: int
    """When its author wrote it, which may have been on another hub."""
    expires_at: int
    saved: int
    """The index of the ledger entry that holds its text."""
    saved_at: int
    """When this hub recorded it."""
    entry: int
    """The index of the ledger entry that last changed this row."""
    generation: int

    def size(self) -> int:
        return len(self.text) + len(self.files)

    @property
    def author(self) -> str:
        return author_of(self.handle, self.agent)

    @property
    def headline(self) -> str:
        return f"{self.title}: {self.text}" if self.title else self.text

    @property
    def is_trivial(self) -> bool:
        """Whether briefings leave it out, as they do an imported prompt."""
        return self.kind == "note" and self.importance == 1

    @property
    def forgotten(self) -> bool:
        return self.standing == "forgotten"

    @property
    def erased(self) -> bool:
        return self.text == ERASED

    @property
    def is_blank(self) -> bool:
        """Whether it is erased, or came from another hub without its text."""
        return self.text in BLANKS
