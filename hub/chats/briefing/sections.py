"""The sections of a briefing that come from the project's work: handoffs, todos and conflicts."""

import re
from collections import Counter
from collections.abc import Sequence

from hub.base.quoting import name, names, quote
from hub.base.times import WEEK, ago
from hub.chats.briefing.layout import Brief, Section
from hub.ledger.entry import author_of
from hub.storage.sql import unpack
from hub.work import handoffs
from hub.work.conflicts import table as conflicts
from hub.work.todos import board
from hub.work.todos.results import items

_MOST_TODOS_COUNTED = 200
_HANDOFFS = {"L1": 1, "L2": 5, "L3": 10}
_FILES = {"L1": 3, "L2": 6, "L3": 25}
_COMMON_WORDS = (
    "about added after also been before done each from have into just more need needs next only "
    "over should some still than that them then there they this were what when which will with"
)


def listed_paths(brief: Brief, paths: Sequence[str]) -> str:
    """As many paths as the level allows, and fewer if they are long."""
    most = _FILES[brief.level]
    while most > 1 and len(names(paths, most)) > 2 * brief.width:
        most //= 2
    return names(paths, most)


def on_branch(branch: str) -> str:
    return f" on {name(branch, 60)}" if branch else ""


def recent_handoffs(brief: Brief) -> Section:
    tx, most = brief.tx, _HANDOFFS[brief.level]
    latest = handoffs.latest(tx, most + 1)
    # One that was meant for the reader comes first, however many followed it.
    mine = handoffs.addressed(tx, 1) if tx.session else []
    mine = [row for row in mine if row.at > tx.now - WEEK]
    rows = mine + [row for row in latest[:most] if row not in mine]
    rows = [row for row in rows if row.entry >= brief.since]
    lines = [_handoff(brief, row, is_first=place == 0) for place, row in enumerate(rows)]
    has_more = len(latest) > most and latest[most].entry >= brief.since
    return Section("Last handoffs", lines, "recall with kind=handoff", has_more=has_more)


def _handoff(brief: Brief, row: handoffs.Row, is_first: bool) -> str:
    tx = brief.tx
    to_me = tx.session and tx.session.answers_to(row.recipient)
    to = f" to {'you' if to_me else row.recipient}" if row.recipient else ""
    origin = f" via {name(row.origin, 40)}" if row.origin else ""
    title = f"{quote(row.title, brief.width // 2)} " if row.title else ""
    width = brief.room // 5 if is_first else 2 * brief.width
    author = name(author_of(row.handle, row.agent), 80)
    line = f"{author}{to}{on_branch(row.branch)}{origin}, {ago(row.at, tx.now)}"
    line += f" ({row.id}): {title}{quote(row.summary, width)}"
    if len(row.summary) > width:
        line += " (cut; recall its id for all)"
    if files := unpack(row.files):
        line += f"\n  Files: {listed_paths(brief, files)}"
    return line


def keywords(brief: Brief) -> str:
    """Words that recur in recent handoffs, so that a short briefing hints at what to recall."""
    rows = handoffs.latest(brief.tx, 10)
    texts = (f"{row.title[:200]} {row.summary[:600]}".lower() for row in rows)
    counts = Counter(word for text in texts for word in set(re.findall(r"[^\W\d]\w{3,19}", text)))
    ranked = sorted(counts.keys() - _COMMON_WORDS.split(), key=lambda word: (-counts[word], word))
    recurring = [word for word in ranked[:10] if counts[word] > 1]
    return f"\nRecent keywords: {quote(' '.join(recurring))}" if recurring else ""


def todos(brief: Brief) -> Section:
    tx, depth, since = brief.tx, brief.depth, brief.since
    taken = board.newest(tx, "taken", depth)
    mine = [row for row in taken if row.taker == tx.handle]
    mine += board.addressed(tx, depth) if tx.session else []
    fresh = board.newest(tx, "open", depth, since)
    # Newest first, but those of one handoff in the order in which they were written.
    fresh.sort(key=lambda row: (row.blocked, -row.added_at, row.added))
    others = [] if since else taken
    rows = list({row.id: row for row in mine + fresh + others}.values())[:depth]
    lines = [item.line(brief.width) for item in items(tx, rows)]
    counts = [board.count(tx, state, _MOST_TODOS_COUNTED) for state in board.UNFINISHED]
    return Section(
        "Open todos",
        lines,
        "todo with action=list",
        first=4,
        total=sum(counts),
        has_more=_MOST_TODOS_COUNTED in counts,
    )


def disputes(brief: Brief) -> Section:
    lines = [
        f"{c.id} ({c.state}): {c.requester} wants {listed_paths(brief, unpack(c.held))} "
        f"from {c.holder}"
        for c in conflicts.latest(brief.tx, brief.depth)
        if brief.level == "L3" or brief.tx.handle in (c.requester, c.holder)
    ]
    return Section("Conflicts", lines, "ledger with kind=conflict")
