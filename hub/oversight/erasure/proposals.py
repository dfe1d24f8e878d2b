"""Looking at the erasures that arrived, and deciding on them."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Literal

from msgspec import Struct

from hub.base.batching import slices
from hub.base.quoting import name, plural
from hub.base.times import rfc3339
from hub.brain import table as memories
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import MAX_ITEMS, Request, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import WriteTransaction
from hub.errors import NotFound
from hub.ledger.entry import author_of
from hub.ledger.erasures import table
from hub.ledger.erasures.changes import SQL, ErasureAccepted, ErasureRefused
from hub.ledger.log import entries_from
from hub.oversight.erasure.eraser import Eraser
from hub.oversight.exchange.requests import Place, log_of
from hub.storage.sql import Sql


class ListErasures(Request):
    """List the erasures that came by sync or import, and wait for a person to decide."""

    project: Place
    ids: Annotated[list[str], doc("Only those of these ids or keys", max_length=MAX_ITEMS)] = []
    limit: Annotated[int, doc("At most this many", ge=0, le=MAX_ITEMS)] = MAX_ITEMS


class WaitingErasure(Struct, kw_only=True):
    id: str
    """The memory, handoff or todo."""
    by: str
    origin: str
    at: str
    hidden: int
    """How many of its texts this hub holds, and hides."""
    line: str
    """What the ledger says of the newest of them."""


class WaitingErasures(Result):
    erasures: list[WaitingErasure]
    hiding: int
    """How many texts are hidden in all, whatever the limit."""
    more: bool = False
    """Whether the limit cut the list short."""

    def for_terminal(self) -> Sequence[str | Grid]:
        rows = [
            (each.id, each.by, each.origin, each.at[:10], each.hidden, each.line)
            for each in self.erasures
        ]
        columns = ("Id", "Erased by", "From", "On", "Hidden texts", "Newest")
        grid = Grid(columns, rows, empty="No erasure waits for a decision.")
        return [grid, "More erasures wait after these."] if self.more else [grid]


@runs(ListErasures, read_only=True)
async def erasures(context: RequestContext, request: ListErasures) -> WaitingErasures:
    def look(db: Sql) -> WaitingErasures:
        hiding = db.value(SQL.count_hidden)
        if not request.limit:
            return WaitingErasures([], hiding)
        subjects = _subjects(db, request.ids) or db.column(SQL.hiding) + db.column(SQL.undecided)
        found = filter(None, (_waiting(db, subject) for subject in dict.fromkeys(subjects)))
        listed = list(islice(found, request.limit))
        return WaitingErasures(listed, hiding, more=next(found, None) is not None)

    return await context.hub.read(await log_of(request.project, context), look)


def _subjects(db: Sql, named: list[str]) -> list[str]:
    """Resolve ids and keys. Hidden text counts as waiting: a decision may have been cut short."""
    waiting, subjects = {*db.column(SQL.hiding), *db.column(SQL.undecided)} if named else (), []
    for each in named:
        meant = table.subject_of(db, each.strip().lower()), memories.id_for(db.bound["log"], each)
        if not (subject := next((one for one in meant if one in waiting), None)):
            raise NotFound(f"No erasure of {name(each)} waits. `baton erasures` lists them.")
        subjects.append(subject)
    return subjects


def _waiting(db: Sql, subject: str) -> WaitingErasure | None:
    texts = table.texts(db, subject)
    hidden = [text.entry for text, _ in texts if text.is_hidden]
    if not texts and db.rows(SQL.is_here, id=subject):  # It has been erased here since.
        return None
    latest = max(table.proposed(db, subject), key=lambda erasure: erasure.at, default=None)
    return WaitingErasure(
        id=subject,
        by=author_of(latest.handle, latest.agent) if latest else "",
        origin=latest.origin if latest else "",
        at=rfc3339(latest.at) if latest else "",
        hidden=len(hidden),
        line=entries_from(db, hidden[0], 1)[0].change.describe() if hidden else "",
    )


class DecideErasures(Request):
    """Accept erasures that arrived, which destroys their text for good, or refuse them.

    It needs the admin role, except for your own personal memories.
    """

    project: Place
    ids: Annotated[
        list[str], doc("Ids or keys, as `erasures` lists them", min_length=1, max_length=MAX_ITEMS)
    ]
    decision: Annotated[Literal["accept", "refuse"], doc("Refusing brings the text back")]


class ErasuresDecided(Result):
    decision: str
    ids: list[str]

    def for_model(self) -> str:
        count = plural(len(self.ids), "erasure")
        if self.decision == "accept":
            return f"Accepted {count}: the text is destroyed. The next sync passes that on."
        return (
            f"Refused {count}: hidden text is back. Sync or import again for any that was kept out."
        )


@runs(DecideErasures)
async def decide_erasures(context: RequestContext, request: DecideErasures) -> ErasuresDecided:
    log = await log_of(request.project, context)
    eraser = Eraser(context.hub, log, context.principal)
    subjects = list(
        dict.fromkeys(await context.hub.read(log, lambda db: _subjects(db, request.ids)))
    )
    eraser.require_right()
    change = ErasureAccepted if request.decision == "accept" else ErasureRefused

    def decide(some: list[table.Erasure], tx: WriteTransaction) -> None:
        for erasure in some:
            tx.record(change(erasure.id, erasure.generation))

    undecided = await context.hub.read(
        log, lambda db: [each for subject in subjects for each in table.proposed(db, subject)]
    )
    for some in slices(undecided, lambda erasure: 0):
        await eraser.write(partial(decide, some))
    await (eraser.carry_out if request.decision == "accept" else eraser.show)(subjects)
    return ErasuresDecided(request.decision, subjects)
