"""The repository's side of setup: the record that lets hooks act in it, and its project."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from adapters.setup.changes import Part
from adapters.setup.text_parts import SIGNATURE, OwnFile
from hub.base.discovery.checkout import Checkout
from hub.base.discovery.project_files import PROJECT_FILE, read_record, record_text
from hub.base.names import project_name
from hub.errors import Refused


@dataclass(frozen=True)
class Record:
    """A file under a name that only Baton uses."""

    path: Path
    content: str = ""

    def add(self, text: str) -> str:
        return self.content

    def remove(self, text: str) -> str:
        return ""


def choose_project(checkout: Checkout, named: str, own_project: Callable[[], str]) -> str:
    """A project file outranks the enrolment, so setup cannot name another project than it does."""
    if not named:
        return own_project()
    project, file = project_name(named), checkout.project_file
    if file and (found := own_project()) != project:
        raise Refused(f"{file} names the project {found}, not {project}. Change the name there.")
    return project


def enrolment_parts(checkout: Checkout, project: str, extract: bool | None) -> list[Part]:
    if extract is None:
        extract = _extracts(checkout)
    record = Record(Path(checkout.record_file).resolve(), record_text(project, extract=extract))
    if os.path.lexists(checkout.path / PROJECT_FILE):
        return [record]
    if checkout.kept_name_file:
        return [record, Record(Path(checkout.kept_name_file).resolve(), f"{project}\n")]
    return [record, _project_file(checkout, project)]


def removable_parts(checkout: Checkout) -> list[Part]:
    """A repository keeps its project's name, so that its history is there when it comes back."""
    record = Record(Path(checkout.record_file).resolve())
    return [record] if checkout.tree else [record, _project_file(checkout, "")]


def _project_file(checkout: Checkout, project: str) -> OwnFile:
    """Outside git, this file keeps the name, and shows other people where the project starts."""
    name = json.dumps(project, ensure_ascii=False)
    return OwnFile(checkout.path / PROJECT_FILE, f"# {SIGNATURE}.\nproject = {name}\n")


def _extracts(checkout: Checkout) -> bool:
    with suppress(ValueError):  # A damaged record is written anew.
        if enrolled := read_record(checkout.record_file):
            return enrolled.extract
    return False
