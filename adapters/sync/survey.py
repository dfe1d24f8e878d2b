"""A first look at new files: which can be read, whose they are, and what they erase."""

from functools import cache
from typing import NamedTuple

from adapters.sync import files
from adapters.sync.index import Known
from adapters.sync.outcome import Skipped
from adapters.sync.run import Run
from hub.base.names import project_name
from hub.base.quoting import names, plural
from hub.client.transfer import PERSONAL
from hub.errors import BatonError, Invalid
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import Record


class File(NamedTuple):
    project: str
    recipients: list[str]
    lines: dict[int, files.Fields]


class Chosen(NamedTuple):
    project: str
    erasures: list[Record]


def survey(run: Run, stamps: dict[str, str]) -> dict[str, Chosen]:
    """The files to import."""
    known, hub_projects = run.index.files(), cache(run.hub_projects)
    chosen: dict[str, Chosen] = {}
    others: set[str] = set()
    locked: list[str] = []
    for name, stamp in stamps.items():
        try:
            file = read(run, name)
        except BatonError as error:
            if error.code == "bad_identity":
                raise
            if name in known:
                run.index.drop_file(name, known[name].project)
            (locked if error.code == "wrong_identity" else run.outcome.refused).append(str(error))
            continue
        project = run.project or file.project
        # A fork names its project differently. But two projects must never be merged by mistake.
        if file.project != project and (not run.in_checkout or file.project in hub_projects()):
            others.add(file.project)
            run.index.note_file(name, Known(stamp, file.project, True), (), ())
            continue
        erasures = {n: line for n, line in file.lines.items() if line.get("type") == "erasure"}
        chosen[name] = Chosen(project, list(check(name, erasures)[0].values()))
    if others:
        run.outcome.notes.append(
            f"Left out the files of {names(sorted(others))}, since this is {run.project}. "
            "To sync another project, name it with --project."
        )
    if locked:
        _explain_locked(run, locked, [*chosen, *run.index.files()])
    return chosen


def _explain_locked(run: Run, errors: list[str], readable: list[str]) -> None:
    """Files from before one's key was added are normal. Being able to read none is not."""
    if any(name.endswith(files.ENCRYPTED) for name in readable):
        left = plural(len(errors), "file")
        run.outcome.notes.append(f"Left out {left} that your key does not open.")
    else:
        advice = "add your key with --recipient, and have someone who can read it sync."
        run.outcome.refused.append(f"{errors[0]} If you are new here, {advice}")


def read(run: Run, name: str) -> File:
    path = run.folder.records / name
    is_encrypted = name.endswith(files.ENCRYPTED)
    header, lines = files.read(path, run.identities() if is_encrypted else ())
    if header.project == PERSONAL and (run.project or run.folder.repository):
        raise Invalid(f"{path} holds personal memories, which no repository carries. Delete it.")
    try:
        project = PERSONAL if header.project == PERSONAL else project_name(header.project)
    except Invalid as error:
        raise Invalid(f"{path}: {error}") from None
    return File(project, header.recipients if is_encrypted else [], lines)


def check(name: str, lines: dict[int, files.Fields]) -> tuple[dict[int, Record], list[Skipped]]:
    records, skipped = {}, []
    for line, fields in lines.items():
        try:
            records[line] = checked(fields)
        except BatonError as error:
            skipped.append(Skipped(name, line, error.code, error.message))
    return records, skipped
