"""The one way in which leases end: it settles their conflicts and wakes those who wait."""

from collections.abc import Iterable, Sequence

from hub.engine.transaction import WriteTransaction
from hub.ledger.change import Actor
from hub.work.conflicts import lifecycle
from hub.work.leases.changes import LeaseExpired, LeaseReleased, LeaseReserved, LeaseRevoked
from hub.work.leases.table import Lease

_KINDS = {c: kind for kind in (LeaseReleased, LeaseExpired, LeaseRevoked) for c in kind.verbs}


def reservation_topic(log: str, recipient: str) -> str:
    return f"!reserved {log} {recipient}"


def reserve(tx: WriteTransaction, leases: Sequence[Lease], recipient: str) -> None:
    """Keep the caller's leases for another agent, which may be waiting for them."""
    tx.record(LeaseReserved([lease.path for lease in leases], recipient))
    tx.signal(reservation_topic(tx.log, recipient))
    _wake_waiters(tx, leases)


def _wake_waiters(tx: WriteTransaction, leases: Iterable[Lease]) -> None:
    # A waiter has a conflict over the lease that it watches, unless that is its own reservation.
    for lease in leases:
        if lease.contested or lease.reserved_for:
            tx.signal(lease.topic(tx.log))


def end(
    tx: WriteTransaction,
    leases: Iterable[Lease],
    cause: str,
    by: Actor | None = None,
    note: str = "",
) -> None:
    by = by or tx.actor
    groups: dict[tuple[str, str], list[Lease]] = {}
    for lease in leases:
        lapsed = cause == "expired" and lease.reserved_for
        groups.setdefault((lease.handle, "lapsed" if lapsed else cause), []).append(lease)
    for (holder, why), group in groups.items():
        # Automatic leases are left out, since their edits are recorded anyway.
        abandoned = why in ("expired", "ended") and any(not lease.automatic for lease in group)
        paths = [lease.path for lease in group]
        tx.ledger.append(_KINDS[why](paths, holder, why, abandoned, note), by)
        if any(lease.contested for lease in group):
            lifecycle.leases_ended(tx, holder, by, already_ended=len(group))
        _wake_waiters(tx, group)
