"""Erasures in the ledger. One that arrives is proposed, hides text, and is accepted or refused."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import asdict

from hub.base.quoting import name, names
from hub.ledger.change import ERASED, TABLES, Change, Source, Stamp, Table, authorship
from hub.ledger.log import SQL as LEDGER_SQL
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__)

ERASURES = Table("erasures", key=("id", "generation"))
HIDDEN_TEXTS = Table("hidden_texts", key=("saved", "place"))


def _copies() -> Iterator[tuple[str, str, str]]:
    """Each table and column that copies prose, with the column that says from which entry."""
    for table in TABLES.values():
        for column, origin in table.prose.items():
            yield table.name, column, origin


def blank_copies(db: Sql, entries: list[int]) -> None:
    for table, column, origin in _copies():
        db.run(
            f"UPDATE {table} SET {column} = :erased WHERE log = :log AND {origin} IN :entries",
            erased=ERASED,
            entries=entries,
        )


def note_erasure(db: Sql, covered: str, generation: int, state: str, author: Source) -> None:
    fields = asdict(author)
    db.run(
        SQL.note, id=covered, generation=generation, state=state, made=fields.pop("at"), **fields
    )


class ErasureProposed(Change):
    kind = "erasure.proposed"

    id: str
    generation: int
    source: Source

    def apply(self, db: Sql, stamp: Stamp) -> None:
        note_erasure(db, self.id, self.generation, "proposed", self.source)

    def describe(self) -> str:
        return f"received an erasure of {self.id}"


class ErasureDecided(Change):
    state: ClassVar[str]

    id: str
    generation: int

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run(SQL.decide, id=self.id, generation=self.generation, state=self.state)

    def describe(self) -> str:
        return f"{self.state} the erasure of {self.id}"


class ErasureAccepted(ErasureDecided):
    kind, state = "erasure.accepted", "accepted"


class ErasureRefused(ErasureDecided):
    kind, state = "erasure.refused", "refused"


class ProseHidden(Change):
    """The tables read as if the text were erased. The entries keep it."""

    kind = "erasure.hidden"

    entries: list[int]
    subject: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        for table, column, origin in _copies():
            db.run(
                "INSERT INTO hidden_texts (log, saved, place, subject, entry, text)"
                f" SELECT log, {origin}, '{table}.{column}', :subject, :entry, {column}"
                f" FROM {table} WHERE log = :log AND {origin} IN :entries",
                **asdict(self),
            )
        blank_copies(db, self.entries)

    def describe(self) -> str:
        return f"hid the text of {self.subject} until its erasure is accepted or refused"


class ProseShown(Change):
    """Puts hidden text back in the tables, after its erasure was refused."""

    kind = "erasure.undone"

    entries: list[int]
    subject: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        for table, column, origin in _copies():
            db.run(
                f"UPDATE {table} SET {column} = (SELECT h.text FROM hidden_texts AS h"
                f" WHERE h.log = :log AND h.saved = {table}.{origin}"
                f" AND h.place = '{table}.{column}')"
                f" WHERE log = :log AND {origin} IN :entries",
                entries=self.entries,
            )
        db.run(SQL.drop_hidden, entries=self.entries)

    def describe(self) -> str:
        return f"brought back the text of {self.subject}"


class ProseErased(Change):
    """Destroys the text of some entries, and the tables' copies of it."""

    kind = "erasure"

    entries: list[int]
    subject: str = ""
    """The id of the memory, handoff or the like that these entries are about."""
    source: Source | None = None
    generation: int = 0
    """For a whole memory, the generation that this starts."""
    accepted: bool = False
    """Whether a person on this hub agreed to what `source` erased."""

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run(LEDGER_SQL.destroy_prose, entries=self.entries)
        db.run(SQL.drop_hidden, entries=self.entries)
        blank_copies(db, self.entries)
        if self.generation:
            author = authorship(stamp, self.source)
            note_erasure(db, self.subject, self.generation, "accepted", author)

    def describe(self) -> str:
        entries = names([f"#{index}" for index in self.entries])
        subject = f"{name(self.subject)} in " if self.subject else ""
        return f"erased the text of {subject}{entries}"
