"""Numbered migrations. A released one never changes."""

import re
from collections.abc import Callable
from pathlib import Path

from hub.errors import Refused
from hub.storage.sql import Tx

MIGRATIONS = Path(__file__).with_name("migrations")


def migrations() -> dict[int, Path]:
    return {int(file.name[:4]): file for file in sorted(MIGRATIONS.glob("*.sql"))}


def missing(tx: Tx) -> list[int]:
    """The migrations that the database lacks. Refuses one that a newer Baton has migrated."""
    known = migrations()
    applied: set[int] = set()
    if tx.has_table("migrations"):
        applied.update(version for (version,) in tx.rows("SELECT version FROM migrations", {}))
    if newer := applied - known.keys():
        raise Refused(
            f"This database has schema version {max(newer)}, but this Baton knows only up to "
            f"{max(known)}. It was written by a newer Baton: upgrade this one.",
            "database_too_new",
        )
    return [version for version in known if version not in applied]


def is_empty(tx: Tx) -> bool:
    return len(missing(tx)) == len(migrations())


def migrate(tx: Tx, for_postgres: Callable[[str], str] | None = None) -> list[int]:
    """Apply, and return, the migrations that the database lacks.

    They are written for SQLite, and `for_postgres` translates a statement. One that is named
    `.postgres.sql` changes only how PostgreSQL stores a table, so SQLite skips it.
    """
    tx.lock("!schema")  # Replicas that start together take turns; the later find nothing to do.
    tx.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)", {})
    files, versions = migrations(), missing(tx)
    for version in versions:
        script = re.sub(r"--.*", "", files[version].read_text(encoding="utf-8"))
        for statement in filter(str.strip, script.split(";")):
            if for_postgres:
                tx.run(for_postgres(statement), {})
            elif ".postgres" not in files[version].suffixes:
                tx.run(statement, {})
        tx.run("INSERT INTO migrations VALUES (:version)", {"version": version})
    return versions
