"""Turns a `remember` request into the text to record."""

import re
from typing import Annotated, Literal

from hub.base.ids import new_id
from hub.base.times import DAY, HOUR, MINUTE, SECOND, WEEK
from hub.brain import table
from hub.brain.changes import MemorySaved
from hub.brain.masking import masked
from hub.brain.memory import USUAL_IMPORTANCE, Kind, Memory
from hub.engine.request import MAX_ITEMS, InSession, doc
from hub.engine.transaction import WriteTransaction
from hub.errors import Invalid
from hub.storage.sql import unpack
from hub.work.leases.limits import by_key

TASK_TTL = 14 * DAY

_UNITS = {"s": SECOND, "m": MINUTE, "h": HOUR, "d": DAY, "w": WEEK, "y": 365 * DAY}
_TTL = r"(\d{1,10}(?:\.\d+)?) ?(s|m|h|d|w|y|(?:sec|second|min|minute|hour|day|week|year)s?)?"
_LONGEST_TTL = 100 * _UNITS["y"]


Title = Annotated[str, doc("A headline", max_length=1000)]
Topic = Annotated[str, doc("A topic", max_length=200)]
Topics = Annotated[list[Topic], doc("Words to filter by", max_length=100)]
Files = Annotated[
    list[str], doc("Shown to whoever claims these", hint=True, paths=True, max_length=MAX_ITEMS)
]
Importance = Annotated[float, doc("1 to 10, default 5", hint=True, ge=0, le=10)]


class Remember(InSession, kw_only=True):
    """Save what a later agent should know: a decision, bugfix, discovery or preference.

    A fact also takes a subject, predicate and object. Writing to a key adds a revision; what the
    call leaves out of kind, topics, files and importance stays as it was.
    """

    text: Annotated[str, doc("Best as What / Why / Where / Learned", hint=True)]
    title: Title = ""
    kind: Annotated[Kind, doc("By default, note")] | None = None
    key: Annotated[
        str, doc("Stable name; writing it again adds a revision", hint=True, max_length=200)
    ] = ""
    base: Annotated[int, doc("The revision that you read", hint=True, ge=0)] = 0
    scope: Annotated[
        Literal["project", "personal"], doc("personal: only this user, in every project", hint=True)
    ] = "project"
    topics: Topics | None = None
    files: Files | None = None
    importance: Importance | None = None
    ttl: Annotated[str | int, doc("Expire after: seconds, 7d, or never", hint=True)] = ""
    subject: Annotated[str, doc("Of a fact: what it is about", max_length=1000)] = ""
    predicate: Annotated[str, doc("Of a fact: the relation", max_length=1000)] = ""
    object: Annotated[str, doc("Of a fact: the value", max_length=1000)] = ""
    confidence: Annotated[float, doc("Of a fact: 0 to 1", hint=True, ge=0, le=1)] | None = None
    id: Annotated[str, doc("Revise this memory", hidden=True, max_length=200)] = ""

    def repeatable(self) -> bool:
        return True


def draft_of(
    tx: WriteTransaction, request: Remember, current: Memory | None, project: str
) -> MemorySaved:
    """The change to record. Kind, topics, files and importance default to those of `current`."""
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
    lifetime = _parse_ttl(str(request.ttl), TASK_TTL if kind == "task" else 0)
    key, rev = table.key_name(request.key), new_id("m")
    checkout, branch = (tx.me.checkout, tx.me.branch) if tx.session else ("", "")
    draft = MemorySaved(
        id=table.id_for(tx.log, key) if key else rev,
        rev=rev,
        type=kind,
        text=request.text,
        files=files if request.files is None else [*by_key(request.files, checkout).values()],
        branch=branch,
        title=request.title.strip(),
        key=key,
        topics=topics if request.topics is None else split_topics(request.topics),
        importance=importance if request.importance is None else importance_of(request.importance),
        expires_at=tx.now + lifetime if lifetime else 0,
        subject=triple[0],
        predicate=triple[1],
        object=triple[2],
        confidence=None if request.confidence is None else round(request.confidence * 1000),
        project=project,
    )
    return masked(draft, current.key if current else key)


def split_topics(sent: list[str]) -> list[str]:
    """The distinct topics. Callers often send several in one string, such as `db, ops`."""
    topics = (topic.strip() for item in sent for topic in item.split(","))
    return list(dict.fromkeys(filter(None, topics)))


def importance_of(sent: float) -> int:
    """An importance from 1 to 10. A fraction is scaled up, since many models assume 0 to 1."""
    return max(1, round(sent * 10 if sent < 1 else sent))


def _parse_ttl(ttl: str, default: int) -> int:
    """How long a memory lasts, in milliseconds. 0 means for ever."""
    words = ttl.strip().lower()
    if words in ("", "null"):
        return default
    if words == "never":
        return 0
    if match := re.fullmatch(_TTL, words):
        lifetime = round(float(match[1]) * _UNITS[(match[2] or "s")[0]])
        if lifetime <= _LONGEST_TTL:
            return lifetime
    raise Invalid(
        f"`ttl` is {ttl[:60]!r}. Give seconds, a length such as 12h or 7d (up to 100 years), "
        "or never."
    )
