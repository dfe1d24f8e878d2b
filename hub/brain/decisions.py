"""A handoff's decisions are memories."""

from hub.brain.anchors import anchor
from hub.brain.changes import MemorySaved
from hub.core.call import Call
from hub.text.ids import new_id

# Each decision repeats its handoff's files, so the rows would grow as their product.
MOST_TIES = 30
MOST_TIES_IN_ALL = 600


def record_decisions(call: Call, texts: list[str], files: list[str]) -> list[str]:
    ids, tied = [new_id("m") for _ in texts], ties(files, len(texts))
    for memory_id, text in zip(ids, texts, strict=True):
        decision = MemorySaved(
            id=memory_id,
            rev=memory_id,
            type="decision",
            text=text,
            files=tied,
            branch=call.me.branch,
        )
        call.record(decision)
    return ids


def ties(files: list[str], decisions: int) -> list[str]:
    """The files or, if they are too many, the deepest folders that cover them."""
    if not decisions:
        return []
    most = min(MOST_TIES, MOST_TIES_IN_ALL // decisions)
    depth = max((anchor(path).count("/") for path in files), default=0)
    while len(files) > most and depth:
        files = list(dict.fromkeys(_cut(path, depth) for path in files))
        depth -= 1
    return files[:most]


def _cut(path: str, depth: int) -> str:
    return "/".join(anchor(path).split("/")[:-1][:depth]) or path
