"""A project's names. Every name that it has had goes on standing for it.

Its log keeps the first name for ever, since that is hashed into each entry.
"""

from collections.abc import Sequence

from hub.base.quoting import name
from hub.ledger.change import Change, Stamp, Table
from hub.ledger.log import Log
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__, "project_names")

PROJECT_NAMES = Table("project_names", key=("name",))


class ProjectRenamed(Change):
    kind = "project.renamed"

    old: str
    new: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run(SQL.give, name=self.new)

    def describe(self) -> str:
        return f"renamed the project from {name(self.old)} to {name(self.new)}"


class NameJustGiven(Exception):
    """A request found a name unused, and a rename then gave it to a project. Look it up again."""


def log_of(db: Sql, project: str) -> str | None:
    """None if no project has, or has had, that name."""
    log: str | None = db.value(SQL.log_of, name=project)
    return log


def names_of(db: Sql, log: str) -> list[str]:
    """Each name that the project has had, the current one last."""
    given = db.column(SQL.of_log, log=log)
    return given if log in given else [log, *given]


def current_name(db: Sql, log: str) -> str:
    return names_of(db, log)[-1]


def with_other_names(db: Sql, projects: Sequence[str]) -> tuple[str, ...]:
    """`projects`, and every other name that stands for one of them."""
    rows = db.rows(SQL.with_same_logs, names=list(projects)) if projects else ()
    return tuple(dict.fromkeys([*projects, *sorted(each for row in rows for each in row)]))


def require_still_free(log: Log) -> None:
    """Never start a log under a name that stands for another one."""
    if log.name and not log.tree.size and log_of(log.db, log.name) not in (None, log.name):
        raise NameJustGiven
