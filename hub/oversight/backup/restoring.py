"""Fills an empty database from a backup, allowing for what the lost hub may have done since."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from hub.base.settings import Settings
from hub.engine import tokens
from hub.errors import NotFound, Refused
from hub.oversight.access import sign_ins
from hub.oversight.backup.snapshot import SQL, copy_rows
from hub.oversight.verification.keys import retire_key
from hub.storage import schema
from hub.storage.database import choose_database
from hub.storage.sql import Sql, Tx
from hub.work.leases import fencing

_ELSEWHERE = "Point BATON_HOME or BATON_DATABASE_URL at a new one."


class Restored(NamedTuple):
    entries: int
    unconfirmed_tokens: int


async def load(settings: Settings, backup: Tx) -> Restored:
    """All of it happens in one transaction."""
    # Look before migrating: a database that is refused may have an older hub on it.
    unchanged = choose_database(settings)
    with suppress(NotFound):
        async with unchanged.opened():
            await unchanged.read(_require_empty)
    database = choose_database(settings)
    async with database.opened(migrate=True):
        return await database.write(partial(_fill, backup))


def _require_empty(target: Tx) -> None:
    if Sql(target).value(SQL.has_data):
        raise Refused(
            f"This database already has data, and restoring never overwrites. {_ELSEWHERE}",
            "not_empty",
        )
    if schema.missing(target):
        raise Refused(
            f"An older Baton made this database, and may still be serving it. {_ELSEWHERE}",
            "database_too_old",
        )


def _fill(backup: Tx, target: Tx) -> Restored:
    target.lock("!restore")
    _require_empty(target)
    db = Sql(target, now=target.now())
    copy_rows(backup, target)
    entries = int(db.value(SQL.entries))
    retire_key(target)
    fencing.raise_floor(db, entries)
    sign_ins.end_all(db)
    return Restored(entries, tokens.suspend_all(db))
