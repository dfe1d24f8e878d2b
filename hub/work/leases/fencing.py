"""Fencing tokens: every grant's is greater than those of all earlier grants in its project.

A token is its grant's place in the ledger plus the hub's floor, which is 0 until a restore. A
backup cannot know how far the lost hub had got, so restoring sets the floor to the time in
microseconds. No hub stores an entry a microsecond, so no token ever overtakes that clock, and
every later restore starts above it. Tokens stay below 2^53 until the year 2255.
"""

from functools import lru_cache

from hub.engine.transaction import WriteTransaction
from hub.ledger.log import Log
from hub.storage.sql import Queries, Sql
from hub.work.leases.changes import LeaseGranted, LeaseRenewed
from hub.work.leases.table import Lease

SQL = Queries(__file__, "fencing")

_MORE_THAN_ANY_LEDGER = 2**32


def record_grant(tx: WriteTransaction, granted: LeaseGranted) -> int:
    """Record the grant, and return its fencing token."""
    granted.token_floor = _floor_for(tx.ledger)
    return granted.token(tx.record(granted))


def renew_restored_tokens(tx: WriteTransaction, claimed_again: list[Lease]) -> None:
    """The lost hub may have ended these leases, and given others greater tokens for their paths."""
    restored: dict[int, list[Lease]] = {}
    for lease in claimed_again:
        if lease.token < _floor_for(tx.ledger):
            restored.setdefault(lease.ttl, []).append(lease)
    for ttl, leases in restored.items():
        renewed = LeaseRenewed([lease.path for lease in leases], "", ttl, _floor_for(tx.ledger))
        token = renewed.token_floor + tx.record(renewed).index
        for lease in leases:
            lease.token = token


@lru_cache(maxsize=16)
def _floor_for(ledger: Log) -> int:
    """Cached for one transaction, as long as a `Log` lives. A restore may come between two."""
    return _stored_floor(ledger.db)


def _stored_floor(db: Sql) -> int:
    return int(db.value(SQL.floor) or 0)


def raise_floor(db: Sql, entries: int) -> None:
    """Call after restoring that many `entries`, with `:now` from before the first was copied."""
    by_clock, highest_known = db.bound["now"] * 1000, _stored_floor(db) + entries
    clock_is_behind = by_clock <= highest_known
    floor = highest_known + _MORE_THAN_ANY_LEDGER if clock_is_behind else by_clock
    db.run(SQL.set_floor, floor=str(floor))
