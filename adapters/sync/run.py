"""The state of one sync, and the outcome that it reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from adapters.sync import FOLDER
from adapters.sync.folder import Folder
from adapters.sync.index import Index
from hub.base.encryption import Identity
from hub.base.quoting import names, plural
from hub.client.sync import Client
from hub.work.projects import projects

_LISTED = 20


class Skipped(Struct):
    file: str
    line: int
    code: str
    reason: str


class Outcome(Struct, kw_only=True):
    folder: str
    imported: int = 0
    exported: int = 0
    written: list[str] = []
    removed: list[str] = []
    """Files that were replaced, since they held erased text or were not encrypted."""
    skipped: list[Skipped] = []
    """Records that were not imported, other than those which the hub already has."""
    refused: list[str] = []
    """Why each file that could not be read was refused."""
    notes: list[str] = []
    declined: bool = False

    def summary(self) -> str:
        if not (self.imported or self.exported or self.removed):
            is_whole = not (self.skipped or self.refused or self.declined)
            return f"Nothing new{': up to date with' if is_whole else ' from'} {self.folder}."
        line = f"Imported {plural(self.imported, 'record')} and exported {self.exported:,}."
        if self.removed:
            line += f" Replaced {plural(len(self.removed), 'file')}."
        if self.written:
            line += f" New in {self.folder}: {names(self.written, 2)}."
        return line

    def warnings(self) -> list[str]:
        lines = [f"Skipped {s.file}, line {s.line}: {s.reason}" for s in self.skipped[:_LISTED]]
        if len(self.skipped) > _LISTED:
            lines.append(f"Skipped {len(self.skipped) - _LISTED:,} more.")
        return lines + self.refused + self.notes


@dataclass
class SyncRun:
    client: Client
    folder: Folder
    index: Index
    outcome: Outcome
    project: str
    """Empty with `--all`, where each file names its own."""
    identities: Callable[[], Sequence[Identity]]
    origin: str

    @property
    def in_checkout(self) -> bool:
        return self.folder.root.name == FOLDER

    def hub_projects(self) -> dict[str, str]:
        """For every name of each project on the hub, its first name, which no rename changes."""
        return {
            name: project.ledger or project.name
            for project in self.client.call(projects).projects
            for name in (*project.former_names, project.name)
        }
