"""Destroying text."""

from typing import Annotated

from hub.audit import finding, subjects
from hub.audit.changes import ProseErased
from hub.audit.erasing import Eraser
from hub.audit.scope import InLog
from hub.core.call import View, Visit
from hub.core.operation import runs
from hub.core.request import doc
from hub.core.result import Result
from hub.ledger.entry import Entry
from hub.storage.sql import Sql
from hub.text.quoting import name, names

_PREVIEWED = 20
_ELSEWHERE = [
    "backups and exports made before now",
    "git history and other hubs, if it was synced (run `baton sync` to pass the erasure on)",
    "the transcripts of agents that wrote or read it",
]
_IN_POSTGRESQL = "PostgreSQL's WAL, archives, standbys and unreused space (see docs/audit.md)"


class Erase(InLog, kw_only=True):
    """Destroy the text of a memory, in every revision, or of an entry. It cannot be undone.

    The ledger records who erased it, and all proofs stay valid. It needs the admin role, except
    for your own personal memories.
    """

    id: Annotated[
        str, doc("Any id, a memory's key, or an entry's number", min_length=1, max_length=500)
    ]
    dry_run: Annotated[bool, doc("Only show what would be erased")] = False


class ErasureReport(Result):
    id: str
    erased: list[int]
    """The entries whose text is now gone; in a dry run, those whose text would be."""
    index: int | None = None
    """The entry that records the erasure; of a large one, the first."""
    preview: list[Entry] = []
    """In a dry run, the last few of them."""
    copies: list[str] = []
    """Where the text may remain."""

    def tell(self) -> str:
        if not self.erased:
            return f"{name(self.id)} has no text, or it is erased already."
        entries = names([f"#{index}" for index in self.erased], 10)
        lines = [f"Erased the text of {name(self.id)} ({entries}); entry {self.index} records it."]
        lines += ["Its ids, paths, key and topics stay. Copies of the text may remain in:"]
        return "\n".join(lines + [f"  - {place}" for place in self.copies])


@runs(Erase, command=None, idempotent=True)
async def erase(visit: Visit, request: Erase) -> ErasureReport:
    def look(view: View) -> tuple[subjects.Subject, Eraser, ErasureReport]:
        subject = subjects.look_up(view, request.db(view), request.id)
        eraser = Eraser(visit.hub, subject.log, view.principal, view.session)
        eraser.require_right()
        db = Sql(view.db.tx, log=subject.log)
        intact = list(subject.intact(db))
        preview = [row.opened().public() for row in finding.fetch(db, intact[-_PREVIEWED:])]
        return subject, eraser, ErasureReport(subject.id or request.id, intact, preview=preview)

    subject, eraser, dry_run = await visit.read(look)
    if request.dry_run:
        return dry_run
    erasure = ProseErased([], subject.id, generation=subject.generation)
    recorded: dict[int, list[int]] = {}
    while sizes := await visit.hub.read(subject.log, subject.intact):
        recorded |= await eraser.destroy(sizes, erasure)
    await eraser.scrub()  # Even if nothing was left: the last try may have died.
    erased = [entry for entries in recorded.values() for entry in entries]
    copies = [*_ELSEWHERE, _IN_POSTGRESQL] if visit.hub.database.shared else _ELSEWHERE
    return ErasureReport(dry_run.id, erased, min(recorded, default=None), copies=copies)
