"""Replaces the digests by which an importer knows its records with the ids to store."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from hub.client import transfer
from hub.client.sync import Client
from hub.oversight.exchange.naming import is_from_another_hub
from hub.oversight.exchange.records import Handoff, Record, Revision, Todo, blanks

_SINGLE, _LISTED = ("id", "memory", "handoff"), ("todos", "decisions")


def give_ids(client: Client, project: str, records: list[Record], undated: Collection[str]) -> None:
    """`undated` are the digests of the records that were given the time of the import."""
    digests = dict.fromkeys(digest for record in records for digest in _digests(record))
    ids = transfer.ids_for(client, project, digests)
    synced = _named_elsewhere(client, project, set(ids.values()))
    for record, match in _matches(records, synced, undated):
        ids[record.id] = match.id
        if isinstance(record, Revision) and isinstance(match, Revision) and record.memory:
            ids[record.memory] = match.memory or match.id
        if not match.has_text:  # What was forgotten or erased there stays gone.
            for field, blank in blanks(record).items():
                setattr(record, field, blank)
    for record in records:
        for field in _SINGLE:
            if digest := getattr(record, field, ""):
                setattr(record, field, ids[digest])
        for field in _LISTED:
            if listed := getattr(record, field, ()):
                setattr(record, field, [ids[digest] for digest in listed])


def _digests(record: Record) -> Iterator[str]:
    yield from filter(None, (getattr(record, field, "") for field in _SINGLE))
    yield from (digest for field in _LISTED for digest in getattr(record, field, ()))


def _named_elsewhere(client: Client, project: str, own: set[str]) -> list[Record]:
    """What other hubs imported, and sync brought here under the ids that they gave it."""
    mark = transfer.naming_mark(client, project)
    return [
        record
        for record in transfer.fetch(client, project)
        if record.id not in own and is_from_another_hub(record.id, mark)
    ]


def _matches(
    records: list[Record], synced: list[Record], undated: Collection[str]
) -> Iterator[tuple[Record, Record]]:
    """Pair records by author, key, time and text, or without the text if it is gone."""
    unpaired: defaultdict[object, list[Record]] = defaultdict(list)
    for other in synced:
        unpaired[_signature(other, other.at, other.has_text)].append(other)
        if other.has_text:
            unpaired[_signature(other, "", True)].append(other)
    paired: set[str] = set()
    for by_text in (True, False):
        for record in records:
            if record.id in paired or not isinstance(record, Revision | Handoff | Todo):
                continue
            at = "" if record.id in undated else record.at
            alike = unpaired.get(_signature(record, at, by_text), ())
            if match := next((other for other in alike if other.id not in paired), None):
                paired.update((record.id, match.id))
                yield record, match


def _signature(record: Record, at: str, with_text: bool) -> object:
    texts = tuple(getattr(record, field) for field in record.prose) if with_text else None
    author = record.origin, record.agent, record.handle
    return type(record), author, getattr(record, "key", ""), at, texts
