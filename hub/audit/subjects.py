"""Works out which entries hold the text of what a person named."""

import re
from collections.abc import Iterator

from msgspec import Struct

from hub.audit.changes import SQL
from hub.audit.selection import all_kinds
from hub.brain import table as memories
from hub.brain.changes import MemorySaved
from hub.core.call import View
from hub.erasures import table as erasures
from hub.erasures.changes import SQL as ERASURES
from hub.errors import NotFound
from hub.ledger.change import KINDS
from hub.ledger.damage import open_stored
from hub.ledger.entry import Opened
from hub.ledger.log import entries_from
from hub.storage.sql import Sql
from hub.text.quoting import name

_LEAVES_AT_ONCE = 1000


class Subject(Struct):
    log: str
    id: str
    """Empty if a single entry was named, by its index."""
    indexes: list[int]
    generation: int = 0
    """For a memory, the generation that erasing it starts."""

    def intact(self, db: Sql) -> dict[int, int]:
        """Its entries that have text, with their sizes. A memory may have gained a revision."""
        if not self.generation:
            return dict(db.rows(ERASURES.intact, entries=self.indexes))
        texts = reversed(db.all(erasures.Text, ERASURES.texts, id=self.id))
        return {text.entry: text.size for text in texts if text.generation < self.generation}


def look_up(view: View, db: Sql, named: str) -> Subject:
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
    for holder in (db, memories.personal(view)):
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
        while rows := db.rows(SQL.leaves_of_kind, kind=kind, start=start, limit=_LEAVES_AT_ONCE):
            start = rows[-1][0] + 1
            mentions = (open_stored(i, leaf, None) for i, leaf in rows if wanted.encode() in leaf)
            yield from (e for e in mentions if getattr(e.change, "id", "") == wanted)
