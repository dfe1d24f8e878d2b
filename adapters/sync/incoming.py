"""Imports the files that are new in the folder."""

from collections import Counter
from contextlib import suppress

from adapters.sync.index import Known
from adapters.sync.outcome import Skipped
from adapters.sync.run import Run
from adapters.sync.survey import check, read, survey
from hub.client import transfer
from hub.errors import Forbidden

_ALREADY_HERE = ("duplicate", "outdated")
_WORTH_RETRYING = ("waiting", "unknown_type")


def import_new(run: Run) -> Counter[str]:
    """Returns how many texts of each project an undecided erasure kept out."""
    stamps = run.folder.listing()
    for name, known in run.index.files().items():
        if name not in stamps:
            run.index.drop_file(name, known.project)
        elif known.settled and known.stamp == stamps[name]:
            del stamps[name]
    chosen = survey(run, stamps)
    for file in chosen.values():  # Erasures go first, so that their text never lands.
        with suppress(Forbidden):  # Importing the file reports it.
            run.outcome.imported += transfer.send(run.client, file.project, file.erasures).added
    kept_out: dict[str, int] = {}

    def load(name: str) -> list[Skipped]:
        try:
            skipped, kept_out[name] = _import(run, name, stamps[name], chosen[name].project)
            return skipped
        except Forbidden as error:
            run.outcome.refused.append(f"{run.folder.records / name}: {error}")
            return []

    skipped = {name: load(name) for name in chosen}
    # Machines' clocks differ, so a todo's end may be in a file that sorts before its start.
    for name, skips in skipped.items():
        is_early = run.outcome.imported and any(skip.code == "waiting" for skip in skips)
        run.outcome.skipped += load(name) if is_early else skips
    by_project = Counter[str]()
    for name, count in kept_out.items():
        by_project[chosen[name].project] += count
    return by_project


def _import(run: Run, name: str, stamp: str, project: str) -> tuple[list[Skipped], int]:
    file = read(run, name)
    records, skipped = check(name, file.lines)
    lines = list(records)
    report = transfer.send(run.client, project, records.values())
    run.outcome.imported += report.added
    skipped += [
        Skipped(name, lines[skip.position], skip.code, skip.reason)
        for skip in report.skipped
        if skip.code not in _ALREADY_HERE
    ]
    settled = not (report.kept_out or any(skip.code in _WORTH_RETRYING for skip in skipped))
    run.index.note_file(name, Known(stamp, project, settled), file.recipients, [*records.values()])
    return sorted(skipped, key=lambda skip: skip.line), report.kept_out
