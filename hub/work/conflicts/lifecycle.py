"""A refused claim opens conflicts, and they close when their leases end or their requester does.

Hundreds may close at once. A transaction closes the first few, and leaves the rest to expiry,
which runs before anything else in that project.
"""

from collections.abc import Sequence

from hub.base.ids import new_id
from hub.engine.transaction import WriteTransaction
from hub.ledger.change import Actor
from hub.work.conflicts.changes import (
    ConflictClosed,
    ConflictOpened,
    ConflictStep,
    ConflictWithdrawn,
)
from hub.work.conflicts.table import SQL, Conflict, find
from hub.work.leases.table import Lease

# Work is counted in paths, since each costs a few statements.
_MOST_WORK = 400
_WORK_OF_A_CONFLICT = 10


def contest(
    tx: WriteTransaction,
    leases: Sequence[Lease],
    wanted: list[str],
    reason: str,
    ttl: int,
    automatic: bool,
) -> dict[tuple[str, str], Conflict]:
    """The caller's conflict over each lease, by the lease's holder and key."""
    by_holder: dict[str, list[Lease]] = {}
    for lease in leases:
        by_holder.setdefault(lease.handle, []).append(lease)
    conflicts: dict[tuple[str, str], Conflict] = {}
    for holder, held in by_holder.items():
        keys = [lease.key for lease in held]
        ids = dict(tx.db.rows(SQL.over_leases, holder=holder, keys=keys, requester=tx.handle))
        if fresh := [lease for lease in held if lease.key not in ids]:
            paths = [lease.path for lease in fresh]
            opened = ConflictOpened(new_id("c"), holder, paths, wanted, ttl, reason, automatic)
            tx.record(opened)
            ids |= {lease.key: opened.id for lease in fresh}
        by_id = {conflict_id: find(tx, conflict_id) for conflict_id in set(ids.values())}
        conflicts |= {(holder, key): by_id[conflict_id] for key, conflict_id in ids.items()}
    return conflicts


def leases_ended(tx: WriteTransaction, holder: str, by: Actor, *, already_ended: int = 0) -> None:
    """Close each conflict of which the holder has no lease left."""
    over = tx.db.column(SQL.without_leases, holder=holder)
    _close(tx, holder, over, ConflictClosed, by, _MOST_WORK - already_ended)


def withdraw_all(tx: WriteTransaction, requester: str, by: Actor) -> None:
    requested = tx.db.column(SQL.requested_by, requester=requester)
    _close(tx, requester, requested, ConflictWithdrawn, by, _MOST_WORK)


def _close(
    tx: WriteTransaction,
    handle: str,
    ids: list[str],
    step: type[ConflictStep],
    by: Actor,
    work_left: int,
) -> None:
    for conflict_id in ids:
        if work_left <= 0:
            tx.finish_later(handle)
            break
        change = step.of(find(tx, conflict_id))
        tx.ledger.append(change, by)
        work_left -= _WORK_OF_A_CONFLICT + len(change.held)
