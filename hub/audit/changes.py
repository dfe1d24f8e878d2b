"""An erasure in the ledger."""

from hub.erasures import changes as erasures
from hub.ledger.change import Change, Source, Stamp, authorship
from hub.storage.sql import Queries, Sql
from hub.text.quoting import name, names

SQL = Queries(__file__)


class ProseErased(Change):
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
        db.run(SQL.destroy_prose, entries=self.entries)
        db.run(erasures.SQL.drop_hidden, entries=self.entries)
        erasures.blank_copies(db, self.entries)
        if self.generation:
            author = authorship(stamp, self.source)
            erasures.note_erasure(db, self.subject, self.generation, "accepted", author)

    def describe(self) -> str:
        entries = names([f"#{index}" for index in self.entries])
        subject = f"{name(self.subject)} in " if self.subject else ""
        return f"erased the text of {subject}{entries}"
