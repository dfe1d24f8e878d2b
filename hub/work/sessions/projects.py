"""The projects on a hub."""

from hub.base.names import PERSONAL
from hub.base.quoting import names
from hub.engine.principal import Principal
from hub.ledger.log import SQL
from hub.storage.sql import Sql


def visible(db: Sql, principal: Principal) -> dict[str, int]:
    """Each project that `principal` reaches, with the size of its ledger."""
    logs = db.rows(SQL.names)
    return {n: size for n, size in logs if not n.startswith(PERSONAL) and principal.reaches(n)}


def similar(db: Sql, principal: Principal, project: str) -> str:
    """A sentence about the projects that `project` may have been meant for; often none."""
    from difflib import get_close_matches

    others = [name for name in visible(db, principal) if name != project]
    last_part = project.rpartition("/")[2]
    alike = [n for n in others if last_part in n or n.rpartition("/")[2] in project]
    alike += [name for name in get_close_matches(project, others, cutoff=0.7) if name not in alike]
    return f"Similar projects: {names(alike)}. If you meant one, use that name." if alike else ""
