"""A refused claim opens one conflict with each holder, unless it already has one."""

from collections.abc import Sequence

from hub.conflicts.changes import ConflictOpened
from hub.conflicts.table import SQL, Conflict, find
from hub.core.call import Call
from hub.leases.table import Lease
from hub.text.ids import new_id


def contest(
    call: Call, leases: Sequence[Lease], wanted: list[str], reason: str, ttl: int, automatic: bool
) -> dict[tuple[str, str], Conflict]:
    """The caller's conflict over each lease, by the lease's holder and key."""
    by_holder: dict[str, list[Lease]] = {}
    for lease in leases:
        by_holder.setdefault(lease.handle, []).append(lease)
    conflicts: dict[tuple[str, str], Conflict] = {}
    for holder, held in by_holder.items():
        keys = [lease.key for lease in held]
        ids = dict(call.db.rows(SQL.over_leases, holder=holder, keys=keys, requester=call.handle))
        if fresh := [lease for lease in held if lease.key not in ids]:
            paths = [lease.path for lease in fresh]
            opened = ConflictOpened(new_id("c"), holder, paths, wanted, ttl, reason, automatic)
            call.record(opened)
            ids |= {lease.key: opened.id for lease in fresh}
        by_id = {conflict_id: find(call, conflict_id) for conflict_id in set(ids.values())}
        conflicts |= {(holder, key): by_id[conflict_id] for key, conflict_id in ids.items()}
    return conflicts
