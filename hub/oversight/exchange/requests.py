"""The requests and results with which records are taken in and given out."""

from typing import Annotated, Any

from msgspec import Struct

from hub.base.names import PERSONAL
from hub.engine.context import RequestContext
from hub.engine.request import MAX_ITEMS, Request, doc
from hub.engine.result import Result

CHUNK = 100
"""The most records in one request, which keeps other writers' wait short."""

Place = Annotated[
    str, doc(f"A project's name, or {PERSONAL} for your personal memories", max_length=200)
]


async def log_of(place: str, context: RequestContext) -> str:
    if place == PERSONAL:
        return context.principal.personal_log
    return await context.hub.log_of(place, context.principal)


class AddRecords(Request):
    """Add records from another hub or tool. Each is checked, and added or skipped by itself."""

    project: Place
    # Verbatim, since each record is redacted and limited by itself.
    records: Annotated[
        list[dict[str, Any]], doc("Records, as in docs/sync.md", verbatim=True, max_length=CHUNK)
    ]
    format: Annotated[int, doc("The version of the record format", ge=1, le=1)] = 1
    dry_run: Annotated[bool, doc("Say what would happen, and change nothing")] = False


class SkippedRecord(Struct):
    position: int
    id: str
    code: str
    """`duplicate`, `outdated`, `waiting`, or the code of an error."""
    reason: str


class RecordsAdded(Result):
    added: int
    skipped: list[SkippedRecord]
    revised: list[int] = []
    """The positions of the added records that revise a memory which was already here."""
    kept_out: list[int] = []
    """The positions of those whose text was not stored, as an undecided erasure covers it."""


class NameRecords(Request):
    """Turn digests of texts into ids, which the same digests get again but which hide them."""

    project: Place
    digests: Annotated[
        list[Annotated[str, doc("In the form of an id", max_length=50)]],
        doc("Each in the form of a record's id", verbatim=True, max_length=MAX_ITEMS),
    ]


class RecordNames(Result):
    ids: list[str]
    mark: str
    """What follows the dash in the ids that this hub gives in this project."""


class ListRecords(Request):
    """A project's memories, handoffs and todos as records, in the order of its ledger.

    Only text that is in force is given. A page ends early once it holds about 1 MiB.
    """

    project: Place
    cursor: Annotated[str, doc("Go on from an earlier result", verbatim=True, max_length=100)] = ""
    limit: Annotated[int, doc("Read at most this many entries", ge=0, le=1000)] = 500


class RecordPage(Result):
    records: list[dict[str, Any]]
    cursor: str
    head: str
    """The cursor at the ledger's end. There is no more to read once `cursor` equals it."""
