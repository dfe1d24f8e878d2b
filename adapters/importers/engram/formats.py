"""Brings Engram's three formats (export, sync chunks and database) to one shape."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec import Struct

from adapters.importers.dates import parse_time
from adapters.importers.files import SourceReader, converted, parse_json, without_nulls
from adapters.importers.import_batch import ImportBatch
from hub.errors import Invalid

MANIFEST = "manifest.json"

_CHUNK = ".jsonl.gz"
_TABLES = {
    "sessions": "sessions",
    "observations": "observations",
    "user_prompts": "prompts",
    "memory_relations": "relations",
}

Row = dict[str, Any]


class Mutation(Struct):
    entity: str
    entity_key: str
    op: str
    payload: str = "{}"


class Contents(Struct):
    sessions: list[Row] = []
    observations: list[Row] = []
    prompts: list[Row] = []
    mutations: list[Mutation] = []
    relations: list[Any] = []


class Dump(Struct):
    """One file's rows. Only a chunk says who wrote it, and when."""

    path: Path
    contents: Contents
    author: str = ""
    at: str = ""


class Listed(Struct):
    id: str
    created_at: str
    created_by: str = ""


class Manifest(Struct):
    chunks: list[Listed] = []


def export(text: str, path: Path) -> Dump:
    return Dump(path, converted(parse_json(text, path), Contents, path))


def is_sync_folder(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / "chunks").is_dir()


def chunks(folder: Path, reader: SourceReader, batch: ImportBatch) -> list[Dump]:
    """Oldest first. A chunk that a merge dropped from the manifest is read too."""
    manifest = folder / MANIFEST
    found = {path.name: path for path in sorted((folder / "chunks").glob(f"*{_CHUNK}"))}
    dumps = []
    listed = reader.document(manifest, Manifest).chunks
    for chunk in sorted(listed, key=lambda chunk: parse_time(chunk.created_at, manifest)):
        if path := found.pop(chunk.id + _CHUNK, None):
            contents = reader.document(path, Contents)
            dumps.append(Dump(path, contents, chunk.created_by, chunk.created_at))
        else:
            batch.skip("a chunk that the manifest lists is missing", chunk.id + _CHUNK)
    return [Dump(path, reader.document(path, Contents)) for path in found.values()] + dumps


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False  # Looking into a pipe would use up its first bytes.
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def database(path: Path, reader: SourceReader) -> Dump:
    reader.spend(path.stat().st_size, path)
    try:
        with closing(sqlite3.connect(_for_reading(path.resolve()), uri=True)) as connection:
            connection.execute("BEGIN")  # All tables as of one moment.
            tables = _tables(connection)
    except (sqlite3.Error, UnicodeError) as error:
        raise Invalid(
            f"{path} is cut short or damaged: {error}. If Engram is running, stop it first."
        ) from None
    if "observations" not in tables:
        raise Invalid(f"{path} is a SQLite database, but not Engram's: it has no observations.")
    return Dump(path, converted(tables, Contents, path))


def _for_reading(path: Path) -> str:
    """Unless told otherwise, SQLite writes a log and its index beside a database that it reads."""
    if not Path(f"{path}-wal").exists():
        return f"{path.as_uri()}?immutable=1"
    return f"{path.as_uri()}?mode=ro&readonly_shm={Path(f'{path}-shm').exists()}"


def _tables(connection: sqlite3.Connection) -> dict[str, list[Row]]:
    connection.row_factory = sqlite3.Row
    stored = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {
        _TABLES[table]: [
            without_nulls(dict(row))
            for row in connection.execute(f"SELECT * FROM {table} ORDER BY rowid")
        ]
        for (table,) in stored
        if table in _TABLES
    }
