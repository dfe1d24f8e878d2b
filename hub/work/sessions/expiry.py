"""Records what has run out as ordinary entries, so that replay never needs a clock."""

import asyncio
import itertools
import logging
from contextlib import AbstractAsyncContextManager

from hub.base.times import MINUTE, SECOND
from hub.engine import retries
from hub.engine.hub import Hub, in_background
from hub.engine.session import SILENCE, Session
from hub.engine.transaction import WriteTransaction
from hub.errors import Unavailable
from hub.ledger.change import HUB
from hub.storage.sql import Sql
from hub.work.conflicts import lifecycle as conflicts
from hub.work.leases import ending, table
from hub.work.sessions import downtime, lifecycle, presence
from hub.work.sessions.changes import SQL

logger = logging.getLogger("baton")


def expire_due(tx: WriteTransaction) -> None:
    """Renewing does not move a session's `due_at`, so a due one may have nothing to expire."""
    for done, session in enumerate(tx.db.all(Session, SQL.due)):
        if done and tx.batch.is_full():
            tx.finish_later(session.handle)
            break
        conflicts.leases_ended(tx, session.handle, HUB)
        if session.ended:
            conflicts.withdraw_all(tx, session.handle, HUB)
        leases = table.of_session(tx, session.handle)
        ending.end(tx, [lease for lease in leases if lease.expires_at <= tx.now], "expired", HUB)
        deadlines = [lease.expires_at for lease in leases if lease.expires_at > tx.now]
        if not session.ended and session.seen_at + SILENCE > tx.now:
            deadlines.append(session.seen_at + SILENCE)
        elif not session.ended and not deadlines:  # Downtime may have extended its leases.
            lifecycle.end(tx, session, silent=True)
        session.due_at = min(deadlines, default=None)
        presence.save_schedule(tx, session)


def keep_time(hub: Hub) -> AbstractAsyncContextManager[None]:
    """Expire what is due when nobody calls, record the heartbeat, and tidy up."""
    return in_background(_tick_for_ever(hub))


async def _tick_for_ever(hub: Hub) -> None:
    outage = ""
    for ticks in itertools.count(1):
        await asyncio.sleep(downtime.HEARTBEAT / SECOND)
        try:
            await _tick(hub, tidy=ticks % (MINUTE // downtime.HEARTBEAT) == 0)
        except Unavailable as error:
            if not outage:
                logger.warning("%s", error)
            outage = error.message
        except Exception:
            logger.exception("Could not expire leases")
        else:
            if outage:
                logger.info("The database is available again")
            outage = ""


async def _tick(hub: Hub, tidy: bool) -> None:
    def look(db: Sql) -> tuple[set[str], bool]:
        return set(db.column(SQL.logs_due)), db.value(SQL.any_lease) is not None

    due, has_leases = await hub.read("", look, quick=True)
    if has_leases:  # An idle hub leaves the disk alone.
        await hub.write("", lambda tx: downtime.beat(tx.db.tx))
    for log in due:
        await hub.write(log, lambda tx: None)  # Opening a log expires what is due.
    if tidy:
        await hub.write("", lambda tx: retries.purge(tx.db))
