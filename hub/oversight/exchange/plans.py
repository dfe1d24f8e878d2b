"""A planner returns what a record would change, or raises why it is skipped. It writes nothing."""

from collections.abc import Callable
from typing import NamedTuple

from hub.base.times import parse_instant
from hub.errors import Refused
from hub.ledger.change import Source
from hub.oversight.exchange.records import Record
from hub.storage.sql import Queries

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
