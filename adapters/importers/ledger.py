"""The ledger that `baton export --format jsonl` writes. Its entries keep their ids."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from adapters.importers.dates import parse_time
from adapters.importers.import_batch import ImportBatch
from hub.base.names import PERSONAL
from hub.base.times import rfc3339
from hub.errors import Invalid
from hub.ledger.entry import Opened, unseal
from hub.ledger.erasures.changes import ProseErased
from hub.oversight.exchange.listing import erasure_of, records_of
from hub.oversight.exchange.records import as_dict
from hub.oversight.history.lines import Line, line_of

ORIGIN = "export"


def read(rows: Iterable[tuple[str, str]], path: Path, batch: ImportBatch) -> None:
    """`rows` are the place and text of each line. Several exports may follow each other."""
    is_whole = batch.has_digests = False
    ids: dict[tuple[str, int], str] = {}
    for where, row in rows:
        entry, is_whole = _open(row, where)
        log = entry.stamp.log
        if records := records_of(entry):
            ids[log, entry.stamp.index] = records[0].id
        elif isinstance(entry.change, ProseErased):
            # A text that was erased while the export ran is still in the file.
            erased = (ids.get((log, index)) for index in entry.change.entries)
            records = [one for each in erased if each for one in erasure_of(each, entry)]
        else:
            batch.skip("sessions, leases, conflicts and messages stay with their hub", where)
        for record in records:
            fields = as_dict(record) | {"origin": record.origin or ORIGIN}
            batch.add(None if log.startswith(PERSONAL) else log, where, **fields)
    if not is_whole:
        batch.notes.append(f"{path} has no closing checkpoint: it is only a part of its ledger.")


def _open(row: str, where: str) -> tuple[Opened, bool]:
    """The entry, and whether it is the last of a whole ledger."""
    try:
        line = msgspec.json.decode(row, type=Line)
        entry = unseal(line.leaf.encode(), line.prose)
    except (ValueError, RecursionError) as error:
        raise Invalid(
            f"{where}: cut short, or not an entry that Baton can read ({error})."
        ) from None
    is_last, line.checkpoint = bool(line.checkpoint), ""
    line.at = rfc3339(parse_time(line.at, where))  # Some JSON tools spell times their own way.
    if line != line_of(line) or line.body is None:
        raise Invalid(
            f"{where}: the entry was edited, and differs from its `leaf` or `prose`. To change "
            "its project, use --rename."
        )
    return entry, is_last
