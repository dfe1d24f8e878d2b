"""A change is the body of a ledger entry, and the only code that writes the tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from msgspec import Struct

from hub.storage.sql import Sql

ERASED = "[erased]"
WITHHELD = "[withheld]"
"""Stands for a text that another hub left out of a record, as it was no longer in force."""
BLANKS = (ERASED, WITHHELD)


class Actor(Struct, frozen=True):
    """Who made an entry. Outside a session, the agent is the user and the handle is empty."""

    user: str
    agent: str
    handle: str = ""

    @property
    def name(self) -> str:
        return self.handle or self.agent


HUB = Actor("", "baton")


class Stamp(Struct, frozen=True):
    """An entry's place, time and maker."""

    log: str
    index: int
    at: int
    by: Actor


class Source(Struct, frozen=True, kw_only=True):
    """The first author of something that was imported or synced."""

    origin: str
    agent: str
    handle: str
    at: int


def authorship(stamp: Stamp, source: Source | None) -> Source:
    return source or Source(origin="", agent=stamp.by.agent, handle=stamp.by.name, at=stamp.at)


class Change(Struct, kw_only=True):
    """Fields are stored for ever: add them with defaults, never rename one, and use no floats."""

    kind: ClassVar[str]
    prose: ClassVar[tuple[str, ...]] = ()
    """The text fields that stay out of the leaf, so that they can be erased."""
    routine: ClassVar[bool] = False
    """Routine entries are folded away when people read, and do not reset `Log.finds_any`."""

    def apply(self, db: Sql, stamp: Stamp) -> None:
        """Write the tables. `db` binds `:log`, `:entry` and `:at`; nothing else may be read."""
        raise NotImplementedError

    def describe(self) -> str:
        """One line that follows the maker's name, such as `claimed src/auth.py`."""
        raise NotImplementedError

    def touches(self) -> Sequence[str]:
        """The paths under which the entry can be found."""
        return ()


class Table(Struct, frozen=True):
    """A table that replay rebuilds. Each has the columns `log` and `entry`."""

    name: str
    key: tuple[str, ...]
    """With `log`, the primary key."""
    prose: Mapping[str, str] = {}
    """Each column that copies prose, and the column that says from which entry."""
    live: tuple[str, ...] = ()
    """Columns that are written outside the ledger, so replay leaves them at their defaults."""


KINDS: dict[str, type[Change]] = {}
TABLES: dict[str, Table] = {}


def register(changes: Iterable[type[Change]], tables: Iterable[Table]) -> None:
    """Say what the ledger can hold. A process calls this before it reads or writes an entry."""
    for change in changes:
        if KINDS.setdefault(change.kind, change) is not change:
            raise ValueError(f"Two changes have the kind {change.kind}.")
    for table in tables:
        if TABLES.setdefault(table.name, table) is not table:
            raise ValueError(f"Two tables have the name {table.name}.")
