"""Listing conflicts, and ending them: by the agents, or by a person."""

from typing import Annotated, Literal

from hub.conflicts import changes, table
from hub.conflicts.results import Dispute, Disputes, Resolved
from hub.conflicts.table import Conflict
from hub.core.call import Call, View
from hub.core.operation import reads, writes
from hub.core.request import MAX_ITEMS, InProject, InSession, doc
from hub.errors import Refused
from hub.leases import claiming, comparing, ending, limits
from hub.leases import table as leases
from hub.leases.paths import index_key
from hub.leases.queue import Queue
from hub.leases.results import Claimed
from hub.sessions import presence
from hub.storage.sql import unpack
from hub.text.times import SECOND, span

ConflictId = Annotated[str, doc("The conflict's id", max_length=200)]
Note = Annotated[str, doc("Why; the other side sees it")]


class Resolve(InSession):
    """Answer a conflict. The holder may yield or keep. The requester may escalate to a person,
    or take_over after 5 unanswered minutes.
    """

    conflict: ConflictId
    action: Annotated[Literal["yield", "keep", "take_over", "escalate"], doc("What to do")]
    note: Note = ""


@writes(Resolve, tool=True, positional=("conflict", "action"), idempotent=True)
def resolve(call: Call, request: Resolve) -> Resolved:
    conflict, action, note = table.find(call, request.conflict), request.action, request.note
    _require_party(call, conflict, action)
    if not conflict.live:
        return Resolved(conflict.state, Dispute.of(conflict), was_over=True)
    if action == "take_over":
        return _take_over(call, conflict, note)
    if action == "yield":
        return _hand_over(call, conflict, changes.ConflictYielded, "yielded", note)
    step = changes.ConflictKept if action == "keep" else changes.ConflictEscalated
    if (conflict.state, conflict.note) != (step.state, note):
        call.record(step.of(conflict, note))
    return _resolved(call, conflict)


def _require_party(call: Call, conflict: Conflict, action: str) -> None:
    allowed = {
        "yield": [conflict.holder],
        "keep": [conflict.holder],
        "take_over": [conflict.requester],
        "escalate": [conflict.requester, conflict.holder],
    }[action]
    if call.me.handle not in allowed:
        raise Refused(
            f"Only {' or '.join(allowed)} may {action} in conflict {conflict.id}. The holder may "
            "yield or keep; the requester may take_over or escalate.",
            "not_your_move",
        )


def _take_over(call: Call, conflict: Conflict, note: str) -> Resolved:
    other = "ask your user to decide" if conflict.state == "escalated" else "escalate"
    if conflict.answered:
        raise Refused(
            f"{conflict.holder} answered and keeps the lease. Wait for it, or {other}.", "kept"
        )
    if (left := conflict.answer_due_at - call.now) > 0:
        raise Refused(
            f"{conflict.holder} has five minutes to answer, and {span(left)} of them are left. "
            f"Do other work until then, or {other}.",
            "too_early",
        )
    return _hand_over(call, conflict, changes.ConflictTakenOver, "taken_over", note)


def _hand_over(
    call: Call, conflict: Conflict, step: type[changes.ConflictStep], cause: str, note: str
) -> Resolved:
    """End the holder's leases, and grant the refused claim before anyone else can step in."""
    # Read first: once the step is recorded they no longer count as contested, and wake nobody.
    held = leases.by_keys(call, conflict.holder, table.standing_keys(call, conflict.id))
    call.record(step.of(conflict, note))
    ending.end(call, held, cause, note=note)
    result = _resolved(call, conflict)
    is_own = call.handle == conflict.requester
    requester = call.me if is_own else presence.by_handle(call, conflict.requester)
    if requester and requester.working and requester.seen_at + conflict.ttl * SECOND > call.now:
        theirs = call.in_log(call.log)
        theirs.session = requester
        result.claim = _repeat_claim(theirs, conflict, with_notes=is_own)
        presence.save_schedule(call, requester)
        call.signal(ending.reservation_topic(call.log, requester.handle))  # It may be waiting.
    return result


def _repeat_claim(call: Call, conflict: Conflict, with_notes: bool) -> Claimed | None:
    """As much of it as no third session holds."""
    wanted = {index_key(path): path for path in unpack(conflict.wanted)}
    held = [lease.key for lease in leases.overlapping(call, wanted) if lease.excludes(call.me)]
    taken = comparing.overlapping(call, wanted, held)
    free = limits.fitting(path for key, path in wanted.items() if key not in taken)
    if not free:
        return None
    return claiming.attempt(
        call,
        Queue(),  # The paths were freed for the requester, not for whoever waits.
        free,
        reason=conflict.reason,
        ttl=conflict.ttl,
        automatic=bool(conflict.automatic),
        with_notes=with_notes,
    )


def _resolved(view: View, conflict: Conflict) -> Resolved:
    current = table.find(view, conflict.id)
    return Resolved(current.state, Dispute.of(current))


class Decide(InProject):
    """Settle a conflict as a person: the holder keeps its lease, or loses it to the requester."""

    conflict: ConflictId
    winner: Annotated[Literal["holder", "requester"], doc("Whom to side with")]
    note: Note = ""


@writes(Decide, role="admin", command="conflicts decide", positional=("conflict", "winner"))
def decide(call: Call, request: Decide) -> Resolved:
    conflict = table.find(call, request.conflict)
    if not conflict.live:
        raise Refused(f"Conflict {conflict.id} is already over ({conflict.state}).")
    if request.winner == "requester":
        return _hand_over(call, conflict, changes.ConflictDecided, "broken", request.note)
    call.record(changes.ConflictKept.of(conflict, request.note))
    return _resolved(call, conflict)


class Conflicts(InProject):
    """List the conflicts that are not over, newest first."""

    settled: Annotated[bool, doc("Also list those that are over")] = False
    limit: Annotated[int, doc("At most this many of each", ge=1, le=MAX_ITEMS)] = 100


@reads(Conflicts)
def conflicts(view: View, request: Conflicts) -> Disputes:
    found = table.latest(view, request.limit)
    found += table.latest(view, request.limit, live=False) if request.settled else []
    return Disputes([Dispute.of(conflict) for conflict in found])
