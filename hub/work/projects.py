"""The projects on a hub: listing and renaming them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Struct

from hub.base.names import PERSONAL, project_name
from hub.base.quoting import name, names
from hub.engine import project_names, tokens
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.principal import Principal
from hub.engine.project_names import ProjectRenamed
from hub.engine.request import Request, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import NotFound, Refused
from hub.ledger.log import SQL
from hub.storage.sql import Sql


def visible(db: Sql, principal: Principal) -> dict[str, int]:
    """The log of each project that `principal` reaches, with its size."""
    return {
        log: size
        for log, size in db.rows(SQL.names)
        if not log.startswith(PERSONAL) and principal.reaches(log)
    }


def similar(db: Sql, principal: Principal, project: str) -> str:
    """A sentence about the projects that `project` may have been meant for; often none."""
    from difflib import get_close_matches

    logs = [log for log in visible(db, principal) if log != project]
    others = [project_names.current_name(db, log) for log in logs]
    last_part = project.rpartition("/")[2]
    alike = [other for other in others if last_part in other or other.rpartition("/")[2] in project]
    alike += [each for each in get_close_matches(project, others, cutoff=0.7) if each not in alike]
    return f"Similar projects: {names(alike)}. If you meant one, use that name." if alike else ""


class ListProjects(Request):
    """List the projects that your token reaches."""


class Project(Struct):
    name: str
    entries: int
    former_names: list[str] = []
    """They still stand for it."""
    ledger: str = ""
    """Its first name, which its entries, checkpoints and exports carry."""


class Projects(Result):
    projects: list[Project]

    def for_terminal(self) -> Sequence[Grid]:
        columns = ["Project", "Entries", "Formerly"]
        rows = [(p.name, f"{p.entries:,}", ", ".join(p.former_names)) for p in self.projects]
        shown = 3 if any(project.former_names for project in self.projects) else 2
        return [Grid(columns[:shown], [row[:shown] for row in rows], empty="No projects yet.")]


@reads(ListProjects)
def projects(tx: ReadTransaction, request: ListProjects) -> Projects:
    found = []
    for log, size in visible(tx.db, tx.principal).items():
        *former, current = project_names.names_of(tx.db, log)
        found.append(Project(current, size, former, log))
    return Projects(sorted(found, key=lambda project: project.name))


class RenameProject(Request):
    """Give a project a new name. The old one keeps working, and so do its sessions and tokens.

    Use it for a project that is misnamed, or whose remote has moved.
    """

    old: Annotated[str, doc("The project", max_length=200)]
    new: Annotated[str, doc("A name that no other project has had", max_length=200)]


class Renamed(Result):
    name: str
    former_names: list[str]

    def for_model(self) -> str:
        if not self.former_names:
            return f"The project is already called {name(self.name)}."
        former = names(self.former_names)
        return f"The project is now {name(self.name)}. You can still reach it as {former}."


@runs(RenameProject, role="admin", positional=("old", "new"), idempotent=True)
async def rename_project(context: RequestContext, request: RenameProject) -> Renamed:
    log, new = await context.hub.log_of(request.old, context.principal), project_name(request.new)
    # Tokens for the new name will reach this project, so the name must be the caller's to give.
    context.principal.require_log(new)
    return await context.hub.write(log, partial(_rename, new), context.principal)


def _rename(new: str, tx: WriteTransaction) -> Renamed:
    if not tx.ledger.tree.size:
        hint = similar(tx.db, tx.principal, tx.log)
        raise NotFound(f"This hub has no project {name(tx.log)}. {hint}".strip())
    old = project_names.current_name(tx.db, tx.log)
    # Opening the new name's log waits for whoever is writing its first entry.
    has_own_entries = new != tx.log and tx.batch.open(new).tree.size
    if has_own_entries or project_names.log_of(tx.db, new) not in (None, tx.log):
        raise Refused(
            f"{name(new)} stands for another project, and two ledgers cannot be joined. To put "
            f'every clone in one project, commit a .baton.toml with: project = "{old}". '
            "`baton export` and `baton import --rename` bring the other's memories and todos over.",
            "name_taken",
        )
    if new != old:
        tx.record(ProjectRenamed(old, new))
        tx.signal(tokens.CHANGED)
    *former, current = project_names.names_of(tx.db, tx.log)
    return Renamed(current, former)
