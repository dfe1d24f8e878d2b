"""The client's side: any number of records, in requests that the hub accepts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import msgspec
from msgspec import Struct

from hub.base.names import PERSONAL
from hub.base.quoting import plural
from hub.brain.table import key_name
from hub.client.sync import Client
from hub.engine.request import MAX_ITEMS
from hub.errors import Invalid, TooLarge
from hub.oversight.erasure.proposals import erasures
from hub.oversight.exchange.operations import add_records, list_records, name_records
from hub.oversight.exchange.plans import duplicate
from hub.oversight.exchange.records import TYPES, Record, Revision, TodoEnd, TodoOrder, as_dict
from hub.oversight.exchange.requests import CHUNK, RecordPage, RecordsAdded, SkippedRecord

__all__ = ["PERSONAL", "Report", "Skip", "fetch", "head", "pages", "records_of", "send"]

Skip = SkippedRecord


class Report(Struct):
    """Positions count from the first record that was sent."""

    added: int = 0
    skipped: list[Skip] = []
    revised: list[int] = []
    kept_out: int = 0


def send(
    client: Client, project: str, records: Iterable[Record], *, dry_run: bool = False
) -> Report:
    """Add `records` in their order. Sending them again is safe, and finishes a broken run."""
    report, start, remaining = Report(), 0, iter(records)
    pretended: set[str] = set()
    while chunk := list(islice(remaining, CHUNK)):
        result = _send(client, project, chunk, dry_run)
        if dry_run:
            result = _as_if_written(chunk, result, pretended)
        report.added += result.added
        report.skipped += _moved(result.skipped, start)
        report.revised += [start + position for position in result.revised]
        report.kept_out += len(result.kept_out)
        start += len(chunk)
    return report


def _send(client: Client, project: str, chunk: Sequence[Record], dry_run: bool) -> RecordsAdded:
    """A request that is refused as a whole is halved, until the record at fault stands alone."""
    try:
        fields = [as_dict(record) for record in chunk]
        return client.call(add_records, project, fields, dry_run=dry_run)
    except (Invalid, TooLarge) as error:
        if len(chunk) == 1:
            client.call(
                add_records, project, [], dry_run=True
            )  # Raises if the project is at fault.
            return RecordsAdded(0, [Skip(0, chunk[0].id, error.code, error.message)])
    half = len(chunk) // 2
    first = _send(client, project, chunk[:half], dry_run)
    second = _send(client, project, chunk[half:], dry_run)
    return RecordsAdded(
        first.added + second.added,
        first.skipped + _moved(second.skipped, half),
        first.revised + [half + position for position in second.revised],
        first.kept_out + [half + position for position in second.kept_out],
    )


def _moved(skipped: list[Skip], offset: int) -> list[Skip]:
    return [Skip(offset + skip.position, skip.id, skip.code, skip.reason) for skip in skipped]


def _as_if_written(chunk: list[Record], result: RecordsAdded, pretended: set[str]) -> RecordsAdded:
    """In a dry run the hub does not know what came before, so that is accounted for here."""
    skips, revised = {skip.position: skip for skip in result.skipped}, []
    for position, record in enumerate(chunk):
        skip, subject = skips.get(position), ""
        if isinstance(record, Revision):
            subject = f"memory {key_name(record.key) or record.memory or record.id}"
        follows = isinstance(record, TodoEnd | TodoOrder) and record.id in pretended
        if record.identity in pretended:
            skips[position] = Skip(position, record.id, "duplicate", duplicate().message)
        elif skip is None or (skip.code == "waiting" and follows):
            skips.pop(position, None)
            if position in result.revised or subject in pretended:
                revised.append(position)
            pretended.update([record.identity, subject or record.identity])
    skipped = [skips[each] for each in sorted(skips)]
    return RecordsAdded(len(chunk) - len(skips), skipped, revised, result.kept_out)


def ids_for(client: Client, project: str, digests: Iterable[str]) -> dict[str, str]:
    """The id to store for each digest of a text. A digest itself must never be stored."""
    ids: dict[str, str] = {}
    remaining = iter(digests)
    while some := list(islice(remaining, MAX_ITEMS)):
        ids.update(zip(some, client.call(name_records, project, some).ids, strict=True))
    return ids


def naming_mark(client: Client, project: str) -> str:
    return client.call(name_records, project, []).mark


def erasure_notes(client: Client, project: str, kept_out: int) -> list[str]:
    """What to tell a person while erasures wait for their decision."""
    texts = kept_out + client.call(erasures, project, limit=0).hiding
    command = "baton erasures " + ("--personal" if project == PERSONAL else f"--project {project}")
    note = (
        f"Erased elsewhere, and hidden here: {plural(texts, 'text')}. Nothing is destroyed or "
        f"passed on until you decide. See `{command}`, then add --accept or --refuse."
    )
    return [note] if texts else []


def head(client: Client, project: str, since: str = "") -> str:
    """The cursor at the ledger's end. Raises `unknown_cursor` if `since` is not of this ledger."""
    return client.call(list_records, project, since, limit=0).head


def pages(client: Client, project: str, cursor: str = "") -> Iterator[RecordPage]:
    while True:
        page = client.call(list_records, project, cursor)
        yield page
        if (cursor := page.cursor) == page.head:
            return


def records_of(page: RecordPage) -> list[Record]:
    return [msgspec.convert(fields, TYPES[fields["type"]]) for fields in page.records]


def fetch(client: Client, project: str) -> Iterator[Record]:
    """All of a project's records. Those that were first written on this hub have no `origin`."""
    for page in pages(client, project):
        yield from records_of(page)
