"""Turns a `remember` request into the text to record."""

import re
from typing import TYPE_CHECKING

from hub.brain import labelled, table
from hub.brain.changes import MemorySaved
from hub.brain.memory import USUAL_IMPORTANCE, Memory
from hub.core.call import Call
from hub.errors import Invalid
from hub.leases.limits import by_key
from hub.storage.sql import unpack
from hub.text.ids import new_id
from hub.text.times import DAY, HOUR, MINUTE, SECOND, WEEK

if TYPE_CHECKING:
    from hub.brain.operations.remember import Remember

TASK_LIFE = 14 * DAY

_UNITS = {"s": SECOND, "m": MINUTE, "h": HOUR, "d": DAY, "w": WEEK, "y": 365 * DAY}
_TTL = r"(\d{1,10}(?:\.\d+)?) ?(s|m|h|d|w|y|(?:sec|second|min|minute|hour|day|week|year)s?)?"
_LONGEST_LIFE = 100 * _UNITS["y"]


def draft_of(call: Call, request: "Remember", current: Memory | None, project: str) -> MemorySaved:
    """What the request leaves out of kind, topics, files and importance stays as in `current`."""
    if not request.text.strip():
        raise Invalid("`text` must say what to remember.")
    triple = [part.strip() for part in (request.subject, request.predicate, request.object)]
    if any(triple) and not all(triple):
        raise Invalid("A fact needs `subject`, `predicate` and `object`. Give all three, or none.")
    current = None if current is None or current.forgotten or current.is_blank else current
    usual_kind = current.kind if current else "note"
    kind = request.kind or ("fact" if all(triple) else usual_kind)
    topics = unpack(current.topics) if current else []
    files = unpack(current.files) if current else []
    importance = current.importance if current else USUAL_IMPORTANCE
    life = _life(str(request.ttl), TASK_LIFE if kind == "task" else 0)
    key, rev = table.key_name(request.key), new_id("m")
    checkout, branch = (call.me.checkout, call.me.branch) if call.session else ("", "")
    draft = MemorySaved(
        id=table.id_for(call.log, key) if key else rev,
        rev=rev,
        type=kind,
        text=request.text,
        files=files if request.files is None else [*by_key(request.files, checkout).values()],
        branch=branch,
        title=request.title.strip(),
        key=key,
        topics=topics if request.topics is None else split_topics(request.topics),
        importance=importance if request.importance is None else importance_of(request.importance),
        expires_at=life and call.now + life,
        subject=triple[0],
        predicate=triple[1],
        object=triple[2],
        confidence=None if request.confidence is None else round(request.confidence * 1000),
        project=project,
    )
    return labelled.masked(draft, current.key if current else key)


def split_topics(sent: list[str]) -> list[str]:
    """Each topic once. `db, ops` is two, as people and models mean it."""
    topics = (topic.strip() for item in sent for topic in item.split(","))
    return list(dict.fromkeys(filter(None, topics)))


def importance_of(sent: float) -> int:
    """Many models assume a scale from 0 to 1."""
    return max(1, round(sent * 10 if sent < 1 else sent))


def _life(ttl: str, default: int) -> int:
    """In milliseconds, or 0 for ever."""
    words = ttl.strip().lower()
    if words in ("", "null"):
        return default
    if words == "never":
        return 0
    if match := re.fullmatch(_TTL, words):
        life = round(float(match[1]) * _UNITS[(match[2] or "s")[0]])
        if life <= _LONGEST_LIFE:
            return life
    raise Invalid(
        f"`ttl` is {ttl[:60]!r}. Give seconds, a length such as 12h or 7d (up to 100 years), "
        "or never."
    )
