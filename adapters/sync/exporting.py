"""Exports the records that the folder lacks, and replaces files that show too much."""

import sys
from collections.abc import Callable, Iterator, Sequence

from adapters.sync import files
from adapters.sync.index import IndexedFile
from adapters.sync.run import SyncRun
from hub.base.batching import slices
from hub.base.quoting import names
from hub.client import transfer
from hub.oversight.exchange.checking import redacted
from hub.oversight.exchange.records import Erasure, Record

_FULL_FILE_BYTES = 1024 * 1024


def export_new(
    run: SyncRun, project: str, recipients: list[str], may_export: Callable[[], bool]
) -> bool:
    """Returns False if the user declined. `may_export` is asked only if something is new."""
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


def scrub(run: SyncRun, project: str, recipients: list[str], *, tracked_too: bool) -> None:
    """Replace files that hold erased text, or plain text where the folder is now encrypted.

    Files that git tracks are left alone unless the user asks, since changing them can conflict.
    """
    known = {name: each for name, each in run.index.files().items() if each.project == project}
    faults = {
        "Erased text is still in": run.index.with_erased_text(project),
        "Text that is not encrypted is still in": [
            name for name in sorted(known) if recipients and name.endswith(files.PLAIN)
        ],
    }
    faulty = {name for found in faults.values() for name in found}
    kept = run.folder.tracked() if faulty and not tracked_too else set()
    replaced = {name for name in faulty - kept if known[name].settled}
    for name in replaced:
        run.index.drop_file(name, project)
    if replaced:
        export_new(run, project, recipients, lambda: True)
    for name in sorted(replaced):  # Delete last, once their other records are in new files.
        (run.folder.records / name).unlink()
        run.outcome.removed.append(name)
    for fault, found in faults.items():
        if left := [name for name in found if name not in replaced]:
            run.outcome.notes.append(
                f"{fault} {names(left, 3)}. `baton sync --scrub` replaces such files; git's "
                "history keeps them until you rewrite it."
            )


def _missing(run: SyncRun, project: str, recipients: Sequence[str]) -> Iterator[Record]:
    for page in transfer.pages(run.client, project, run.index.progress[project].exported):
        records = transfer.records_of(page)
        run.index.note_erased(project, (r.id for r in records if isinstance(r, Erasure)))
        for record in records:
            if not run.index.holds(project, record, recipients):
                record.origin = record.origin or run.origin
                yield redacted(record)


def _batches(records: Iterator[Record]) -> Iterator[dict[bytes, Record]]:
    lines = ((files.line_of(record), record) for record in records)
    return map(dict, slices(lines, lambda pair: len(pair[0]), sys.maxsize, _FULL_FILE_BYTES))


def _write(run: SyncRun, project: str, batch: dict[bytes, Record], recipients: list[str]) -> None:
    content = files.compose(project, list(batch), recipients)
    name, stamp = run.folder.add(content, encrypted=bool(recipients))
    records = list(batch.values())
    run.index.note_file(name, IndexedFile(stamp, project, True), recipients, records)
    run.outcome.written.append(name)
    run.outcome.exported += len(records)
