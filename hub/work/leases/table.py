"""Reads the leases of a project."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from zlib import crc32

from msgspec import Struct

from hub.base.paths.spans import Span, search_terms, searches
from hub.base.paths.spelling import same_checkout
from hub.base.times import SECOND
from hub.engine.session import SILENCE, Session
from hub.engine.transaction import ReadTransaction
from hub.storage.sql import Queries, Sql
from hub.work.leases import comparing

SQL = Queries(__file__)

DEFAULT_TTL = 900

# Beyond this many look-ups, reading every key is quicker. A pattern counts as several.
_MOST_LOOK_UPS = 32
_LOOK_UPS_FOR_A_PATTERN = 8


def expiry(ttl: int, reserved_until: int, grace_until: int, seen_at: int) -> int:
    return max(reserved_until or seen_at + min(ttl * SECOND, SILENCE), grace_until)


class Lease(Struct):
    handle: str
    agent: str
    key: str
    path: str
    reason: str
    ttl: int
    token: int
    automatic: int
    machine: str
    checkout: str
    granted_at: int
    reserved_for: str
    reserved_until: int
    grace_until: int
    seen_at: int
    branch: str
    contested: int

    @property
    def expires_at(self) -> int:
        return expiry(self.ttl, self.reserved_until, self.grace_until, self.seen_at)

    @property
    def reach(self) -> tuple[object, ...]:
        """Two leases of a session that have the same reach exclude the same sessions."""
        return self.reserved_for, self.automatic, self.machine, self.checkout

    def topic(self, log: str) -> str:
        """What is signalled when it ends or is reserved. Equal hashes only wake a waiter early."""
        return f"!lease {log} {self.handle} {crc32(self.key.encode())}"

    def is_held_by(self, session: Session) -> bool:
        return self.handle == session.handle and not self.reserved_for

    def excludes(self, session: Session | None) -> bool:
        """Whether `session` must keep off."""
        if session is None:
            return True
        if self.reserved_for:
            return not session.answers_to(self.reserved_for)
        return self.handle != session.handle and self.applies_in(session.machine, session.checkout)

    def applies_in(self, machine: str, checkout: str) -> bool:
        """An automatic lease applies only in its own checkout. An unknown one may be that."""
        return not self.automatic or same_checkout(self.machine, self.checkout, machine, checkout)


def of_session(tx: ReadTransaction, handle: str) -> list[Lease]:
    return tx.db.all(Lease, SQL.of_session, handle=handle)


def held_by(tx: ReadTransaction, handles: Sequence[str]) -> list[Lease]:
    """These sessions' leases, without what they have reserved for others."""
    return tx.db.all(Lease, SQL.held_by, handles=list(handles)) if handles else []


def reserved_for(tx: ReadTransaction, session: Session) -> list[Lease]:
    return tx.db.all(Lease, SQL.reserved_for, recipients=[session.handle, session.slug])


def paths_of(tx: ReadTransaction, handle: str) -> dict[str, str]:
    """The paths of a session's leases and reservations, by key."""
    return dict(tx.db.rows(SQL.paths_of, handle=handle))


def has_changed(lease: Lease, db: Sql) -> bool:
    """Whether the lease has ended or been reserved since it was read."""
    now = db.rows(SQL.state, handle=lease.handle, key=lease.key)
    return list(now) != [(lease.token, lease.reserved_for)]


def unchanged(tx: ReadTransaction, leases: Sequence[Lease]) -> list[Lease]:
    """Those of `leases`, read in an earlier transaction, that are still the same grants."""
    tokens: dict[str, dict[str, int]] = {}
    for lease in leases:
        tokens.setdefault(lease.handle, {})[lease.key] = lease.token
    return [
        lease
        for handle, by_key in tokens.items()
        for lease in by_keys(tx, handle, by_key)
        if lease.token == by_key[lease.key]
    ]


def listing(tx: ReadTransaction, limit: int) -> list[Lease]:
    return tx.db.all(Lease, SQL.listing, limit=limit)


def count(tx: ReadTransaction, limit: int) -> int:
    return int(tx.db.value(SQL.count, limit=limit))


def overlapping(tx: ReadTransaction, keys: Iterable[str]) -> Iterator[Lease]:
    """Every lease that overlaps one of `keys`: the caller's first, and then holder by holder.

    Each holder's are read only when they are reached, so stopping early saves the rest.
    """
    keys = list(keys)
    if not (candidates := _candidates(tx, keys)):
        return
    found = comparing.overlapping(tx, (key for _, key in candidates), keys)
    by_holder: dict[str, list[str]] = {}
    for handle, key in candidates:
        if key in found:
            by_holder.setdefault(handle, []).append(key)
    for handle in sorted(by_holder, key=lambda handle: (handle != tx.handle, handle)):
        yield from by_keys(tx, handle, by_holder[handle])


def _candidates(tx: ReadTransaction, keys: Sequence[str]) -> Collection[tuple[str, ...]]:
    """The holder and key of every lease that overlaps one of `keys`, and of some others."""
    wanted: list[Span] = []
    look_ups = 0
    for key in keys:
        for span in searches(key):
            wanted.append(span)
            look_ups += 1 if span.literal else _LOOK_UPS_FOR_A_PATTERN
        if look_ups > _MOST_LOOK_UPS:
            return tx.db.rows(SQL.every_key)
    return {row for span in wanted for row in tx.db.rows(SQL.near, **search_terms(span))}


def by_keys(tx: ReadTransaction, handle: str, keys: Iterable[str]) -> list[Lease]:
    return tx.db.all(Lease, SQL.by_keys, handle=handle, keys=sorted(keys))
