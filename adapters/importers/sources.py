"""Recognises a source, and has the right reader read it."""

import re
from pathlib import Path

from adapters.importers import jsonl, ledger
from adapters.importers.engram import formats as engram_formats
from adapters.importers.engram import records as engram
from adapters.importers.files import SourceReader, rows
from adapters.importers.import_batch import ImportBatch
from adapters.importers.soul import folder as soul
from hub.errors import BatonError, Invalid


def read_whole(source: Path, batch: ImportBatch) -> None:
    """Read and check all of `source` before anything is sent."""
    try:
        read(source, batch)
        batch.check_renames()
    except BatonError as error:
        raise type(error)(f"{error.message} Nothing was imported.", error.code) from None


def read(source: Path, batch: ImportBatch) -> None:
    """Fill `batch`, or raise the first fault that is found. `source` is only ever read."""
    reader = SourceReader()
    if source.name == engram_formats.MANIFEST:
        source = source.parent
    if source.is_dir():
        _read_folder(source, reader, batch)
    elif engram_formats.is_database(source):
        batch.format = "engram-database"
        engram.read([engram_formats.database(source, reader)], batch)
    else:
        _read_text(reader.text(source), source, batch)


def _read_text(text: str, path: Path, batch: ImportBatch) -> None:
    """The format is told from field names, not by parsing, so a cut file gets the right error."""
    _, first = next(rows(text, path), ("", ""))
    if not first and path.suffix != ".jsonl":
        raise Invalid(f"{path} is empty.")
    if _has("leaf", first) and _has("hash", first):
        batch.format = "baton-export"
        ledger.read(rows(text, path), path, batch)
    elif not _has("(?i:text)", first) and _has("exported_at|observations", text):
        batch.format = "engram-export"
        engram.read([engram_formats.export(text, path)], batch)
    else:
        batch.format = "baton"
        jsonl.read(text, path, batch)


def _has(field: str, json: str) -> bool:
    return re.search(rf'"(?:{field})"\s*:', json) is not None


def _read_folder(given: Path, reader: SourceReader, batch: ImportBatch) -> None:
    # People also name the folder around the data: a repository, or Soul's install folder.
    for folder in (given, given / ".engram", given / "data"):
        if (database := folder / "engram.db").is_file():
            return read(database, batch)
        if engram_formats.is_sync_folder(folder):
            batch.format = "engram-chunks"
            return engram.read(engram_formats.chunks(folder, reader, batch), batch)
        if soul.is_data_folder(folder):
            batch.format = "soul"
            return soul.read(folder, reader, batch)
    raise Invalid(
        f"{given} is neither Soul's data folder (with projects/ and memory/) nor one of Engram's "
        "(with engram.db, or manifest.json and chunks/)."
    )
