"""The brain's part of a briefing."""

from collections.abc import Iterable
from itertools import islice

from hub.base.names import PERSONAL
from hub.base.quoting import name, names, quote
from hub.base.times import ago
from hub.brain import table
from hub.brain.memory import SQL, Memory
from hub.chats.briefing.layout import Brief, Section
from hub.engine.context import RequestContext
from hub.engine.transaction import ReadTransaction
from hub.storage.sql import unpack

RELEVANT, WELL_MATCHED = 0.2, 0.45
_FOR_A_TASK, _FOR_A_PROMPT = 8, 3
# More are asked for than are shown, since some may be too trivial to show.
_ASKED_FOR = 20
# Everyone works on these, so a memory that was written on one is not about that branch.
_TRUNKS = ("main", "master", "trunk", "develop")


async def pick(context: RequestContext, task: str) -> list[str]:
    """The ids of memories that suit the task. Runs before the briefing's transaction."""
    return await _search(context, task, RELEVANT)


async def matching(context: RequestContext, text: str) -> list[tuple[str, str]]:
    """The few memories that match a prompt well: each id, with a line that quotes it."""
    ids = await _search(context, text, WELL_MATCHED)

    def quoted(tx: ReadTransaction) -> list[tuple[str, str]]:
        memories = _in_force(tx, ids, _FOR_A_PROMPT)
        return [(memory.id, _line(memory, 300, tx.now)) for memory in memories]

    return await context.read(quoted, quick=True) if ids else []


async def _search(context: RequestContext, text: str, min_score: float) -> list[str]:
    from hub.brain.hints import for_task  # It needs asyncio, which commands do without.

    logs = [context.log, context.principal.personal_log]
    return await for_task(context.hub, logs, text, min_score, _ASKED_FOR) if text.strip() else []


def _in_force(tx: ReadTransaction, ids: Iterable[str], most: int) -> list[Memory]:
    """The index may lag, so what it found is read again."""
    found = (table.by_id(tx.db, each) or table.by_id(table.personal(tx), each) for each in ids)
    kept = (m for m in found if m and not (m.forgotten or m.is_blank or m.is_trivial))
    return list(islice(kept, most))


def sections(brief: Brief) -> list[Section]:
    db, own, limit = brief.tx.db, table.personal(brief.tx), brief.depth + 1
    listed: set[str] = set()

    def section(title: str, memories: Iterable[Memory], more: str, first: int) -> Section:
        lines = {m.id: _item(brief, m) for m in memories if not (m.id in listed or m.is_trivial)}
        listed.update(lines)
        shown = list(lines.values())[: brief.depth]
        return Section(
            title, shown, more, first, has_more=len(lines) > len(shown), memory_ids=list(lines)
        )

    def new(query: str, **params: object) -> list[Memory]:
        return [m for m in db.all(Memory, query, limit=limit, **params) if m.entry >= brief.since]

    preferences = own.all(Memory, SQL.of_kind, kind="preference", limit=limit)
    preferences += db.all(Memory, SQL.of_kind, kind="preference", limit=limit)
    preferences.sort(key=lambda memory: memory.user != brief.tx.principal.user)
    parts = [section("Preferences", preferences, "recall with kind=preference", 5)]
    if brief.level != "L1":
        suited = _in_force(brief.tx, brief.picked, _FOR_A_TASK)
        parts.append(section("Memories for your task", suited, "recall with a query", 3))
    decisions = new(SQL.of_kind, kind="decision")
    parts.append(section("Decisions", decisions, "recall with kind=decision", 2))
    if brief.level != "L1":
        others = new(SQL.important)
        if brief.branch and brief.branch not in _TRUNKS:
            others = _interleaved(others, new(SQL.of_branch, branch=brief.branch))
        if brief.level == "L3" or not brief.task:
            others += new(SQL.latest_for_briefing)
        parts += [section("Memories", others, "recall", 2), _conflicts(brief)]
    return parts


def _interleaved(one: list[Memory], other: list[Memory]) -> list[Memory]:
    placed = [*enumerate(one), *enumerate(other)]
    return [memory for _, memory in sorted(placed, key=lambda pair: pair[0])]


def _line(memory: Memory, width: int, now: int) -> str:
    about = [memory.kind, memory.id, name(memory.author or "unknown", 60), ago(memory.at, now)]
    if memory.key:
        about.append(f"key {name(memory.key, 60)}")
    if memory.origin:
        about.append(f"from {name(memory.origin, 60)}")
    if memory.log.startswith(PERSONAL):
        about.append("personal")
    return f"{quote(memory.headline, width)} ({', '.join(about)})"


def _item(brief: Brief, memory: Memory) -> str:
    item = _line(memory, brief.width, brief.tx.now)
    if brief.level == "L3":
        for label, packed in (("Files", memory.files), ("Topics", memory.topics)):
            item += f"\n  {label}: {names(texts)}" if (texts := unpack(packed)) else ""
    return item


def _conflicts(brief: Brief) -> Section:
    rivals = brief.tx.db.all(Memory, SQL.changed_last, standing="rival", limit=brief.depth)
    lines = {
        rival.id: f"{name(rival.key or rival.id)} has two texts: read them with recall "
        f"id={name(rival.id)}"
        for rival in rivals
        if rival.entry >= brief.since
    }
    return Section("Memories in conflict", list(lines.values()), "baton memories disputed")
