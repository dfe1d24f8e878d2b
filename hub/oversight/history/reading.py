"""Paging through the ledger."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from hub.base.quoting import name
from hub.brain.memory import DISPUTED
from hub.engine.operation import reads
from hub.engine.request import MAX_ITEMS, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.errors import Invalid
from hub.ledger.entry import Entry
from hub.ledger.merkle import HASH_SIZE
from hub.oversight.history import pages
from hub.oversight.history.lines import Sealed
from hub.oversight.history.selection import Filters, Selection, select

_LONGEST_REPLY = 20_000


class Paged(Filters, kw_only=True):
    limit: Annotated[int, doc("At most this many entries", ge=1)] = 50
    cursor: Annotated[
        str, doc("Go on from where the last page ended", verbatim=True, max_length=100)
    ] = ""

    def selection(self, tx: ReadTransaction) -> Selection:
        return select(self, tx.now, tx.session.checkout if tx.session else "")

    def page(
        self, tx: ReadTransaction, wanted: Selection, newest_first: bool
    ) -> tuple[list[pages.Stored], str | None]:
        """The stored entries, and the cursor of the next page, which is the last one's index."""
        if self.cursor and not re.fullmatch("[0-9]{1,15}", self.cursor):
            raise Invalid(
                "`cursor` must be the one that the page before returned. Or leave it out."
            )
        past = int(self.cursor) if self.cursor else None
        limit = min(self.limit, MAX_ITEMS)
        rows, more = pages.page(self.db(tx), wanted, limit, newest_first=newest_first, past=past)
        return rows, str(rows[-1].idx) if more else None


class Ledger(Paged, kw_only=True):
    """The project's history, newest first: who did what, when and why.

    A page has at most 1,000 entries. `since` and `until` are inclusive, and in UTC unless they
    have an offset.
    """

    order: Annotated[Literal["newest", "oldest"], doc("Which come first", hidden=True)] = "newest"


def maker(entry: Entry) -> str:
    return entry.handle or entry.agent


def credit(author: str, origin: str) -> str:
    return f"{author} via {origin}".strip() if origin else author


def flagged(text: str, disputed: bool) -> str:
    return DISPUTED + text if disputed else text


def when(at: str) -> str:
    return at[:19].replace("T", " ")


def entry_grid(entries: Sequence[Entry], title: str = "", empty: str = "") -> Grid:
    rows = [(e.index, when(e.at), maker(e), e.kind, e.line) for e in entries]
    return Grid(("#", "UTC", "Who", "Kind", "What"), rows, title, empty)


class LedgerPage(Result):
    project: str
    entries: list[Entry]
    cursor: str | None
    """Null on the last page."""
    since: str | None
    until: str | None
    """The time bounds that were used."""
    size: int
    """How many entries the whole ledger has. A feed that starts there misses nothing."""

    def period(self) -> str:
        bounds = {"since": self.since, "until": self.until}
        return "".join(f" {word} {bound}" for word, bound in bounds.items() if bound)

    def for_model(self) -> str:
        if not self.entries:
            return f"No entries match{self.period()}."
        lines, room, cursor = [f"Entries{self.period()}:"], _LONGEST_REPLY, self.cursor
        for entry in self.entries:
            lines.append(f"#{entry.index} {entry.at[:19]}Z {name(maker(entry))} {entry.line}")
            room -= len(lines[-1])
            if room < 0 and entry is not self.entries[-1]:
                cursor = str(entry.index)
                break
        if cursor:
            lines.append(f"For more, call again with cursor={cursor}.")
        return "\n".join(lines)


@reads(Ledger, tool=True)
def ledger(tx: ReadTransaction, request: Ledger) -> LedgerPage:
    wanted = request.selection(tx)
    rows, cursor = request.page(tx, wanted, request.order == "newest")
    entries = [row.opened().public() for row in rows]
    return LedgerPage(
        request.log(tx), entries, cursor, *wanted.bounds(), pages.extent(request.db(tx))
    )


class Export(Paged, kw_only=True):
    """A page of entries as they are stored, oldest first."""


class SealedPage(Result):
    log: str
    entries: list[Sealed]
    cursor: str | None
    size: int


@reads(Export)
def export(tx: ReadTransaction, request: Export) -> SealedPage:
    rows, cursor = request.page(tx, request.selection(tx), newest_first=False)
    entries = [
        Sealed(r.idx, _text(r.leaf), r.hashes[:HASH_SIZE], r.salt, r.prose and _text(r.prose))
        for r in rows
    ]
    return SealedPage(request.log(tx), entries, cursor, pages.extent(request.db(tx)))


def _text(stored: bytes | str) -> str:
    """In a damaged SQLite file, a column may hold either."""
    return stored if isinstance(stored, str) else stored.decode(errors="replace")
