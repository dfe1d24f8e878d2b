"""What the two halves of one sync share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.sync import FOLDER
from adapters.sync.folder import Folder
from adapters.sync.index import Index
from adapters.sync.outcome import Outcome
from hub.base.encryption import Identity
from hub.chats.status import projects
from hub.client.sync import Client


@dataclass
class Run:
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

    def hub_projects(self) -> list[str]:
        return [project.name for project in self.client.call(projects).projects]
