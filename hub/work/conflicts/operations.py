"""Listing conflicts, and ending them: by the agents, or by a person."""

from typing import Annotated, Literal

from hub.base.paths.spelling import index_key
from hub.base.times import SECOND, span
from hub.engine.operation import reads, writes
from hub.engine.request import MAX_ITEMS, InProject, InSession, doc
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Refused
from hub.storage.sql import unpack
from hub.work.conflicts import changes, table
from hub.work.conflicts.results import Dispute, Disputes, Resolved
from hub.work.conflicts.table import Conflict
from hub.work.leases import claiming, comparing, ending, limits
from hub.work.leases import table as leases
from hub.work.leases.results import Claimed
from hub.work.sessions import presence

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
def resolve(tx: WriteTransaction, request: Resolve) -> Resolved:
    conflict, action, note = table.find(tx, request.conflict), request.action, request.note
    _require_party(tx, conflict, action)
    if not conflict.live:
        return Resolved(conflict.state, Dispute.of(conflict), was_over=True)
    if action == "take_over":
        return _take_over(tx, conflict, note)
    if action == "yield":
        return _hand_over(tx, conflict, changes.ConflictYielded, "yielded", note)
    step = changes.ConflictKept if action == "keep" else changes.ConflictEscalated
    if (conflict.state, conflict.note) != (step.state, note):
        tx.record(step.of(conflict, note))
    return _resolved(tx, conflict)


def _require_party(tx: WriteTransaction, conflict: Conflict, action: str) -> None:
    allowed = {
        "yield": [conflict.holder],
        "keep": [conflict.holder],
        "take_over": [conflict.requester],
        "escalate": [conflict.requester, conflict.holder],
    }[action]
    if tx.me.handle not in allowed:
        raise Refused(
            f"Only {' or '.join(allowed)} may {action} in conflict {conflict.id}. The holder may "
            "yield or keep; the requester may take_over or escalate.",
            "not_your_move",
        )


def _take_over(tx: WriteTransaction, conflict: Conflict, note: str) -> Resolved:
    other = "ask your user to decide" if conflict.state == "escalated" else "escalate"
    if conflict.answered:
        raise Refused(
            f"{conflict.holder} answered and keeps the lease. Wait for it, or {other}.", "kept"
        )
    if (left := conflict.answer_due_at - tx.now) > 0:
        raise Refused(
            f"{conflict.holder} has five minutes to answer, and {span(left)} of them are left. "
            f"Do other work until then, or {other}.",
            "too_early",
        )
    return _hand_over(tx, conflict, changes.ConflictTakenOver, "taken_over", note)


def _hand_over(
    tx: WriteTransaction,
    conflict: Conflict,
    step: type[changes.ConflictStep],
    cause: str,
    note: str,
) -> Resolved:
    """End the holder's leases, and grant the refused claim before anyone else can step in."""
    # Read the leases first. After the step they are not contested, so their end would wake nobody.
    held = leases.by_keys(tx, conflict.holder, table.remaining_keys(tx, conflict.id))
    tx.record(step.of(conflict, note))
    ending.end(tx, held, cause, note=note)
    result = _resolved(tx, conflict)
    is_own = tx.handle == conflict.requester
    requester = tx.me if is_own else presence.by_handle(tx, conflict.requester)
    if requester and requester.working and requester.seen_at + conflict.ttl * SECOND > tx.now:
        theirs = tx.in_log(tx.log)
        theirs.session = requester
        result.claim = _repeat_claim(theirs, conflict, with_notes=is_own)
        presence.save_schedule(tx, requester)
        tx.signal(ending.reservation_topic(tx.log, requester.handle))  # It may be waiting.
    return result


def _repeat_claim(tx: WriteTransaction, conflict: Conflict, with_notes: bool) -> Claimed | None:
    """Claim again what the requester was refused, without what a third session holds."""
    wanted = {index_key(path): path for path in unpack(conflict.wanted)}
    held = [lease.key for lease in leases.overlapping(tx, wanted) if lease.excludes(tx.me)]
    taken = comparing.overlapping(tx, wanted, held)
    free = limits.fitting(path for key, path in wanted.items() if key not in taken)
    if not free:
        return None
    return claiming.attempt(
        tx,
        free,
        reason=conflict.reason,
        ttl=conflict.ttl,
        automatic=bool(conflict.automatic),
        with_notes=with_notes,
        passes_waiters=True,  # The paths were freed for the requester, not for whoever waits.
    )


def _resolved(tx: ReadTransaction, conflict: Conflict) -> Resolved:
    current = table.find(tx, conflict.id)
    return Resolved(current.state, Dispute.of(current))


class Decide(InProject):
    """Settle a conflict as a person: the holder keeps its lease, or loses it to the requester."""

    conflict: ConflictId
    winner: Annotated[Literal["holder", "requester"], doc("Whom to side with")]
    note: Note = ""


@writes(Decide, role="admin", positional=("conflict", "winner"))
def decide(tx: WriteTransaction, request: Decide) -> Resolved:
    conflict = table.find(tx, request.conflict)
    if not conflict.live:
        raise Refused(f"Conflict {conflict.id} is already over ({conflict.state}).")
    if request.winner == "requester":
        return _hand_over(tx, conflict, changes.ConflictDecided, "broken", request.note)
    tx.record(changes.ConflictKept.of(conflict, request.note))
    return _resolved(tx, conflict)


class Conflicts(InProject):
    """List the conflicts that are not over, newest first."""

    settled: Annotated[bool, doc("Also list those that are over")] = False
    limit: Annotated[int, doc("At most this many of each", ge=1, le=MAX_ITEMS)] = 100


@reads(Conflicts)
def conflicts(tx: ReadTransaction, request: Conflicts) -> Disputes:
    found = table.latest(tx, request.limit)
    found += table.latest(tx, request.limit, live=False) if request.settled else []
    return Disputes([Dispute.of(conflict) for conflict in found])
