"""What a record would change, and the rules that every record with a text shares."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from hub.base.times import parse_instant
from hub.brain.changes import MemorySaved
from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.ledger.change import Source
from hub.ledger.erasures import table
from hub.ledger.erasures.changes import SQL as ERASURE_SQL
from hub.oversight.erasure.eraser import carrying_out
from hub.oversight.exchange.records import Record, blanks
from hub.storage.sql import Queries
from hub.work.handoffs import HandedOff
from hub.work.todos.changes import TodoAdded

SQL = Queries(__file__)


class Plan(NamedTuple):
    carry_out: Callable[[], object] | None
    """None if the record is here already."""
    revises: bool = False
    kept_out: bool = False
    """Whether its text stays out, because of an erasure that nobody has decided on."""


def source_of(record: Record) -> Source:
    at = parse_instant(record.at)
    return Source(origin=record.origin, agent=record.agent, handle=record.handle, at=at)


def duplicate() -> Refused:
    return Refused("It is already here.", "duplicate")


def waiting(reason: str) -> Refused:
    """The same record may be accepted later."""
    return Refused(reason, "waiting")


def require_missing_text(tx: WriteTransaction, record: Record) -> None:
    """A record that is here may arrive again only to bring the text that it came without."""
    stored = stored_text(tx, record.id) if record.has_text else None
    if stored is None or stored.is_hidden or not stored.is_blank:
        raise duplicate()


def admit(
    tx: WriteTransaction,
    record: Record,
    change: MemorySaved | HandedOff | TodoAdded,
    *,
    is_here: bool,
) -> Plan:
    """Record `change`, but never store a text that an erasure covers."""
    generation = change.generation if isinstance(change, MemorySaved) else 0
    covering = table.covering(tx.db, record.id, change.id, generation)
    if covering is None:
        return Plan(partial(tx.record, change))
    kept_out = covering.state == "proposed" and record.has_text

    def record_blank() -> None:
        index = tx.record(replace(change, **blanks(record))).index
        if covering.state == "accepted":
            tx.ledger.flush()
            tx.record(carrying_out(covering, change.id, [index]))

    return Plan(None if is_here else record_blank, kept_out=kept_out)


def stored_text(tx: WriteTransaction, record_id: str) -> table.Text | None:
    tx.ledger.flush()
    return tx.db.one(table.Text, ERASURE_SQL.text, id=record_id)
