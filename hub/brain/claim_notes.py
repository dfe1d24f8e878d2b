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
_PATHS_LOOKED_UP = 100  # Of one claim, which other projects wait for.
_WIDTH = 400


def memory_notes(
    tx: WriteTransaction, paths: dict[str, str], near: Sequence[Lease], automatic: bool
) -> list[str]:
    """Others' memories about `paths`, given by key, that no claim has yet shown this session."""
    if not tx.ledger.finds_any(SQL.any_ties):
        return []
    tied = _tied_to(tx, paths)
    if not tied:
        return []
    memories = [memory for rev in tied if (memory := table.by_rev(tx.db, rev))]
    memories.sort(
        key=lambda m: (m.importance, m.kind in ("decision", "bugfix"), m.at), reverse=True
    )
    shown, left = memories[:MOST_NOTES], len(memories) - MOST_NOTES
    tx.db.run_each(SQL.note, ({"rev": m.rev} for m in shown), handle=tx.handle)
    notes = [_note(tx, memory, tied[memory.rev]) for memory in shown]
    return notes + ["There are more memories about these files: recall their names."] * (left > 0)


def _tied_to(tx: WriteTransaction, paths: dict[str, str]) -> dict[str, str]:
    """Revisions of memories, each with a path that it is about."""
    near: set[tuple[str, ...]] = set()
    for key in islice(paths, _PATHS_LOOKED_UP):
        terms = anchors.search_terms(key)
        near.update(tx.db.rows(SQL.unnoted, handle=tx.handle, limit=_READ_FOR_A_PATH, **terms))
        if len(near) >= _READ_IN_ALL:
            break
    partners = comparing.overlapping(tx, (key for _, key in near), paths)
    return {rev: paths[partners[key]] for rev, key in sorted(near) if key in partners}


def _note(tx: WriteTransaction, memory: Memory, path: str) -> str:
    by = f"{name(memory.id)}, {name(memory.author)}, {ago(memory.at, tx.now)}"
    by += ", disputed: recall its id for both texts" * table.is_disputed(tx.db, memory.id)
    return f"{memory.kind.capitalize()} about {name(path)} ({by}): {quote(memory.headline, _WIDTH)}"
