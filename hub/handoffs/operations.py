"""Handing off, and reading what was handed off."""

from typing import Annotated

from hub.brain.decisions import record_decisions
from hub.chats import edits
from hub.core.call import Call, View
from hub.core.operation import reads, writes
from hub.core.request import MAX_ITEMS, InProject, InSession, doc
from hub.errors import Invalid, NotFound, TooLarge
from hub.handoffs import table
from hub.handoffs.changes import HandedOff
from hub.handoffs.results import HandoffPage, Recorded, item_of
from hub.leases import ending, limits
from hub.leases import table as leases
from hub.leases.paths import normalise_all
from hub.sessions import presence
from hub.sessions.names import EVERYONE
from hub.text.ids import new_id
from hub.text.slices import first_page
from hub.text.times import SECOND
from hub.todos import board
from hub.todos.changes import TodoDone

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
def handoff(call: Call, request: Handoff) -> Recorded:
    if not request.summary.strip():
        raise Invalid("`summary` must say what you did, and the state that it is in.")
    if (listed := len(request.todos) + len(request.done) + len(request.decisions)) > MOST_LISTED:
        raise TooLarge(
            f"`todos`, `done` and `decisions` have {listed:,} items, and a handoff may have "
            f"{MOST_LISTED}. Record some first with todo or remember."
        )
    me, handoff_id = call.me, new_id("h")
    to = presence.recipient(call, request.to).replace(EVERYONE, "")
    held = [lease for lease in leases.of_session(call, me.handle) if not lease.reserved_for]
    files = _files(call, request, [lease.path for lease in held])
    done = board.find(call, request.done)
    held = [] if request.keep else held

    for finished in done:
        board.finish(call, finished, TodoDone)
    reserved = [lease for lease in held if to and not lease.automatic]
    until = call.now + max((lease.ttl for lease in reserved), default=leases.DEFAULT_TTL) * SECOND
    todos = [] if request.keep else board.reopen_taken(call, me.handle, me.actor, to, until)
    todos += [board.add(call, text, (), to, until, handoff_id) for text in _said(request.todos)]
    decisions = record_decisions(call, _said(request.decisions), files)
    if reserved:
        ending.reserve(call, reserved, to)
    released = [lease for lease in held if not to or lease.automatic]
    ending.end(call, released, "handoff")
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
    index = call.record(change).index
    me.working = me.working if request.keep else 0
    freed, kept = ([lease.path for lease in group] for group in (released, reserved))
    return Recorded(
        handoff_id, index, todos, freed, kept, to, not to or presence.is_known(call, to)
    )


def _files(call: Call, request: Handoff, held: list[str]) -> list[str]:
    """Files that the caller did not name are never a reason to refuse its handoff."""
    if request.files:
        return list(limits.by_key(request.files, call.me.checkout).values())
    worked_on = held + edits.unreported(call, call.me.handle)
    return normalise_all(worked_on[:MAX_ITEMS], call.me.checkout)


def _said(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip()]


class Handoffs(InProject):
    """List handoffs, newest first."""

    before: Annotated[str, doc("Only those older than this one, by its id", max_length=200)] = ""
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 20


@reads(Handoffs)
def handoffs(view: View, request: Handoffs) -> HandoffPage:
    before = table.by_id(view, request.before) if request.before else None
    if request.before and before is None:
        raise NotFound(f"No handoff has the id {request.before!r}.")
    rows = table.latest(view, request.limit, before)
    page = first_page(rows, lambda row: len(row.title) + len(row.summary) + len(row.files))
    return HandoffPage([item_of(view, row) for row in page])
