"""What the team knows about the files that a session was just granted."""

from collections.abc import Sequence
from itertools import islice

from hub.base.quoting import name, quote
from hub.base.times import ago
from hub.brain import anchors, table
from hub.brain.memory import SQL, Memory
from hub.engine.transaction import WriteTransaction
from hub.work.leases import comparing
from hub.work.leases.table import Lease

MOST_NOTES = 5
# However many memories a file has, its claim reads only the latest.
_READ_FOR_A_PATH = 20
_READ_IN_ALL = 300
_PATHS_LOOKED_UP = 100  # A claim holds the write lock, so its work is bounded.
_WIDTH = 400


def memory_notes(
    tx: WriteTransaction, paths: dict[str, str], near: Sequence[Lease], automatic: bool
) -> list[str]:
    """Notes on other sessions' memories about `paths`. A session is shown each memory once."""
    if not tx.ledger.finds_any(SQL.any_file_links):
        return []
    linked = _linked_to(tx, paths)
    if not linked:
        return []
    memories = [memory for rev in linked if (memory := table.by_rev(tx.db, rev))]
    memories.sort(
        key=lambda m: (m.importance, m.kind in ("decision", "bugfix"), m.at), reverse=True
    )
    shown = memories[:MOST_NOTES]
    tx.db.run_each(SQL.mark_shown, ({"rev": m.rev} for m in shown), handle=tx.handle)
    notes = [_note(tx, memory, linked[memory.rev]) for memory in shown]
    if len(memories) > MOST_NOTES:
        notes.append("There are more memories about these files: recall their names.")
    return notes


def _linked_to(tx: WriteTransaction, paths: dict[str, str]) -> dict[str, str]:
    """Maps the `rev` of each memory found to one of the claimed paths that it is about."""
    near: set[tuple[str, ...]] = set()
    for key in islice(paths, _PATHS_LOOKED_UP):
        terms = anchors.search_terms(key)
        near.update(
            tx.db.rows(SQL.unshown_links, handle=tx.handle, limit=_READ_FOR_A_PATH, **terms)
        )
        if len(near) >= _READ_IN_ALL:
            break
    partners = comparing.overlapping(tx, (key for _, key in near), paths)
    return {rev: paths[partners[key]] for rev, key in sorted(near) if key in partners}


def _note(tx: WriteTransaction, memory: Memory, path: str) -> str:
    by = f"{name(memory.id)}, {name(memory.author)}, {ago(memory.at, tx.now)}"
    if table.is_disputed(tx.db, memory.id):
        by += ", disputed: recall its id for both texts"
    return f"{memory.kind.capitalize()} about {name(path)} ({by}): {quote(memory.headline, _WIDTH)}"
