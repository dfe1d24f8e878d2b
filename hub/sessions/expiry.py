"""Records what has run out as ordinary entries, so that replay never needs a clock."""

from collections.abc import Callable, Iterable

from hub.conflicts import closing
from hub.core.call import Call
from hub.leases import ending, table
from hub.ledger.change import HUB
from hub.sessions import lifecycle, presence
from hub.sessions.changes import SQL
from hub.sessions.session import SILENCE, Session
from hub.storage.sql import Sql


def expire_due(call: Call, is_time_up: Callable[[], bool]) -> None:
    """A session's `due_at` is only a lower bound: renewing is cheap, and is caught up with here."""
    for done, session in enumerate(call.db.all(Session, SQL.due)):
        if done and is_time_up():
            return call.finish_later(session.handle)
        closing.leases_ended(call, session.handle, HUB)
        if session.ended:
            closing.withdraw_all(call, session.handle, HUB)
        leases = table.of_session(call, session.handle)
        ending.end(
            call, [lease for lease in leases if lease.expires_at <= call.now], "expired", HUB
        )
        deadlines = [lease.expires_at for lease in leases if lease.expires_at > call.now]
        if not session.ended and session.seen_at + SILENCE > call.now:
            deadlines.append(session.seen_at + SILENCE)
        elif not session.ended and not deadlines:  # Leases outlast the silence only by downtime.
            lifecycle.end(call, session, silent=True)
        session.due_at = min(deadlines, default=None)
        presence.save_schedule(call, session)
    return None


def make_due(db: Sql, handles: Iterable[str]) -> None:
    db.run_each(SQL.make_due, ({"handle": handle} for handle in handles))
