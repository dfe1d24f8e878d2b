"""Downtime costs a holder neither its time to answer nor, if shorter than the ttl, its lease."""

import asyncio
import logging

from hub.leases.table import expiry
from hub.sessions.changes import SQL
from hub.storage.sql import Sql, Tx
from hub.text.times import SECOND, Clock, span, system_clock

logger = logging.getLogger("baton")

HEARTBEAT = SECOND


class Pulse:
    """Notices that this process stood still, as it does while a laptop sleeps."""

    def __init__(self, injected: Clock | None) -> None:
        self._is_real_time = injected is None
        self._last = system_clock()
        self._skipped = False

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT / SECOND)
            self._skipped = self.was_suspended()

    def was_suspended(self) -> bool:
        """Since it was last asked."""
        now = system_clock()
        skipped = self._skipped or now - self._last > 3 * HEARTBEAT
        self._last, self._skipped = now, False
        return skipped and self._is_real_time


def beat(tx: Tx) -> None:
    Sql(tx).run(SQL.beat, at=str(tx.now()))


def forgive(tx: Tx, shared: bool) -> None:
    """Extend each lease that was live when the last hub fell silent, by the length of the gap."""
    tx.lock("!downtime")
    db = Sql(tx)
    alive_at = db.value(SQL.alive_at)
    if alive_at is None:
        return
    gap = tx.now() - alive_at
    # On a shared database a recent heartbeat is another replica's: there was no downtime.
    if gap <= (2 * HEARTBEAT if shared else 0):
        return
    extended = []
    for log, handle, key, *timing in db.rows(SQL.outlasting, downtime=gap):
        if (expires_at := expiry(*timing)) > alive_at:
            extended.append({"log": log, "handle": handle, "key": key, "until": expires_at + gap})
    disputed = db.column(SQL.logs_with_conflicts)
    for log in sorted({*disputed, *(lease["log"] for lease in extended)}):
        tx.lock(log)
    db.run_each(SQL.extend, extended)
    db.run_each(SQL.pause_conflicts, ({"log": log} for log in disputed), downtime=gap)
    beat(tx)
    if extended:
        logger.info("Extended %d leases by %s of downtime", len(extended), span(gap))
