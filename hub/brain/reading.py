"""Reads whole texts from the tables, without the search index."""

from hub.brain import documents, table
from hub.brain.memory import SQL, Memory
from hub.brain.results import Recalled, Recollection
from hub.core.call import View
from hub.errors import NotFound
from hub.storage.sql import Sql
from hub.text.slices import first_page


def in_full(view: View, name: str, limit: int, offset: int) -> Recalled:
    """A memory by its id, key, or the id of one of its texts; or a handoff or todo by its id."""
    name = name.strip()
    if found := table.named(view, name) or _holding_rev(view, name):
        db, memory = found
        if memory.forgotten:
            raise NotFound(
                f"Memory {memory.id} was forgotten. A person can bring it back with "
                f"`baton unforget {memory.id}`.",
                "forgotten",
            )
        others = db.all(Memory, SQL.history, id=memory.id, limit=limit + 1, offset=offset)
        page = first_page(others[:limit], Memory.size)
        return Recalled(
            results=[shown(db, memory)],
            mode="id",
            history=[shown(db, other) for other in page],
            more=len(others) > len(page),
        )
    for _, *row in view.db.rows(documents.SQL.handoff, id=name):
        return Recalled(results=[documents.shown(view.log, documents.of_handoff(*row))], mode="id")
    for _, *row in view.db.rows(documents.SQL.todo, id=name):
        return Recalled(results=[documents.shown(view.log, documents.of_todo(*row))], mode="id")
    raise NotFound(f"Nothing has the id or key {name!r}. Search for it with `query`.")


def _holding_rev(view: View, rev: str) -> tuple[Sql, Memory] | None:
    for db in (view.db, table.personal(view)):
        if (text := table.by_rev(db, rev)) and (memory := table.by_id(db, text.id)):
            return db, memory
    return None


def shown(db: Sql, memory: Memory) -> Recollection:
    return documents.shown(memory.log, documents.of_memory(memory, _state(db, memory)))


def _state(db: Sql, memory: Memory) -> str:
    if memory.erased:
        return "erased"
    if memory.standing != "current":
        return memory.standing
    if 0 < memory.expires_at <= db.bound["now"]:
        return "expired"
    return "disputed" if table.is_disputed(db, memory.id) else "current"
