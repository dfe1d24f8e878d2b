"""Ending work, and saving a checkpoint in the middle of it. Both are handoffs."""

import re
from typing import Annotated

from adapters.soul import shapes
from adapters.soul.common import MOST_MEMORIES, AsAgent, Reply, arrive, remember
from adapters.soul.memory import upsert_entities
from adapters.soul.work import Decisions, Files, changes_of
from hub.base.names import fold
from hub.base.quoting import plural
from hub.brain.memory import SQL, Memory
from hub.chats.handoff.operations import Handoff, handoff
from hub.chats.handoff.results import Recorded
from hub.engine.operation import AnyOperation, writes
from hub.engine.request import MAX_ITEMS, doc
from hub.engine.result import Result
from hub.engine.retries import Retry
from hub.engine.transaction import WriteTransaction
from hub.storage.sql import unpack
from hub.work import handoffs
from hub.work.leases import limits
from hub.work.todos import board

_LOOK_BACK = 500
_DONE = re.compile(r"(?:done\b:?|\[x\])\s*(.+)", re.DOTALL)

Todos = Annotated[
    list[str],
    doc('Work left. Old todos stay: "done: ID" closes one', hint=True, max_length=MAX_ITEMS),
]


class Report(AsAgent, kw_only=True):
    summary: Annotated[str, doc("What you did, and the state that it is in", hint=True)]
    todo: Todos = []
    decisions: Decisions = []

    def repeatable(self) -> bool:
        return True


class WorkEnd(Report, kw_only=True):
    """Call before you stop. Records what you did, decided and left, and frees your files."""

    title: Annotated[str, doc("A headline")]
    entities: Annotated[list[shapes.Entity], doc("Things to keep", max_length=MOST_MEMORIES)] = []
    insights: Annotated[
        list[str], doc("What you learned", hint=True, max_length=MOST_MEMORIES)
    ] = []


@writes(WorkEnd)
def n2_work_end(tx: WriteTransaction, request: WorkEnd) -> Reply:
    if first := _arrive_again(tx, n2_work_end, request):
        return Reply(first.for_model())
    for text in filter(str.strip, dict.fromkeys(request.insights)):
        remember(tx, shapes.insight(text, request.title[:200]))
    upsert_entities(tx, request.entities)
    recorded = _hand_off(tx, request, request.title, keep=False)
    return Reply(f"{recorded.for_model()}{_earlier_todos(tx, recorded)}")


class KvSave(Report, kw_only=True, rename="camel"):
    """Save where the work stands, and keep your files. The next briefing starts from it."""

    files_created: Files = []
    files_modified: Files = []


@writes(KvSave)
def n2_kv_save(tx: WriteTransaction, request: KvSave) -> Reply:
    if first := _arrive_again(tx, n2_kv_save, request):
        return Reply(first.for_model())
    if note := changes_of(request, request.files_created, request.files_modified).note(
        request.checkout
    ):
        remember(tx, note)
    recorded = _hand_off(tx, request, "", keep=True)
    return Reply(f"Saved as {recorded.id}. You keep your files.{_earlier_todos(tx, recorded)}")


def _arrive_again(tx: WriteTransaction, tool: AnyOperation, request: Report) -> Result | None:
    """Join the session. If this call is a retry, return the result of the first try."""
    arrive(tx, request)
    return Retry(tool.name, request, tool.result, "").first_result(tx)


def _hand_off(tx: WriteTransaction, request: Report, title: str, *, keep: bool) -> Recorded:
    logged = _logged(tx)
    files = [path for note in logged if note.kind == "note" for path in unpack(note.files)]
    decided = {memory.text for memory in logged if memory.kind == "decision"}
    todos, done = _sort_todos(tx, request.todo)
    translated = Handoff(
        session=tx.me.id,
        summary=request.summary,
        title=title,
        todos=todos,
        done=done,
        decisions=[text for text in request.decisions if text not in decided],
        files=limits.fitting(dict.fromkeys(files)),
        keep=keep,
    )
    recorded: Recorded = handoff.function(tx, translated)
    return recorded


def _logged(tx: WriteTransaction) -> list[Memory]:
    """What was logged for the caller, or with nobody at work, since the last handoff."""
    earlier = [row for row in handoffs.latest(tx, _LOOK_BACK) if not row.origin]
    own = max((row.entry for row in earlier if row.handle == tx.handle), default=-1)
    anyones = max((row.entry for row in earlier), default=-1)
    since = {tx.handle: own, tx.principal.user: anyones}
    return [
        memory
        for memory in reversed(tx.db.all(Memory, SQL.latest, limit=_LOOK_BACK))
        if memory.saved > since.get(memory.handle, memory.saved)
        and (memory.kind == "decision" or shapes.WORK_LOG in unpack(memory.topics))
    ]


def _sort_todos(tx: WriteTransaction, listed: list[str]) -> tuple[list[str], list[str]]:
    """The new todos and the finished ones. Soul's prompts list every open todo each time."""
    known = {_plain(name): row.id for row in board.unfinished(tx) for name in (row.text, row.id)}
    new, done = {}, []
    for text in listed:
        marked = _DONE.fullmatch(plain := _plain(text))
        if marked and marked[1] in known:
            done.append(known[marked[1]])
        elif marked and re.fullmatch(r"t-\w+", marked[1]):
            done.append(marked[1])  # Finished already, or an error that says there is no such id.
        elif plain not in known:
            new[plain] = text
    return list(new.values()), done


def _plain(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(".")


def _earlier_todos(tx: WriteTransaction, recorded: Recorded) -> str:
    earlier = sum(board.count(tx, state, MAX_ITEMS) for state in board.UNFINISHED)
    if (earlier := earlier - len(recorded.todos)) <= 0:
        return ""
    return f'\nStill open from before: {plural(earlier, "todo")}. "done: ID" in `todo` closes one.'
