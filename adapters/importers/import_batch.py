"""Everything that was read from a source, checked before any of it is sent."""

import json
import unicodedata
from collections.abc import Callable, Mapping

from msgspec import Struct

from hub.base.names import fold, project_name
from hub.base.quoting import names
from hub.client.transfer import PERSONAL
from hub.errors import BatonError, Invalid
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import Record, stable_id


class Omission(Struct):
    """How many things were skipped for one reason."""

    reason: str
    count: int
    first: str
    """Where the first of them is."""


class ImportBatch:
    def __init__(self, default_project: Callable[[], str], renames: Mapping[str, str]) -> None:
        self.format = ""
        self.records: dict[str, list[Record]] = {}
        """By project, in the order in which they must arrive."""
        self.places: dict[str, list[str]] = {}
        """Where each of them was found."""
        self.omissions: dict[str, Omission] = {}
        self.notes: list[str] = []
        self.has_digests = True
        """Whether the ids are digests of the texts, which the hub must replace."""
        self.undated: set[str] = set()
        """The ids of the records that have neither a key nor a time of their own."""
        self._seen: set[str] = set()
        self._default_project = default_project
        self._renames = {fold(old.strip()): new for old, new in renames.items()}

    def add(self, project: str | None, where: object, /, **fields: object) -> None:
        """An empty `project` is the default one. With None, the record is personal."""
        try:
            log = PERSONAL if project is None else self._named(project)
            self.records.setdefault(log, []).append(checked(fields))
        except BatonError as error:
            raise type(error)(f"{where}: {error.message}", error.code) from None
        self.places.setdefault(log, []).append(str(where))

    def skip(self, reason: str, where: object, count: int = 1, group: str = "") -> None:
        """Things that were skipped for one reason, or in one `group`, are reported together."""
        if count:
            first = Omission(reason, 0, str(where))
            self.omissions.setdefault(group or reason, first).count += count

    def projects(self) -> list[str]:
        return [project for project in self.records if project != PERSONAL]

    def check_renames(self) -> None:
        """A misspelt name would leave the records in the project that they were to move from."""
        if unknown := sorted(self._renames.keys() - self._seen):
            raise Invalid(
                f"--rename names {names(unknown)}, but the source's projects are: "
                f"{names(sorted(self._seen), 20)}."
            )

    def _named(self, project: str) -> str:
        self._seen.add(name := fold(project.strip() or self._default_project()))
        return project_name(self._renames.get(name, name))


def repeatable_id(prefix: str, *parts: object) -> str:
    """The digest that every import gives `parts`, however an editor has stored their accents."""
    spelled = json.dumps(parts, ensure_ascii=False, sort_keys=True)
    return stable_id(prefix, unicodedata.normalize("NFC", spelled).encode(errors="replace"))
