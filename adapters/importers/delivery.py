"""Sends what was read to the hub, and accounts for every record."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from adapters.importers.import_batch import ImportBatch, Omission
from adapters.importers.naming import give_ids
from hub.base.quoting import name, names
from hub.brain.operations.review import SearchIndex
from hub.client import transfer
from hub.client.sync import Client
from hub.engine.result import Grid
from hub.errors import Unavailable
from hub.oversight.exchange.operations import add_records
from hub.oversight.exchange.records import Forgetting, Memory, Record, TodoEnd

_SECONDS_PER_POLL = 2
_COLUMNS = {"memory": "Memories", "handoff": "Handoffs", "todo": "Todos"}
_REASONS = {"duplicate": "already here", "outdated": "a newer revision is already here"}


class Imported(Struct, kw_only=True):
    format: str
    dry_run: bool
    added: int = 0
    updated: int = 0
    """Newer texts of memories that were here, and changes to other things that were."""
    skipped: int = 0
    projects: dict[str, dict[str, int]] = {}
    """What was added to each, by type. Personal memories are under `~`."""
    reasons: list[Omission] = []
    notes: list[str] = []

    def for_terminal(self) -> Sequence[str | Grid]:
        counts = f"{self.added:,}, update {self.updated:,} and skip {self.skipped:,}"
        added_line = f"Added {self.added:,}, updated {self.updated:,} and skipped {self.skipped:,}."
        rows = [
            ["(personal)" if project == transfer.PERSONAL else name(project)]
            + [f"{added[kind]:,}" for kind in _COLUMNS]
            for project, added in self.projects.items()
            if any(added.values())
        ]
        return [
            f"Would add {counts}. Nothing was changed." if self.dry_run else added_line,
            Grid(("Project", *_COLUMNS.values()), rows),
            *(f"Skipped {one.count:,}: {one.reason} (first: {one.first})" for one in self.reasons),
            *self.notes,
        ]


def deliver(
    client: Client, batch: ImportBatch, dry_run: bool, advance: Callable[[], None]
) -> Imported:
    try:
        return _deliver(client, batch, dry_run, advance)
    except Unavailable as error:
        advice = "Run the same import again: it adds what is still missing."
        raise Unavailable(f"{error.message} {advice}", error.code) from None


def _deliver(
    client: Client, batch: ImportBatch, dry_run: bool, advance: Callable[[], None]
) -> Imported:
    for project in batch.records:  # If the token cannot write to one project, import into none.
        client.call(add_records, project, [], dry_run=True)

    def counted(records: list[Record]) -> Iterator[Record]:
        for record in records:
            yield record
            advance()

    result = Imported(format=batch.format, dry_run=dry_run, notes=batch.notes)
    for project, records in batch.records.items():
        if batch.has_digests:
            give_ids(client, project, records, batch.undated)
        report = transfer.send(client, project, counted(records), dry_run=dry_run)
        result.notes += transfer.erasure_notes(client, project, report.kept_out)
        _account(result, batch, project, report)
    result.reasons = list(batch.omissions.values())
    result.skipped = sum(omission.count for omission in result.reasons)
    return result


def _account(result: Imported, batch: ImportBatch, project: str, report: transfer.Report) -> None:
    skips = {skip.position: skip for skip in report.skipped}
    revised, brought = set(report.revised), set()
    added = result.projects[project] = dict.fromkeys(_COLUMNS, 0)
    for position, record in enumerate(batch.records[project]):
        subject = record.id
        if isinstance(record, Memory | Forgetting):
            subject = record.key or record.memory or subject
        kind, skip = str(record.__struct_config__.tag), skips.get(position)
        if skip:
            # A later state, such as a todo's end, is counted with the thing that it is about.
            if kind in _COLUMNS or skip.code not in _REASONS:
                reason = _REASONS.get(skip.code) or f"the hub refused it: {skip.reason}"
                batch.skip(reason, batch.places[project][position], group=skip.code)
        elif kind in _COLUMNS and (position not in revised or subject in brought):
            result.added += 1
            added[kind] += 1
            brought.add(subject)
        elif subject not in brought and (position in revised or isinstance(record, TodoEnd)):
            result.updated += 1


def other_projects_note(
    batch: ImportBatch, own: str, current_names: Mapping[str, str]
) -> list[str]:
    """A warning if nothing went to `own`, the project here, under any of its names."""
    projects = batch.projects()
    if not projects or current_names.get(own, own) in map(current_names.get, projects, projects):
        return []
    return [
        f"These records are for {names(projects)}, but the project here is {name(own)}, so agents "
        f"here will not see them. To bring them here, import with --rename OLD={name(own)}, where "
        "OLD is the source's project."
    ]


def wait_for_embeddings(client: Client, projects: list[str]) -> Iterator[SearchIndex]:
    """Yields the state of each project's search index until it is complete."""
    for project in projects:
        done = False
        while not done:
            index = client.search_index(project=project, wait=_SECONDS_PER_POLL)
            done = index.done
            yield index
