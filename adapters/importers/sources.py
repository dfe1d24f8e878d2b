"""Recognises a source, and has the right reader read it."""

import re
from pathlib import Path

from adapters.importers import jsonl, ledger
from adapters.importers.engram import formats as engram_formats
from adapters.importers.engram import records as engram
from adapters.importers.files import Files, rows
from adapters.importers.import_batch import Haul
from adapters.importers.soul import folder as soul
from hub.errors import Invalid


def read(source: Path, haul: Haul) -> None:
    """Fill `haul`, or raise the first fault that is found. `source` is only ever read."""
    files = Files()
    if source.name == engram_formats.MANIFEST:
        source = source.parent
    if source.is_dir():
        _read_folder(source, files, haul)
    elif engram_formats.is_database(source):
        haul.format = "engram-database"
        engram.read([engram_formats.database(source, files)], haul)
    else:
        _read_text(files.text(source), source, haul)


def _read_text(text: str, path: Path, haul: Haul) -> None:
    """It is known by its field names, so that a file that is cut short gets the right error."""
    _, first = next(rows(text, path), ("", ""))
    if not first and path.suffix != ".jsonl":
        raise Invalid(f"{path} is empty.")
    if _has("leaf", first) and _has("hash", first):
        haul.format = "baton-export"
        ledger.read(rows(text, path), path, haul)
    elif not _has("(?i:text)", first) and _has("exported_at|observations", text):
        haul.format = "engram-export"
        engram.read([engram_formats.export(text, path)], haul)
    else:
        haul.format = "baton"
        jsonl.read(text, path, haul)


def _has(field: str, json: str) -> bool:
    return re.search(rf'"(?:{field})"\s*:', json) is not None


def _read_folder(given: Path, files: Files, haul: Haul) -> None:
    # People also name the folder around the data: a repository, or Soul's install folder.
    for folder in (given, given / ".engram", given / "data"):
        if (database := folder / "engram.db").is_file():
            return read(database, haul)
        if engram_formats.is_sync_folder(folder):
            haul.format = "engram-chunks"
            return engram.read(engram_formats.chunks(folder, files, haul), haul)
        if soul.is_data_folder(folder):
            haul.format = "soul"
            return soul.read(folder, files, haul)
    raise Invalid(
        f"{given} is neither Soul's data folder (with projects/ and memory/) nor one of Engram's "
        "(with engram.db, or manifest.json and chunks/)."
    )
