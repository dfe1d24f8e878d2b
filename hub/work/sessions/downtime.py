"""After downtime, extends the time to answer conflicts, and leases whose ttl was longer."""

import asyncio
import logging

from hub.base.times import SECOND, span, system_clock
from hub.storage.sql import Sql, Tx
from hub.work.leases.table import expiry
from hub.work.sessions.changes import SQL

logger = logging.getLogger("baton")

HEARTBEAT = SECOND


class SleepDetector:
    """Notices that this process stood still, as it does while a laptop sleeps."""

    def __init__(self, is_real_time: bool) -> None:
        self._is_real_time = is_real_time
        self._last_seen = system_clock()
        self._slept = False

    async def keep_watching(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT / SECOND)
            self._slept = self.has_slept()

    def has_slept(self) -> bool:
        """Since it was last asked."""
        now = system_clock()
        slept = self._slept or now - self._last_seen > 3 * HEARTBEAT
        self._last_seen, self._slept = now, False
        return slept and self._is_real_time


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
