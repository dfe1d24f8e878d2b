"""What Soul shares between one person's projects becomes that person's personal memories."""

import json
from pathlib import Path
from typing import Any

from msgspec import Struct

from adapters.importers.dates import parse_time
from adapters.importers.files import SourceReader
from adapters.importers.import_batch import ImportBatch, repeatable_id
from adapters.soul import shapes
from hub.base.times import rfc3339
from hub.engine.request import MAX_TEXT_BYTES
from hub.errors import Invalid

ORIGIN = "soul"


class SeenEntity(shapes.Entity, rename="camel"):
    first_seen: str = ""
    last_mentioned: str = ""


class Entities(Struct):
    entities: list[SeenEntity] = []


class CoreMemory(Struct, rename="camel"):
    agent: str
    """File names drop every letter outside ASCII, so only this field names the agent."""
    memory: dict[str, Any] = {}
    updated_at: str = ""


class SharedMemory:
    def __init__(self, reader: SourceReader, batch: ImportBatch) -> None:
        self._reader = reader
        self._batch = batch

    def read(self, path: Path, name: str) -> None:
        """`name` is the file's path below `memory/`."""
        if name == "entities.json":
            for one in self._reader.document(path, Entities).entities:
                self._add(path, shapes.entity(one), one.last_mentioned or one.first_seen)
        elif name.startswith("core-memory/") and name.endswith(".json"):
            core = self._reader.document(path, CoreMemory)
            for key, value in core.memory.items():
                text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                fields = shapes.core_value(core.agent, key, text)
                self._add(path, fields, core.updated_at, core.agent)
        else:
            self._read_brain_file(path, name)

    def _read_brain_file(self, path: Path, name: str) -> None:
        """The folder may hold anything, so a file that cannot be a memory stops nothing else."""
        if path.stat().st_size > MAX_TEXT_BYTES:
            return self._batch.skip("a brain file is larger than 64 KiB; split it", path)
        try:
            if (content := self._reader.text(path).replace("\r\n", "\n")).strip():
                return self._add(path, shapes.brain_file(name, content), "")
            self._batch.skip("a brain file is empty", path)
        except Invalid as error:
            cause = error.message.rpartition(f"{path}")[2].partition(": ")[2].rstrip(".")
            self._batch.skip(f"a brain file cannot be a memory: {cause}", path)

    def _add(self, path: Path, fields: shapes.Fields, when: str, agent: str = "") -> None:
        at = parse_time(when, path) if when else path.stat().st_mtime_ns // 1_000_000
        self._batch.add(
            None,
            path,
            type="memory",
            # Copying the folder changes its files' times, which must not make them new.
            id=repeatable_id("r", ORIGIN, fields["key"], fields["text"]),
            at=rfc3339(at),
            agent=agent or ORIGIN,
            origin=ORIGIN,
            **fields,
        )
