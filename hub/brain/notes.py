"""What the team knows about the files that a session was just granted."""

from itertools import islice

from hub.brain import anchors, table
from hub.brain.memory import SQL, Memory
from hub.core.call import Call
from hub.leases import comparing
from hub.text.quoting import name, quote
from hub.text.times import ago

MOST_NOTES = 5
# However many memories a file has, its claim reads only the latest.
_READ_FOR_A_PATH = 20
_READ_IN_ALL = 300
_PATHS_LOOKED_UP = 100  # Of one claim, which other projects wait for.
_WIDTH = 400


def about(call: Call, paths: dict[str, str]) -> list[str]:
    """Others' memories about `paths`, given by key, that no claim has yet shown this session."""
    if not call.ledger.finds_any(SQL.any_ties):
        return []
    tied = _tied_to(call, paths)
    if not tied:
        return []
    memories = [memory for rev in tied if (memory := table.by_rev(call.db, rev))]
    memories.sort(
        key=lambda m: (m.importance, m.kind in ("decision", "bugfix"), m.at), reverse=True
    )
    shown, left = memories[:MOST_NOTES], len(memories) - MOST_NOTES
    call.db.run_each(SQL.note, ({"rev": m.rev} for m in shown), handle=call.handle)
    notes = [_note(call, memory, tied[memory.rev]) for memory in shown]
    return notes + ["There are more memories about these files: recall their names."] * (left > 0)


def _tied_to(call: Call, paths: dict[str, str]) -> dict[str, str]:
    """Revisions of memories, each with a path that it is about."""
    near: set[tuple[str, ...]] = set()
    for key in islice(paths, _PATHS_LOOKED_UP):
        terms = anchors.search_terms(key)
        near.update(call.db.rows(SQL.unnoted, handle=call.handle, limit=_READ_FOR_A_PATH, **terms))
        if len(near) >= _READ_IN_ALL:
            break
    partners = comparing.overlapping(call, (key for _, key in near), paths)
    return {rev: paths[partners[key]] for rev, key in sorted(near) if key in partners}


def _note(call: Call, memory: Memory, path: str) -> str:
    by = f"{name(memory.id)}, {name(memory.author)}, {ago(memory.at, call.now)}"
    by += ", disputed: recall its id for both texts" * table.is_disputed(call.db, memory.id)
    return f"{memory.kind.capitalize()} about {name(path)} ({by}): {quote(memory.headline, _WIDTH)}"
