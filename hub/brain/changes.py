"""The ledger's changes to memories, and the rule that picks each memory's current text.

A memory's history is a graph of steps. A step saves a text or forgets the memory, and names the
steps that it replaces as its parents. The rule depends only on which steps exist, so hubs that
receive them in different orders agree. `Standing` in memory.py lists the possible outcomes.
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
    """The id of this step, which is the same on every hub."""
    parents: list[str] = []
    """The steps that it replaces."""
    depth: int = 1
    """Its revision number: one more than that of its deepest parent."""
    yields: bool = False
    """Whether it conflicts with a text of the same depth, and leaves that one current."""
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
    """In a conflict, the session that wrote the other text. It gets a notice."""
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
    """Hides a memory. A text that is not among its parents stays visible."""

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
    """Store a step, and work out the standing of its memory's steps again."""
    db = Sql(db.tx, **db.bound, id=columns["id"])
    is_text = bool(columns["type"])
    is_first = db.value(SQL.is_known) is None
    if parents:
        db.run_each(SQL.add_parent, ({"rev": parent} for parent in parents))
        db.run_each(SQL.set, ({"rev": parent} for parent in parents), standing="replaced")
    if is_first and is_text:  # By far the commonest case.
        db.run(SQL.add, **columns, standing="current")
        _link_files(db, columns["rev"], columns["files"])
        return
    standing = "rival" if is_text else "forgetting"
    is_replaced = db.value(SQL.is_replaced, rev=columns["rev"])
    db.run(SQL.add, **columns, standing="replaced" if is_replaced else standing)
    _choose_current(db)


def _choose_current(db: Sql) -> None:
    db.run(SQL.clear_forgotten)
    db.run(SQL.unlink_files)
    if contenders := db.rows(SQL.contenders):
        (winner, _, files), *others = contenders
        # The winner is written even if it stays, so that the search index reads it again.
        db.run(SQL.set, rev=winner, standing="current")
        losers = ({"rev": rev} for rev, standing, _ in others if standing == "current")
        db.run_each(SQL.set, losers, standing="rival")
        _link_files(db, winner, files)
    elif last := db.value(SQL.last):
        db.run(SQL.set, rev=last, standing="forgotten")


def _link_files(db: Sql, rev: str, files: str) -> None:
    # A memory about every file would be shown with every claim.
    keys = set(map(index_key, unpack(files))) - {"**"}
    db.run_each(SQL.link_file, ({"key": key, "anchor": anchor(key)} for key in keys), rev=rev)
