"""Refuses a connection pooler that hands each transaction to another server connection.

The hub keeps settings, prepared statements and a `LISTEN` in each of its sessions.
"""

from typing import Any

import psycopg

from hub.errors import Invalid

_TRIES = 5


def require_sessions(options: dict[str, Any]) -> None:
    """Ask before anything is set, since a setting would pass to the pooler's other clients."""
    with psycopg.connect(**options) as one:
        if _server_process(one) == one.info.backend_pid:  # A pooler makes the latter up.
            return
        with psycopg.connect(**options) as other:
            seen = {
                (id(connection), _server_process(connection))
                for connection in (one, one, other) * _TRIES
            }
    if len(seen) != 2 or len({process for _, process in seen}) != 2:
        raise Invalid(
            "BATON_DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer, and the "
            "hub needs sessions of its own. Use the database's direct address (usually port 5432, "
            "and a host without `pooler` in its name), or a pool in session mode."
        )


def _server_process(connection: psycopg.Connection[Any]) -> int:
    return int(connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0])
