"""Reads a log's changes that the search index lacks, a page at a time."""

from collections.abc import Sequence

from hub.base.batching import first_page
from hub.brain import documents, memory, table
from hub.brain.documents import SQL
from hub.brain.memory import Memory
from hub.ledger.change import BLANKS
from hub.ledger.entry import open_stored
from hub.ledger.log import size_of
from hub.search.protocol import Document, Position, Update
from hub.storage.sql import Sql

# A page is read on the event loop, so it is small.
PAGE = 32
_PAGE_CHARACTERS = 32 * 1024
_ERASING = ("erasure", "erasure.hidden", "erasure.undone")

_Changed = tuple[int, Document | None]
"""A ledger entry's index, and the document that it changed, if any."""


def position_at(db: Sql, size: int) -> Position:
    return Position(size, bytes(db.value(SQL.entry_hashes, index=size - 1) or b"")[:32])


def next_update(db: Sql, indexed: Position) -> Update | None:
    """The next page of changes, or None if the index is up to date."""
    log, size = db.bound["log"], size_of(db)
    if position_at(db, indexed.size) != indexed:  # A backup was restored, or another database used.
        return Update(log, Position(), reset=True)
    if indexed.size == size:
        return None
    page = Sql(db.tx, log=log, start=indexed.size, limit=PAGE)
    sources = _changes_by_source(page)
    changes = sorted((row for rows in sources for row in rows), key=lambda row: row[0])
    # An entry changes at most one row of each source, so a full page ends at a whole entry.
    end = min((rows[-1][0] + 1 for rows in sources if len(rows) == PAGE), default=size)
    # Indexing long texts is slow, and every search waits for it.
    fitting = first_page(changes, lambda row: len(row[1].text) if row[1] else 0, _PAGE_CHARACTERS)
    if len(fitting) < len(changes):
        end = min(end, fitting[-1][0] + 1)

    update = Update(log, position_at(db, end), erase=bool(page.value(SQL.erasure, end=end)))
    for entry, document in changes:
        if entry >= end or document is None:
            continue
        if document.state in ("forgotten", "dropped") or document.text in BLANKS:
            update.drop.append(document.id)
        else:
            update.put.append(documents.for_index(document))
    return update


def _changes_by_source(page: Sql) -> list[Sequence[_Changed]]:
    """Up to a page of changes from each table and kind of entry, each in ledger order."""
    memories = page.all(Memory, memory.SQL.changed, standing="current")
    forgotten = page.all(Memory, memory.SQL.changed, standing="forgotten")
    disputed = page.column(memory.SQL.disputed, ids=[m.id for m in memories]) if memories else []
    return [
        [
            (m.entry, documents.of_memory(m, "disputed" if m.id in disputed else "current"))
            for m in memories
        ],
        [(m.entry, documents.of_memory(m, "forgotten")) for m in forgotten],
        [(entry, documents.of_handoff(*row)) for entry, *row in page.rows(SQL.changed_handoffs)],
        [(entry, documents.of_todo(*row)) for entry, *row in page.rows(SQL.changed_todos)],
        *(_touched_by(page, kind) for kind in _ERASING),
    ]


def _touched_by(page: Sql, kind: str) -> list[_Changed]:
    """The subjects of erasure entries. Those do not update `entry` in the rows that they change."""
    entries = page.all(open_stored, SQL.of_kind, kind=kind)
    subjects = {entry.stamp.index: getattr(entry.change, "subject", "") for entry in entries}
    found = {subject: _document(page, subject) for subject in set(subjects.values())}
    return [(index, found[subject]) for index, subject in subjects.items()]


def _document(db: Sql, subject: str) -> Document | None:
    if found := table.by_id(db, subject):
        is_disputed = not found.forgotten and table.is_disputed(db, subject)
        return documents.of_memory(found, "disputed" if is_disputed else found.standing)
    return documents.handoff_or_todo(db, subject)


def outdated(db: Sql, indexed: Position) -> list[str]:
    """The ids under which the index may still hold erased text. This reads whole tables.

    That includes an erased revision whose successor has yet to be indexed.
    """
    return db.column(SQL.outdated, start=indexed.size)
