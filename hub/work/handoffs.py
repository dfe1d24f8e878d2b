"""Handoffs in the ledger and the tables. Their todos and decisions are entries of their own."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.names import is_handle
from hub.base.quoting import EXCERPT, clip, names, quote
from hub.engine.result import Notice
from hub.engine.transaction import ReadTransaction
from hub.ledger.change import Source, Stamp, Table, authorship
from hub.storage.sql import Queries, Sql, pack
from hub.work.messages.notices import Announced

SQL = Queries(__file__, "handoffs")

_AFTER_THE_LATEST = (2**53, 0)

HANDOFFS = Table("handoffs", key=("id",), prose={"title": "entry", "summary": "entry"})


class Row(Struct):
    id: str
    at: int
    agent: str
    handle: str
    title: str
    summary: str
    branch: str
    files: str
    recipient: str
    origin: str
    entry: int


def by_id(tx: ReadTransaction, handoff_id: str) -> Row | None:
    return tx.db.one(Row, SQL.by_id, id=handoff_id)


def latest(tx: ReadTransaction, limit: int, before: Row | None = None) -> list[Row]:
    at, entry = (before.at, before.entry) if before else _AFTER_THE_LATEST
    return tx.db.all(Row, SQL.latest, before_at=at, before_entry=entry, limit=limit)


def addressed(tx: ReadTransaction, limit: int) -> list[Row]:
    """The newest handoffs that were meant for the caller."""
    names = tx.me.handle, tx.me.slug
    rows = [r for n in names for r in tx.db.all(Row, SQL.addressed, recipient=n, limit=limit)]
    return sorted(rows, key=lambda row: -row.entry)[:limit]


class HandedOff(Announced):
    kind = "handoff"
    prose = ("title", "summary")

    id: str
    summary: str
    title: str = ""
    files: list[str] = []
    branch: str = ""
    to: str = ""
    todos: list[str] = []
    done: list[str] = []
    decisions: list[str] = []
    source: Source | None = None

    def apply(self, db: Sql, stamp: Stamp) -> None:
        author = authorship(stamp, self.source)
        db.run(
            SQL.record,
            id=self.id,
            written_at=author.at,
            agent=author.agent,
            handle=author.handle,
            title=self.title,
            summary=self.summary,
            branch=self.branch,
            files=pack(self.files),
            recipient=self.to,
            origin=author.origin,
        )
        if self.source is None:
            db.run(SQL.account_for, handle=stamp.by.handle)
            if self.to:
                self.announce(db, stamp, self.to, "" if is_handle(self.to) else self.to)

    def touches(self) -> Sequence[str]:
        return self.files

    def describe(self) -> str:
        to = f" to {self.to}" if self.to else ""
        return f"handed off{to}: {quote(self.title or self.summary, 200)}"

    def notice(self, stamp: Stamp) -> Notice:
        todos = f" Its todos: {names(self.todos)}." if self.todos else ""
        return self._notice(
            stamp,
            f"{stamp.by.name} handed off to you ({self.id})",
            clip(self.title or self.summary, EXCERPT // 2),
            f"Claim its files to accept.{todos}",
        )
