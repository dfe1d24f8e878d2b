"""Memories in the ledger, and which text of a memory is in force.

A step is a text or a forgetting, and names as its parents the steps that it replaces. Of the texts
that nothing replaces, one is `current` and any other is a `rival`: a conflict. If there is none,
the last text stands as `forgotten`. So hubs that have the same steps agree, in any order.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from hub.base.paths.spelling import index_key
from hub.base.quoting import name, quote
from hub.brain.anchors import anchor
from hub.brain.memory import USUAL_IMPORTANCE
from hub.engine.result import Notice
from hub.ledger.change import Change, Source, Stamp, Table, authorship
from hub.storage.sql import Queries, Sql, pack, unpack
from hub.work.messages.notices import Announced

PROSE = ("title", "text", "subject", "predicate", "object")

MEMORIES = Table("memories", key=("rev",), prose=dict.fromkeys(PROSE, "saved"))
MEMORY_PARENTS = Table("memory_parents", key=("id", "parent"))
MEMORY_FILES = Table("memory_files", key=("anchor", "entry", "key"))

SQL = Queries(__file__, "revisions")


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


def add_step(db: Sql, columns: Mapping[str, Any], parents: Sequence[str]) -> None:
    db = Sql(db.tx, **db.bound, id=columns["id"])
    is_text, is_first = bool(columns["type"]), db.value(SQL.is_known) is None
    if parents:
        db.run_each(SQL.add_parent, ({"rev": parent} for parent in parents))
        db.run_each(SQL.set, ({"rev": parent} for parent in parents), standing="replaced")
    if is_first and is_text:  # By far the commonest case.
        db.run(SQL.add, **columns, standing="current")
        _tie(db, columns["rev"], columns["files"])
        return
    standing = "rival" if is_text else "forgetting"
    is_replaced = db.value(SQL.is_replaced, rev=columns["rev"])
    db.run(SQL.add, **columns, standing="replaced" if is_replaced else standing)
    _elect(db)


def _elect(db: Sql) -> None:
    db.run(SQL.unmark)
    db.run(SQL.untie)
    if live := db.rows(SQL.live):
        (winner, _, files), *others = live
        # The winner is written even if it stays, so that the search index reads it again.
        db.run(SQL.set, rev=winner, standing="current")
        deposed = ({"rev": rev} for rev, standing, _ in others if standing == "current")
        db.run_each(SQL.set, deposed, standing="rival")
        _tie(db, winner, files)
    elif last := db.value(SQL.last):
        db.run(SQL.set, rev=last, standing="forgotten")


def _tie(db: Sql, rev: str, files: str) -> None:
    keys = set(map(index_key, unpack(files))) - {"**"}  # What is about every file is about none.
    db.run_each(SQL.tie, ({"key": key, "anchor": anchor(key)} for key in keys), rev=rev)
