"""A memory as the hub reads it: one row of its history."""

from typing import Literal

from msgspec import Struct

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
USUAL_IMPORTANCE = 5
DISPUTED = "[disputed] "
"""Goes before a text that has a rival."""


class Memory(Struct):
    log: str
    rev: str
    id: str
    depth: int
    yields: int
    standing: str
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
    expires_at: int
    saved: int
    saved_at: int
    entry: int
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
    def is_aside(self) -> bool:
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
