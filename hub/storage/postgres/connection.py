"""How the hub connects to PostgreSQL, and what it needs of a session."""

from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from hub.errors import Invalid
from hub.storage.postgres.transaction import Connection

CONNECT_SECONDS = 3
_POOLER_PROBES = 5
_SESSION = """
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
    -- A frozen replica must not keep a project locked.
    SET idle_in_transaction_session_timeout = '60s';
    -- Queries follow an index and join in the order written, as they do in SQLite. A plan that
    -- was made while a table was empty must still do so when it is full.
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET enable_material = off;
    SET join_collapse_limit = 1;
    SET plan_cache_mode = force_generic_plan;
    SET jit = off;
"""


def connection_options(url: str) -> dict[str, Any]:
    try:
        chosen = conninfo_to_dict(url)
    except psycopg.Error:
        # The driver's message quotes the URL, password and all.
        raise Invalid(
            "BATON_DATABASE_URL is not a valid URL. Percent-encode the password in it."
        ) from None
    defaults: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 10_000}
    if "," in str(chosen.get("host", "")):  # After a failover, find the new primary.
        defaults["target_session_attrs"] = "read-write"
    return {**defaults, **chosen, "autocommit": True, "client_encoding": "UTF8"}


def configure(connection: Connection) -> None:
    connection.statements = {}
    connection.execute(_SESSION)


def require_sessions(options: dict[str, Any]) -> None:
    """Refuse a pooler in transaction mode, before a `SET` could leak to its other clients."""
    with psycopg.connect(**options) as one:
        if _server_process(one) == one.info.backend_pid:  # A pooler invents `backend_pid`.
            return
        with psycopg.connect(**options) as other:
            seen = {
                (id(connection), _server_process(connection))
                for connection in (one, one, other) * _POOLER_PROBES
            }
    # With real sessions, each connection always reaches one server process of its own.
    if len(seen) != 2 or len({process for _, process in seen}) != 2:
        raise Invalid(
            "BATON_DATABASE_URL leads to a pooler in transaction mode, such as PgBouncer, and the "
            "hub needs sessions of its own. Use the database's direct address (usually port 5432, "
            "and a host without `pooler` in its name), or a pool in session mode."
        )


def _server_process(connection: psycopg.Connection[Any]) -> int:
    return int(connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0])
