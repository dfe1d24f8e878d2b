"""Reads a ledger as records. Sessions, leases, messages and who has taken a todo are left out.

So is any text that is not in force. Its record is still listed, because hubs agree on what is in
force only if each knows every revision.
"""

from collections.abc import Iterator
from typing import Any

from hub.base.batching import first_page
from hub.base.times import rfc3339
from hub.brain.changes import MemoryForgotten, MemorySaved
from hub.brain.memory import confidence_of
from hub.errors import Refused
from hub.ledger.change import WITHHELD, authorship
from hub.ledger.entry import Opened, open_stored
from hub.ledger.erasures.changes import ProseErased, ProseShown
from hub.ledger.log import entries_at, size_of
from hub.oversight.exchange import records
from hub.oversight.exchange.checking import label
from hub.oversight.exchange.plans import SQL
from hub.oversight.exchange.records import Record
from hub.oversight.exchange.requests import ListRecords, RecordPage
from hub.storage.sql import Sql
from hub.work.handoffs import HandedOff
from hub.work.todos.changes import TodoAdded, TodoDone, TodoDropped, TodoMoved, TodoOrdered

_PAGE_BYTES = 1024 * 1024
_WITH_PROSE = (MemorySaved, HandedOff, TodoAdded)
_SELF_CONTAINED = (*_WITH_PROSE, MemoryForgotten, TodoOrdered, TodoDone, TodoDropped)
_KINDS = [change.kind for change in (*_SELF_CONTAINED, ProseErased, ProseShown)]
_COPIED_FROM_MEMORY = (
    "key parents depth yields generation title text subject predicate object topics files "
    "importance branch"
)


def page(db: Sql, request: ListRecords) -> RecordPage:
    size = size_of(db)
    start = _position(db, request.cursor, size)
    stop = min(size, start + request.limit)
    sizes = dict(db.rows(SQL.sizes, start=start, stop=stop, kinds=_KINDS))
    indexes = first_page(list(sizes), sizes.__getitem__, _PAGE_BYTES)
    if len(indexes) < len(sizes):
        stop = indexes[-1] + 1
    listed = _records(db, [*_revived_todos(db, start, stop), *indexes])
    found = [records.as_dict(record) for record in listed]
    return RecordPage(found, _cursor(db, stop), _cursor(db, size))


def _revived_todos(db: Sql, start: int, stop: int) -> list[int]:
    """The earlier entries that added a todo which was dropped, and is done in this page.

    Such a todo may have been listed without its text, so it is listed again.
    """
    done = _todo_ids(db, TodoDone, start, stop)
    added = dict(db.rows(SQL.added_before, ids=sorted(done), start=start)) if done else {}
    dropped = _todo_ids(db, TodoDropped, min(added.values()), stop) if added else ()
    return [index for todo_id, index in added.items() if todo_id in dropped]


def _todo_ids(db: Sql, move: type[TodoMoved], start: int, stop: int) -> set[str]:
    entries = db.all(open_stored, SQL.of_kind, kind=move.kind, start=start, stop=stop)
    return {entry.change.id for entry in entries if isinstance(entry.change, move)}


def _cursor(db: Sql, size: int) -> str:
    """A cursor includes the last entry's hash, so that no other ledger accepts it."""
    return f"{size}-{bytes(db.value(SQL.hashes, idx=size - 1) or b'')[:12].hex()}" if size else ""


def _position(db: Sql, cursor: str, size: int) -> int:
    digits = cursor.partition("-")[0]
    position = min(size, int(digits)) if digits.isdecimal() else 0
    if cursor != _cursor(db, position):
        raise Refused(
            "That cursor is from another ledger, or from before a restore. Start without one.",
            "unknown_cursor",
        )
    return position


def records_of(entry: Opened) -> list[Record]:
    """The records of one entry, read without the tables. An erased entry gives an erasure too."""
    if not isinstance(entry.change, _SELF_CONTAINED):
        return []
    record = _record(entry)
    if not entry.erased:
        return [record]
    return [records.blanked(record), records.Erasure(id=record.id, **_author(entry))]


def erasure_of(record_id: str, entry: Opened) -> list[Record]:
    """The erasure of one record, if a person on this hub made or accepted it."""
    change = entry.change
    if not isinstance(change, ProseErased) or (change.source and not change.accepted):
        return []
    memory = change.subject if change.generation else ""
    author = _author(entry)
    return [records.Erasure(id=record_id, memory=memory, generation=change.generation, **author)]


def _records(db: Sql, indexes: list[int]) -> Iterator[Record]:
    in_force = set(db.column(SQL.in_force, indexes=indexes))
    for entry in entries_at(db, indexes):
        change = entry.change
        if isinstance(change, ProseErased):
            for erased in entries_at(db, change.entries):
                if isinstance(erased.change, _WITH_PROSE):
                    yield from erasure_of(_record(erased).id, entry)
        elif isinstance(change, ProseShown):  # While it was hidden, it was passed on without text.
            yield from _records(db, change.entries)
        elif isinstance(change, _WITH_PROSE) and not (
            entry.erased or entry.stamp.index in in_force
        ):
            yield records.blanked(_record(entry), WITHHELD)
        else:
            yield from records_of(entry)[:1]  # Its erasure has an entry of its own, further on.


def _author(entry: Opened) -> dict[str, Any]:
    author = authorship(entry.stamp, getattr(entry.change, "source", None))
    at, handle = rfc3339(author.at), label(author.handle)
    return {"at": at, "agent": author.agent, "handle": handle, "origin": author.origin}


def _record(entry: Opened) -> Record:
    def fields(names: str) -> dict[str, Any]:
        return _author(entry) | {name: getattr(change, name) for name in names.split()}

    match change := entry.change:
        case MemorySaved():
            return records.Memory(
                id=change.rev,
                memory="" if change.key or change.id == change.rev else change.id,
                kind=change.type,  # type: ignore[arg-type]  # It was checked when it was saved.
                confidence=confidence_of(change.confidence),
                expires_at=rfc3339(change.expires_at) if change.expires_at else "",
                **fields(_COPIED_FROM_MEMORY),
            )
        case MemoryForgotten():
            return records.Forgetting(
                id=change.rev, memory=change.id, **fields("key parents depth")
            )
        case HandedOff():
            return records.Handoff(
                **fields("id title summary files branch to todos done decisions")
            )
        case TodoAdded():
            return records.Todo(**fields("id text after to handoff"))
        case TodoOrdered():
            return records.TodoOrder(**fields("id after"))
    return records.TodoEnd(**fields("id state"))
