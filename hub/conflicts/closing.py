"""Conflicts that close by themselves.

Hundreds may do so at once. A transaction closes the first few, and leaves the rest to expiry,
which runs before anything else in that project.
"""

from hub.conflicts.changes import ConflictClosed, ConflictStep, ConflictWithdrawn
from hub.conflicts.table import SQL, find
from hub.core.call import Call
from hub.ledger.change import Actor

# Work is counted in paths, since each costs a few statements.
_MOST_WORK = 400
_WORK_OF_A_CONFLICT = 10


def leases_ended(call: Call, holder: str, by: Actor, *, already_ended: int = 0) -> None:
    """Close each conflict of which the holder has no lease left."""
    over = call.db.column(SQL.without_leases, holder=holder)
    _close(call, holder, over, ConflictClosed, by, _MOST_WORK - already_ended)


def withdraw_all(call: Call, requester: str, by: Actor) -> None:
    requested = call.db.column(SQL.requested_by, requester=requester)
    _close(call, requester, requested, ConflictWithdrawn, by, _MOST_WORK)


def _close(
    call: Call, handle: str, ids: list[str], step: type[ConflictStep], by: Actor, work_left: int
) -> None:
    for conflict_id in ids:
        if work_left <= 0:
            return call.finish_later(handle)
        change = step.of(find(call, conflict_id))
        call.ledger.append(change, by)
        work_left -= _WORK_OF_A_CONFLICT + len(change.held)
    return None
