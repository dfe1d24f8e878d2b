"""A backup is a gzipped SQLite database, whichever database it came from.

So standard tools can read one, and an old one is brought up to date by the usual migrations.
"""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from hub.errors import Invalid
from hub.oversight.backup.scratch import Scratch, in_memory, is_out_of_room, scratch_database
from hub.storage import schema
from hub.storage.database import Database
from hub.storage.sql import Queries, Sql, Tx
from hub.storage.sqlite.transaction import SqliteTx

SQL = Queries(__file__)

CHUNK_BYTES = 256 * 1024


def _create_tables(scratch: Scratch, skipped: Sequence[int] = ()) -> Tx:
    """Today's schema, or an older one that lacks the `skipped` migrations."""
    scratch.begin()
    db = Sql(SqliteTx(scratch.connection))
    db.run(SQL.create_migrations)
    db.run(SQL.mark_applied, versions=list(skipped))
    schema.migrate(db.tx)
    db.run(SQL.mark_missing, versions=list(skipped))
    return db.tx


def _columns_by_table(skipped: Sequence[int]) -> dict[str, list[str]]:
    """These names go into SQL, so they come from the migrations and never from a file."""
    with in_memory() as empty:
        db = Sql(_create_tables(empty, skipped))
        return {table: db.column(SQL.columns, name=table) for table in db.column(SQL.tables)}


def copy_rows(source: Tx, target: Tx) -> None:
    """The two have the same schema version."""
    target.run(SQL.clear_hub_values, {})
    for table, columns in _columns_by_table(schema.missing(source)).items():
        listed = ", ".join(columns)
        insert = f"INSERT INTO {table} ({listed}) VALUES (:{', :'.join(columns)})"
        for row in source.stream(f"SELECT {listed} FROM {table}"):
            target.run(insert, dict(zip(columns, row, strict=True)))


async def dump(database: Database, home: Path, target: IO[bytes]) -> None:
    """Write a backup of one moment, in the schema that the database has, while hubs serve."""
    with scratch_database(home) as scratch:

        def copy_out(source: Tx) -> None:
            copy_rows(source, _create_tables(scratch, schema.missing(source)))

        async with database.opened():
            await database.read(copy_out)
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=target) as packer:
            scratch.save(cast(IO[bytes], packer))


@contextmanager
def unpacked(packed: IO[bytes], home: Path, name: Path) -> Iterator[Tx]:
    """A backup in today's schema. All of it is checked first; errors call it `name`."""
    with scratch_database(home) as scratch:
        try:
            scratch.fill(_database_bytes(packed))
            scratch.begin()
            source = SqliteTx(scratch.connection)
            source.rows(SQL.is_a_hub, {})
            schema.migrate(source)
        except (gzip.BadGzipFile, EOFError, zlib.error, sqlite3.DatabaseError) as error:
            if is_out_of_room(error):
                raise
            raise Invalid(
                f"{name} is cut short, damaged or not a backup: {error}.", "damaged"
            ) from None
        yield source


def _database_bytes(packed: IO[bytes]) -> Iterator[bytes]:
    with gzip.open(packed) as plain:
        # A hub's own file says in bytes 18 and 19 that it uses a WAL, which needs a name.
        yield plain.read(20)[:18] + b"\1\1"
        while chunk := plain.read(CHUNK_BYTES):
            yield chunk
