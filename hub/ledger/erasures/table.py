"""Finds erasures, and the texts that they cover.

An erasure of a memory starts its next generation, and covers every revision of an earlier one. A
revision has the latest generation that its author knew of. So what was written elsewhere without
knowing of the erasure is covered whenever it arrives, and what was written afterwards is not.
"""

from msgspec import Struct

from hub.ledger.change import Source
from hub.ledger.erasures.changes import SQL
from hub.storage.sql import Sql

_EVER = 2**53


class Erasure(Struct, frozen=True):
    id: str
    generation: int
    state: str
    origin: str
    agent: str
    handle: str
    at: int
    changed_at: int

    @property
    def source(self) -> Source:
        return Source(origin=self.origin, agent=self.agent, handle=self.handle, at=self.at)


class Text(Struct):
    """A revision, handoff or todo whose entry has not been erased."""

    entry: int
    size: int
    record: str
    generation: int
    is_blank: int
    """Whether the tables hold a placeholder: it is hidden, or it arrived without its text."""
    is_hidden: int


def covering(db: Sql, record: str, memory: str, generation: int) -> Erasure | None:
    """The erasure, proposed or accepted, that covers a revision, handoff or todo."""
    return db.one(Erasure, SQL.covering, record=record, memory=memory, generation=generation)


def proposed(db: Sql, subject: str) -> list[Erasure]:
    return db.all(Erasure, SQL.proposed, id=subject)


def texts(db: Sql, subject: str) -> list[tuple[Text, Erasure | None]]:
    """The texts of a memory, handoff or todo, each with the erasure that covers it."""
    found = db.all(Text, SQL.texts, id=subject)
    return [(text, covering(db, text.record, subject, text.generation)) for text in found]


def subject_of(db: Sql, record: str) -> str:
    """A revision's memory. Any other id stands for itself."""
    return str(db.value(SQL.memory_of, id=record) or record)


def generation_of(db: Sql, memory: str, before: int = _EVER) -> int:
    return int(db.value(SQL.generation, id=memory, before=before) or 0)


def next_generation(db: Sql, memory: str) -> int:
    return 1 + int(db.value(SQL.greatest_generation, id=memory) or 0)
