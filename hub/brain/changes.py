"""Memories in the ledger."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from hub.brain.memory import USUAL_IMPORTANCE
from hub.brain.standing import add_step
from hub.core.result import Notice
from hub.ledger.change import Change, Source, Stamp, Table, authorship
from hub.messages.announced import Announced
from hub.storage.sql import Sql, pack
from hub.text.quoting import name, quote

PROSE = ("title", "text", "subject", "predicate", "object")

MEMORIES = Table("memories", key=("rev",), prose=dict.fromkeys(PROSE, "saved"))
MEMORY_PARENTS = Table("memory_parents", key=("id", "parent"))
MEMORY_FILES = Table("memory_files", key=("anchor", "entry", "key"))


class MemorySaved(Announced, kw_only=True):
    kind = "memory.saved"
    prose = PROSE

    id: str
    rev: str
    """Names this text on every hub."""
    parents: list[str] = []
    """The steps that it replaces."""
    depth: int = 1
    """Its revision number: one more than that of its deepest parent."""
    yields: bool = False
    """Whether it was written in conflict with a text of the same depth, which stays in force."""
    key: str = ""
    type: str
    title: str = ""
    text: str
    subject: str = ""
    predicate: str = ""
    object: str = ""
    confidence: int | None = None
    """In thousandths."""
    topics: list[str] = []
    files: list[str] = []
    importance: int = USUAL_IMPORTANCE
    expires_at: int = 0
    branch: str = ""
    project: str = ""
    """For a personal memory, where it was written."""
    against: str = ""
    """The session to tell that it conflicts with its text."""
    source: Source | None = None
    generation: int = 0
    """How often the memory had been erased, as far as its author knew."""

    def apply(self, db: Sql, stamp: Stamp) -> None:
        add_step(db, self.columns(stamp), self.parents)
        if self.against:
            self.announce(db, stamp, self.against)

    def columns(self, stamp: Stamp) -> dict[str, Any]:
        author = authorship(stamp, self.source)
        return asdict(self) | {
            "topics": pack(self.topics),
            "files": pack(self.files),
            "username": stamp.by.user,
            "agent": author.agent,
            "handle": author.handle,
            "origin": author.origin,
            "written_at": author.at,
        }

    def touches(self) -> Sequence[str]:
        return self.files

    def describe(self) -> str:
        verb = f"saved revision {self.depth} of" if self.depth > 1 else "saved"
        verb = f"contested revision {self.depth} of" if self.yields else verb
        key = f" (key {name(self.key)})" if self.key else ""
        return f"{verb} {self.type} {self.id}{key}: {quote(self.title or self.text, 200)}"

    def notice(self, stamp: Stamp) -> Notice:
        return self._notice(
            stamp,
            f"{stamp.by.name} wrote another text for your memory {name(self.key or self.id)}",
            advice=f"Both are kept: read them with recall id={self.id}.",
        )


class MemoryForgotten(Change, kw_only=True):
    """A step without a text. A text that its author had not seen outlives it."""

    kind = "memory.forgotten"

    id: str
    rev: str
    parents: list[str]
    depth: int = 1
    key: str = ""
    source: Source | None = None

    def apply(self, db: Sql, stamp: Stamp) -> None:
        blank = MemorySaved(**asdict(self), type="", text="")
        add_step(db, blank.columns(stamp), self.parents)

    def describe(self) -> str:
        return f"forgot memory {self.id}" + (f" (key {name(self.key)})" if self.key else "")
