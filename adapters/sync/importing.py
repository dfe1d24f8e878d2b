"""Imports the files that are new in the folder."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from adapters.sync import files
from adapters.sync.index import IndexedFile
from adapters.sync.run import Skipped, SyncRun
from hub.base.names import project_name
from hub.base.quoting import names, plural
from hub.client import transfer
from hub.client.transfer import PERSONAL
from hub.errors import BatonError, Forbidden, Invalid
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import Record

_ALREADY_HERE = ("duplicate", "outdated")
_WORTH_RETRYING = ("waiting", "unknown_type")


class _SyncFile(NamedTuple):
    project: str
    recipients: list[str]
    lines: dict[int, files.Fields]


class _Selected(NamedTuple):
    project: str
    erasures: list[Record]


def import_new(run: SyncRun) -> Counter[str]:
    """Returns how many texts of each project an undecided erasure kept out."""
    stamps = run.folder.listing()
    for name, known in run.index.files().items():
        if name not in stamps:
            run.index.drop_file(name, known.project)
        elif known.settled and known.stamp == stamps[name]:
            del stamps[name]
    chosen = _select_files(run, stamps)
    for file in chosen.values():  # Erasures go first, so that erased text is never stored.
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


def _is_foreign(run: SyncRun, theirs: str, ours: str, on_hub: Mapping[str, str]) -> bool:
    """A fork names its project differently, but two projects must never be merged by mistake."""
    if theirs in on_hub:
        return on_hub[theirs] != on_hub.get(ours)
    return not run.in_checkout


def _select_files(run: SyncRun, stamps: dict[str, str]) -> dict[str, _Selected]:
    """Read the new files once, to find which can be imported and what they erase."""
    known, hub_projects = run.index.files(), cache(run.hub_projects)
    chosen: dict[str, _Selected] = {}
    others: set[str] = set()
    locked: list[str] = []
    for name, stamp in stamps.items():
        try:
            file = _read(run, name)
        except BatonError as error:
            if error.code == "bad_identity":
                raise
            if name in known:
                run.index.drop_file(name, known[name].project)
            (locked if error.code == "wrong_identity" else run.outcome.refused).append(str(error))
            continue
        project = run.project or file.project
        if file.project != project and _is_foreign(run, file.project, project, hub_projects()):
            others.add(file.project)
            run.index.note_file(name, IndexedFile(stamp, file.project, True), (), ())
            continue
        erasures = {n: line for n, line in file.lines.items() if line.get("type") == "erasure"}
        chosen[name] = _Selected(project, list(_check(name, erasures)[0].values()))
    if others:
        run.outcome.notes.append(
            f"Left out the files of {names(sorted(others))}, since this is {run.project}. "
            "To sync another project, name it with --project."
        )
    if locked:
        _explain_locked(run, locked, [*chosen, *run.index.files()])
    return chosen


def _explain_locked(run: SyncRun, errors: list[str], readable: list[str]) -> None:
    """Files from before one's key was added are normal. Being able to read none is not."""
    if any(name.endswith(files.ENCRYPTED) for name in readable):
        left = plural(len(errors), "file")
        run.outcome.notes.append(f"Left out {left} that your key does not open.")
    else:
        advice = "add your key with --recipient, and have someone who can read it sync."
        run.outcome.refused.append(f"{errors[0]} If you are new here, {advice}")


def _import(run: SyncRun, name: str, stamp: str, project: str) -> tuple[list[Skipped], int]:
    file = _read(run, name)
    records, skipped = _check(name, file.lines)
    lines = list(records)
    report = transfer.send(run.client, project, records.values())
    run.outcome.imported += report.added
    skipped += [
        Skipped(name, lines[skip.position], skip.code, skip.reason)
        for skip in report.skipped
        if skip.code not in _ALREADY_HERE
    ]
    settled = not (report.kept_out or any(skip.code in _WORTH_RETRYING for skip in skipped))
    run.index.note_file(
        name, IndexedFile(stamp, project, settled), file.recipients, [*records.values()]
    )
    return sorted(skipped, key=lambda skip: skip.line), report.kept_out


def _read(run: SyncRun, name: str) -> _SyncFile:
    path = run.folder.records / name
    is_encrypted = name.endswith(files.ENCRYPTED)
    header, lines = files.read(path, run.identities() if is_encrypted else ())
    if header.project == PERSONAL and (run.project or run.folder.repository):
        raise Invalid(f"{path} holds personal memories, which no repository carries. Delete it.")
    try:
        project = PERSONAL if header.project == PERSONAL else project_name(header.project)
    except Invalid as error:
        raise Invalid(f"{path}: {error}") from None
    return _SyncFile(project, header.recipients if is_encrypted else [], lines)


def _check(name: str, lines: dict[int, files.Fields]) -> tuple[dict[int, Record], list[Skipped]]:
    records, skipped = {}, []
    for line, fields in lines.items():
        try:
            records[line] = checked(fields)
        except BatonError as error:
            skipped.append(Skipped(name, line, error.code, error.message))
    return records, skipped
