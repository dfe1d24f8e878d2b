"""Handing off, and reading what was handed off."""

from typing import Annotated

from hub.base.batching import first_page
from hub.base.ids import new_id
from hub.base.names import EVERYONE
from hub.base.paths.spelling import normalise_all
from hub.base.times import SECOND
from hub.brain.saving import record_decisions
from hub.chats.handoff.results import HandoffPage, Recorded, item_of
from hub.engine.operation import reads, writes
from hub.engine.request import MAX_ITEMS, InProject, InSession, doc
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Invalid, NotFound, TooLarge
from hub.work import edits
from hub.work import handoffs as table
from hub.work.handoffs import HandedOff
from hub.work.leases import ending, limits
from hub.work.leases import table as leases
from hub.work.sessions import presence
from hub.work.todos import board
from hub.work.todos.changes import TodoDone

MOST_LISTED = 250
"""Todos, done and decisions together. A handoff is one transaction, which others wait for."""


class Handoff(InSession):
    """Record what you did, decided and left, and free your leases. Call it before you stop.

    Todos that you took and did not finish are open again.
    """

    summary: Annotated[str, doc("What you did, and the state that it is in", hint=True)]
    title: Annotated[str, doc("A headline")] = ""
    todos: Annotated[list[str], doc("New work left", hint=True, max_length=MAX_ITEMS)] = []
    done: Annotated[list[str], doc("Ids of finished todos", hint=True, max_length=MAX_ITEMS)] = []
    decisions: Annotated[list[str], doc("Each with its why", hint=True, max_length=MAX_ITEMS)] = []
    files: Annotated[
        list[str],
        doc(
            "The files concerned; by default, those you hold or edited",
            paths=True,
            max_length=MAX_ITEMS,
        ),
    ] = []
    to: Annotated[
        str, doc("Reserve your leases and todos for this agent", hint=True, max_length=200)
    ] = ""
    keep: Annotated[
        bool, doc("Only a checkpoint: keep your leases and taken todos", hidden=True)
    ] = False

    def repeatable(self) -> bool:
        return True


@writes(Handoff, tool=True, positional=("summary",))
def handoff(tx: WriteTransaction, request: Handoff) -> Recorded:
    if not request.summary.strip():
        raise Invalid("`summary` must say what you did, and the state that it is in.")
    if (listed := len(request.todos) + len(request.done) + len(request.decisions)) > MOST_LISTED:
        raise TooLarge(
            f"`todos`, `done` and `decisions` have {listed:,} items, and a handoff may have "
            f"{MOST_LISTED}. Record some first with todo or remember."
        )
    me, handoff_id = tx.me, new_id("h")
    to = presence.recipient(tx, request.to).replace(EVERYONE, "")
    held = [lease for lease in leases.of_session(tx, me.handle) if not lease.reserved_for]
    files = _files(tx, request, [lease.path for lease in held])
    done = board.find(tx, request.done)
    held = [] if request.keep else held

    for finished in done:
        board.finish(tx, finished, TodoDone)
    reserved = [lease for lease in held if to and not lease.automatic]
    until = tx.now + max((lease.ttl for lease in reserved), default=leases.DEFAULT_TTL) * SECOND
    todos = [] if request.keep else board.reopen_taken(tx, me.handle, me.actor, to, until)
    todos += [board.add(tx, text, (), to, until, handoff_id) for text in _distinct(request.todos)]
    decisions = record_decisions(tx, _distinct(request.decisions), files)
    if reserved:
        ending.reserve(tx, reserved, to)
    released = [lease for lease in held if not to or lease.automatic]
    ending.end(tx, released, "handoff")
    change = HandedOff(
        handoff_id,
        request.summary,
        title=request.title,
        files=files,
        branch=me.branch,
        to=to,
        todos=todos,
        done=[finished.id for finished in done],
        decisions=decisions,
    )
    index = tx.record(change).index
    me.working = me.working if request.keep else 0
    freed, kept = ([lease.path for lease in group] for group in (released, reserved))
    return Recorded(handoff_id, index, todos, freed, kept, to, not to or presence.is_known(tx, to))


def _files(tx: WriteTransaction, request: Handoff, held: list[str]) -> list[str]:
    """Files that the caller did not name are never a reason to refuse its handoff."""
    if request.files:
        return list(limits.by_key(request.files, tx.me.checkout).values())
    worked_on = held + edits.unreported(tx, tx.me.handle)
    return normalise_all(worked_on[:MAX_ITEMS], tx.me.checkout)


def _distinct(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip()]


class Handoffs(InProject):
    """List handoffs, newest first."""

    before: Annotated[str, doc("Only those older than this one, by its id", max_length=200)] = ""
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 20


@reads(Handoffs)
def handoffs(tx: ReadTransaction, request: Handoffs) -> HandoffPage:
    before = table.by_id(tx, request.before) if request.before else None
    if request.before and before is None:
        raise NotFound(f"No handoff has the id {request.before!r}.")
    rows = table.latest(tx, request.limit, before)
    page = first_page(rows, lambda row: len(row.title) + len(row.summary) + len(row.files))
    return HandoffPage([item_of(tx, row) for row in page])
