"""Exports the hub's records that the folder lacks."""

from collections.abc import Callable, Iterator, Sequence

from adapters.sync import files
from adapters.sync.index import Known
from adapters.sync.run import Run
from hub.client import transfer
from hub.oversight.exchange.checking import redacted
from hub.oversight.exchange.records import Erasure, Record

_FULL_FILE_BYTES = 1024 * 1024


def export_new(
    run: Run, project: str, recipients: list[str], may_export: Callable[[], bool]
) -> bool:
    """Says whether it was allowed. `may_export` is asked only if there is something to export."""
    progress = run.index.progress[project]
    if recipients != progress.recipients:
        # A new reader needs the whole history in files that their key opens.
        progress.exported, progress.recipients = "", recipients
    head = transfer.head(run.client, project)
    for batch in _batches(_missing(run, project, recipients)):
        progress.allowed = progress.allowed or may_export()
        if not progress.allowed:
            return False
        _write(run, project, batch, recipients)
    progress.exported = head
    return True


def _missing(run: Run, project: str, recipients: Sequence[str]) -> Iterator[Record]:
    for page in transfer.pages(run.client, project, run.index.progress[project].exported):
        records = transfer.records_of(page)
        run.index.note_erased(project, (r.id for r in records if isinstance(r, Erasure)))
        for record in records:
            if not run.index.holds(project, record, recipients):
                record.origin = record.origin or run.origin
                yield redacted(record)


def _batches(records: Iterator[Record]) -> Iterator[dict[bytes, Record]]:
    batch: dict[bytes, Record] = {}
    size = 0
    for record in records:
        line = files.line_of(record)
        batch[line] = record
        size += len(line)
        if size >= _FULL_FILE_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _write(run: Run, project: str, batch: dict[bytes, Record], recipients: list[str]) -> None:
    content = files.compose(project, list(batch), recipients)
    name, stamp = run.folder.add(content, encrypted=bool(recipients))
    records = list(batch.values())
    run.index.note_file(name, Known(stamp, project, True), recipients, records)
    run.outcome.written.append(name)
    run.outcome.exported += len(records)
