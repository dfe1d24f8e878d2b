"""How the things that only Soul has are kept as memories. The importer and the tools agree here."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct

from hub.base.paths.spelling import normalise
from hub.errors import Invalid

ENTITIES = "entity/"
WORK_LOG = "work-log"

Fields = dict[str, Any]
"""Arguments of `remember`, which are also fields of a memory's record."""


class FileChange(Struct):
    path: str
    desc: str = ""


class Entity(Struct):
    type: str
    name: str
    attributes: dict[str, Any] = {}


class Changes(NamedTuple):
    created: Sequence[FileChange] = ()
    modified: Sequence[FileChange] = ()
    deleted: Sequence[FileChange] = ()

    def inside(self, checkout: str) -> Iterator[str]:
        """A path outside the checkout is left out here, and stays in the note's text."""
        for change in (*self.created, *self.modified, *self.deleted):
            with suppress(Invalid):
                yield normalise(change.path, checkout)

    def paths(self, checkout: str = "") -> list[str]:
        return list(dict.fromkeys(self.inside(checkout)))

    def note(self, checkout: str = "") -> Fields | None:
        """A handoff lists only paths, so what happened to each file is a memory beside it."""
        lines = [
            f"{verb.capitalize()} {change.path}" + (f": {change.desc}" if change.desc else "")
            for verb, changes in zip(self._fields, self, strict=True)
            for change in changes
        ]
        if not lines:
            return None
        fields = {"title": "Changed files", "text": "\n".join(lines), "files": self.paths(checkout)}
        return fields | {"topics": [WORK_LOG], "importance": 2}


def insight(text: str, title: str) -> Fields:
    return {"kind": "discovery", "title": title, "text": text, "topics": ["insight"]}


def brain_key(filename: str) -> str:
    return "brain/" + posixpath.normpath("/" + filename.strip().replace("\\", "/")).lstrip("/")


def brain_file(filename: str, content: str) -> Fields:
    return {"key": brain_key(filename), "title": filename, "text": content, "topics": ["brain"]}


def core_key(agent: str, key: str = "") -> str:
    return f"core/{agent.strip()}/{key.strip()}"


def core_value(agent: str, key: str, value: str) -> Fields:
    title = f"Core memory of {agent}"
    return {"key": core_key(agent, key), "title": title, "text": f"{key}: {value}"}


def entity_key(kind: str, name: str = "") -> str:
    return f"{ENTITIES}{kind.strip()}/{name.strip()}"


def entity(one: Entity, earlier_text: str = "") -> Fields:
    """`one`, on top of the attributes that it had."""
    attributes = {**_attributes(earlier_text), **one.attributes}
    return {
        "key": entity_key(one.type, one.name),
        "kind": "fact",
        "title": f"{one.name} ({one.type})",
        "text": json.dumps(attributes, ensure_ascii=False, sort_keys=True),
        "topics": ["entity"],
    }


def _attributes(text: str) -> Mapping[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(attributes := json.loads(text or "{}"), dict):
            return attributes
    return {"note": text}  # Someone rewrote the memory in their own words.
