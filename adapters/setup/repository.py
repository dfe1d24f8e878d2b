"""The repository's side of setup: the record that lets hooks act in it, and its project."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from adapters.hooks import enrolment
from adapters.setup.changes import Part
from adapters.setup.text_parts import SIGNATURE, OwnFile
from hub.base.discovery.checkout import KEPT_NAME_FILE, PROJECT_FILE, Checkout, find_project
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


def can_enrol(checkout: Checkout) -> bool:
    """Enrolling the home folder, or one above it, would enrol everything that the user has."""
    return not Path.home().resolve().is_relative_to(checkout.root)


def choose_project(checkout: Checkout, named: str) -> str:
    """Hooks and commands must agree on the project, or each would grant the same file."""
    found, _ = find_project(checkout, remember=False)
    project = project_name(named) if named else found
    file = checkout.root / PROJECT_FILE
    if project != found and file.exists():
        raise Refused(f"{file} names the project {found}, not {project}. Change the name there.")
    return project


def joining(checkout: Checkout, project: str, extract: bool | None) -> list[Part]:
    if extract is None:
        extract = _extracts(checkout)
    record = Record(_record_path(checkout), enrolment.record_text(project, extract=extract))
    if os.path.lexists(checkout.root / PROJECT_FILE):
        return [record]
    if checkout.git_dir:
        return [record, Record(checkout.git_dir / KEPT_NAME_FILE, f"{project}\n")]
    return [record, _project_file(checkout, project)]


def leaving(checkout: Checkout) -> list[Part]:
    """A repository keeps its project's name, so that its history is there when it comes back."""
    record = Record(_record_path(checkout))
    return [record] if checkout.git_dir else [record, _project_file(checkout, "")]


def _record_path(checkout: Checkout) -> Path:
    return Path(enrolment.record_path(str(checkout.root)))


def _project_file(checkout: Checkout, project: str) -> OwnFile:
    """Outside git, only this file tells commands in a subfolder where the project starts."""
    name = json.dumps(project, ensure_ascii=False)
    return OwnFile(checkout.root / PROJECT_FILE, f"# {SIGNATURE}.\nproject = {name}\n")


def _extracts(checkout: Checkout) -> bool:
    with suppress(ValueError):  # A damaged record is written anew.
        if enrolled := enrolment.find_checkout(str(checkout.root)):
            return enrolled.extract
    return False
