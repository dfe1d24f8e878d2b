"""Arriving erasures, and arriving texts that an erasure covers.

Whoever can push could write an erasure, so it only hides text until a person decides.
"""

from functools import partial

from msgspec.structs import replace

from hub.brain.changes import MemorySaved
from hub.engine.transaction import WriteTransaction
from hub.ledger.erasures import table
from hub.ledger.erasures.changes import SQL as ERASURE_SQL
from hub.ledger.erasures.changes import ErasureProposed
from hub.oversight.erasure.eraser import carrying_out
from hub.oversight.exchange.plans import SQL, Plan, duplicate, source_of
from hub.oversight.exchange.records import Erasure, Record, blanks
from hub.work.handoffs import HandedOff
from hub.work.todos.changes import TodoAdded


def erasure(tx: WriteTransaction, record: Erasure) -> Plan:
    source = source_of(record)
    covered = [record.memory] if record.generation else _with_copies(tx, record.id)
    proposals = [ErasureProposed(each, record.generation, source) for each in covered]
    if not (new := [proposal for proposal in proposals if _is_news(tx, proposal)]):
        raise duplicate()
    return Plan(lambda: [tx.record(proposal) for proposal in new])


def _with_copies(tx: WriteTransaction, record_id: str) -> list[str]:
    """Undoing a forget copies a revision, and an erasure of one revision covers its copies."""
    if tx.db.rows(ERASURE_SQL.is_here, id=record_id) and not _text(tx, record_id):
        return []
    return [record_id, *tx.db.column(SQL.copies, id=record_id)]


def _is_news(tx: WriteTransaction, proposal: ErasureProposed) -> bool:
    """A refusal holds against whatever had been erased by then, but not against a later erasure."""
    known = tx.db.one(
        table.Erasure, ERASURE_SQL.exactly, id=proposal.id, generation=proposal.generation
    )
    return known is None or (
        known.state == "refused" and proposal.source.at > max(known.at, known.changed_at)
    )


def _text(tx: WriteTransaction, record_id: str) -> table.Text | None:
    tx.ledger.flush()
    return tx.db.one(table.Text, ERASURE_SQL.text, id=record_id)


def require_missing_text(tx: WriteTransaction, record: Record) -> None:
    """A record that is here may arrive again only to bring the text that it came without."""
    stored = _text(tx, record.id) if record.has_text else None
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
    over = table.covering(tx.db, record.id, change.id, generation)
    if over is None:
        return Plan(partial(tx.record, change))
    kept_out = over.state == "proposed" and record.has_text

    def record_blank() -> None:
        index = tx.record(replace(change, **blanks(record))).index
        if over.state == "accepted":
            tx.ledger.flush()
            tx.record(carrying_out(over, change.id, [index]))

    return Plan(None if is_here else record_blank, kept_out=kept_out)
