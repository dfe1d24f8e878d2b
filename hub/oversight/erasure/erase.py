"""The erase operation, which finds the entries that hold a text and destroys it."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from hub.base.quoting import name, names
from hub.brain import table as memories
from hub.brain.changes import MemorySaved
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import doc
from hub.engine.result import Result
from hub.engine.transaction import ReadTransaction
from hub.errors import NotFound
from hub.ledger.change import KINDS
from hub.ledger.entry import Entry, Opened, open_stored
from hub.ledger.erasures import table as erasures
from hub.ledger.erasures.changes import SQL as ERASURE_SQL
from hub.ledger.erasures.changes import ProseErased
from hub.ledger.log import SQL as LEDGER_SQL
from hub.ledger.log import entries_from
from hub.oversight.erasure.eraser import Eraser
from hub.oversight.history import pages
from hub.oversight.history.selection import all_kinds
from hub.oversight.scope import InLog
from hub.storage.sql import Sql

_LEAVES_AT_ONCE = 1000
_PREVIEWED = 20
_ELSEWHERE = [
    "backups and exports made before now",
    "git history and other hubs, if it was synced (run `baton sync` to pass the erasure on)",
    "the transcripts of agents that wrote or read it",
]
_IN_POSTGRESQL = "PostgreSQL's WAL, archives, standbys and unreused space (see docs/audit.md)"


class Subject(Struct):
    """What is to be erased."""

    log: str
    id: str
    """Empty if a single entry was named, by its index."""
    indexes: list[int]
    generation: int = 0
    """For a memory, the generation that erasing it starts."""

    def intact(self, db: Sql) -> dict[int, int]:
        """The size of each of its entries that has text. A memory's are looked up each time."""
        if not self.generation:
            return dict(db.rows(ERASURE_SQL.intact, entries=self.indexes))
        texts = reversed(db.all(erasures.Text, ERASURE_SQL.texts, id=self.id))
        return {text.entry: text.size for text in texts if text.generation < self.generation}


def look_up(tx: ReadTransaction, db: Sql, named: str) -> Subject:
    """`named` is an entry's index, any id, or a memory's key. A revision stands for its memory."""
    named, log = named.strip(), db.bound["log"]
    if re.fullmatch("#?[0-9]{1,15}", named):
        index = int(named.lstrip("#"))
        found = [entry for entry in entries_from(db, index, 1) if entry.stamp.index == index]
        if not found:
            raise NotFound(f"There is no entry {index} in the ledger of {name(log)}.")
        change = found[0].change
        if isinstance(change, MemorySaved):
            return _memory(db, change.id)
        return Subject(log, "", [index])
    for holder in (db, memories.personal(tx)):
        memory = memories.by_id(holder, named.lower()) or memories.by_rev(holder, named.lower())
        if memory := memory or memories.by_key(holder, named):
            return _memory(holder, memory.id)
    if indexes := [entry.stamp.index for entry in _about(db, named.lower())]:
        return Subject(log, named.lower(), indexes)
    raise NotFound(
        f"Nothing is called {name(named)}. Give the id of a memory, handoff, todo, message or "
        "conflict, a memory's key, or an entry's number from `baton ledger`."
    )


def _memory(db: Sql, memory_id: str) -> Subject:
    return Subject(db.bound["log"], memory_id, [], erasures.next_generation(db, memory_id))


def _about(db: Sql, wanted: str) -> Iterator[Opened]:
    """Messages have no table, and erasing is rare, so the entries themselves are searched."""
    for kind in all_kinds():
        change = KINDS[kind]
        if change is MemorySaved or not (change.prose and "id" in change.__struct_fields__):
            continue
        start = 0
        while rows := db.rows(
            LEDGER_SQL.leaves_of_kind, kind=kind, start=start, limit=_LEAVES_AT_ONCE
        ):
            start = rows[-1][0] + 1
            mentions = (open_stored(i, leaf, None) for i, leaf in rows if wanted.encode() in leaf)
            yield from (e for e in mentions if getattr(e.change, "id", "") == wanted)


class Erase(InLog, kw_only=True):
    """Destroy the text of a memory, in every revision, or of an entry. It cannot be undone.

    The ledger records who erased it, and all proofs stay valid. It needs the admin role, except
    for your own personal memories.
    """

    id: Annotated[
        str, doc("Any id, a memory's key, or an entry's number", min_length=1, max_length=500)
    ]
    dry_run: Annotated[bool, doc("Only show what would be erased")] = False


class ErasureReport(Result):
    id: str
    erased: list[int]
    """The entries whose text is now gone; in a dry run, those whose text would be."""
    index: int | None = None
    """The entry that records the erasure; of a large one, the first."""
    preview: list[Entry] = []
    """In a dry run, the last few of them."""
    copies: list[str] = []
    """Where the text may remain."""

    def for_model(self) -> str:
        if not self.erased:
            return f"{name(self.id)} has no text, or it is erased already."
        entries = names([f"#{index}" for index in self.erased], 10)
        lines = [f"Erased the text of {name(self.id)} ({entries}); entry {self.index} records it."]
        lines += ["Its ids, paths, key and topics stay. Copies of the text may remain in:"]
        return "\n".join(lines + [f"  - {place}" for place in self.copies])


@runs(Erase, idempotent=True)
async def erase(context: RequestContext, request: Erase) -> ErasureReport:
    def look(tx: ReadTransaction) -> tuple[Subject, Eraser, ErasureReport]:
        subject = look_up(tx, request.db(tx), request.id)
        eraser = Eraser(context.hub, subject.log, tx.principal, tx.session)
        eraser.require_right()
        db = Sql(tx.db.tx, log=subject.log)
        intact = list(subject.intact(db))
        preview = [row.opened().public() for row in pages.fetch(db, intact[-_PREVIEWED:])]
        return subject, eraser, ErasureReport(subject.id or request.id, intact, preview=preview)

    subject, eraser, dry_run = await context.read(look)
    if request.dry_run:
        return dry_run
    erasure = ProseErased([], subject.id, generation=subject.generation)
    recorded: dict[int, list[int]] = {}
    while sizes := await context.hub.read(subject.log, subject.intact):
        recorded |= await eraser.destroy(sizes, erasure)
    await eraser.scrub()  # Even if nothing was left: an earlier try may have stopped before this.
    erased = [entry for entries in recorded.values() for entry in entries]
    copies = [*_ELSEWHERE, _IN_POSTGRESQL] if context.hub.database.shared else _ELSEWHERE
    return ErasureReport(dry_run.id, erased, min(recorded, default=None), copies=copies)
