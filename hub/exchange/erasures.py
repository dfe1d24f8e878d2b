"""Arriving erasures, and arriving texts that an erasure covers.

Whoever can push could write an erasure, so it only hides text until a person decides.
"""

from functools import partial

from msgspec.structs import replace

from hub.audit.erasing import carrying_out
from hub.brain.changes import MemorySaved
from hub.core.call import Call
from hub.erasures import table
from hub.erasures.changes import SQL as ERASURES
from hub.erasures.changes import ErasureProposed
from hub.exchange.plans import SQL, Plan, duplicate, source_of
from hub.exchange.records import Erasure, Record, blanks
from hub.handoffs.changes import HandedOff
from hub.todos.changes import TodoAdded


def erasure(call: Call, record: Erasure) -> Plan:
    source = source_of(record)
    covered = [record.memory] if record.generation else _with_copies(call, record.id)
    proposals = [ErasureProposed(each, record.generation, source) for each in covered]
    if not (new := [proposal for proposal in proposals if _is_news(call, proposal)]):
        raise duplicate()
    return Plan(lambda: [call.record(proposal) for proposal in new])


def _with_copies(call: Call, record_id: str) -> list[str]:
    """Undoing a forget copies a revision, and an erasure of one revision covers its copies."""
    if call.db.rows(ERASURES.is_here, id=record_id) and not _text(call, record_id):
        return []
    return [record_id, *call.db.column(SQL.copies, id=record_id)]


def _is_news(call: Call, proposal: ErasureProposed) -> bool:
    """A refusal holds against whatever had been erased by then, but not against a later erasure."""
    known = call.db.one(
        table.Erasure, ERASURES.exactly, id=proposal.id, generation=proposal.generation
    )
    return known is None or (
        known.state == "refused" and proposal.source.at > max(known.at, known.changed_at)
    )


def _text(call: Call, record_id: str) -> table.Text | None:
    call.ledger.flush()
    return call.db.one(table.Text, ERASURES.text, id=record_id)


def require_missing_text(call: Call, record: Record) -> None:
    """A record that is here may arrive again only to bring the text that it came without."""
    stored = _text(call, record.id) if record.has_text else None
    if stored is None or stored.is_hidden or not stored.is_blank:
        raise duplicate()


def admit(
    call: Call, record: Record, change: MemorySaved | HandedOff | TodoAdded, *, is_here: bool
) -> Plan:
    """Record `change`, but never store a text that an erasure covers."""
    generation = change.generation if isinstance(change, MemorySaved) else 0
    over = table.covering(call.db, record.id, change.id, generation)
    if over is None:
        return Plan(partial(call.record, change))
    kept_out = over.state == "proposed" and record.has_text

    def record_blank() -> None:
        index = call.record(replace(change, **blanks(record))).index
        if over.state == "accepted":
            call.ledger.flush()
            call.record(carrying_out(over, change.id, [index]))

    return Plan(None if is_here else record_blank, kept_out=kept_out)
