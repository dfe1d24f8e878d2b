"""Sorts the files of Soul's data folder, and has each kind read."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from adapters.importers.files import SourceReader
from adapters.importers.import_batch import ImportBatch
from adapters.importers.soul.memory import SharedMemory
from adapters.importers.soul.project import Project
from hub.base.names import fold

_SIGNS = ("projects/*/soul-board.json", "projects/*/ledger", "kv-cache/snapshots")
_MEMORY_SIGNS = ("memory/entities.json", "memory/core-memory")
_OF_A_PROJECT = (
    (r"projects/(.+)/soul-board\.json", Project.read_board),
    (r"projects/(.+)/ledger/\d+/\d+/\d+/[^/]+\.json", Project.read_ledger_entry),
    (r"kv-cache/snapshots/(.+?)/(?:[\d-]{10}/)?[^/]+\.json", Project.read_snapshot),
    (r"memory/auto-extract/(.+)/\d{4}-\d\d-\d\d\.md", Project.read_insights),
)


def is_data_folder(folder: Path) -> bool:
    return any(any(folder.glob(sign)) for sign in (*_SIGNS, *_MEMORY_SIGNS))


def read(folder: Path, reader: SourceReader, batch: ImportBatch) -> None:
    projects: dict[str, Project] = defaultdict(lambda: Project(reader))
    memory = SharedMemory(reader, batch)
    for path in _walk(folder):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not path.is_file():
            batch.skip("links are not followed", path)
            continue
        for pattern, read_file in _OF_A_PROJECT:
            if match := re.fullmatch(pattern, name):
                read_file(projects[fold(match[1])], path)
                break
        else:
            if name.startswith("memory/"):
                memory.read(path, name.removeprefix("memory/"))
            else:
                batch.skip("not a board, ledger entry, JSON snapshot or memory file", path)
    for name, project in projects.items():
        project.add_to(batch, name)


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error  # Otherwise a folder that cannot be read would be left out in silence.

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(set(folders) - {".git"})
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(names + links))
