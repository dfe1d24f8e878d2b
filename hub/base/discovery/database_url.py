"""Reading a database's URL without its password. The hook uses this, so it imports nothing."""

_SECRETS = ("password", "sslpassword", "oauth_client_secret")
_PLACES = ("host", "hostaddr", "port", "dbname", "service", "options")


def without_password(url: str) -> str:
    if not url:
        return ""
    scheme, credentials, place, options = _split(url)
    if user := credentials.partition(":")[0]:
        place = f"{user}@{place}"
    kept = [option for option in options if option.partition("=")[0] not in _SECRETS]
    return f"{scheme}://{place}{_query(kept)}"


def has_password(url: str) -> bool:
    _, credentials, _, options = _split(url)
    return ":" in credentials or any(option.partition("=")[0] in _SECRETS for option in options)


def describe(url: str) -> str:
    """The database's name for people. URLs that differ only in how they connect get the same."""
    if not url:
        return "SQLite"
    _, credentials, place, options = _split(url)
    server, _, database = place.partition("/")
    server = server.lower().removesuffix(":5432").replace("127.0.0.1", "localhost")
    placing = sorted(option for option in options if option.partition("=")[0] in _PLACES)
    database = database or credentials.partition(":")[0]
    return f"PostgreSQL at {server}/{database}{_query(placing)}"


def conflict(named_url: str, in_use: str) -> str:
    """Why a hub on the database `in_use` cannot serve a caller who named `named_url`, or ""."""
    if not named_url or describe(named_url) == in_use:
        return ""
    if not named_url.startswith(("postgresql://", "postgres://")):
        return "BATON_DATABASE_URL must start with postgresql://. Unset it to use the local hub"
    return (
        f"BATON_DATABASE_URL names {describe(named_url)}, but the local hub uses "
        f"{in_use or 'a database that Baton cannot see'}. "
        "Unset it, switch the hub to it with `baton start`, or set another BATON_HOME"
    )


def _query(options: list[str]) -> str:
    return "?" + "&".join(options) if options else ""


def _split(url: str) -> tuple[str, str, str, list[str]]:
    """The scheme, `user:password`, `host:port/database` and the query's options."""
    scheme, _, rest = url.partition("://")
    # A password may hold `?` or `@`, and an option may hold `@`. Neither may pass for the host.
    query_start = rest.find("?", rest.partition("/")[0].rfind("@") + 1)
    head, query = (rest, "") if query_start < 0 else (rest[:query_start], rest[query_start + 1 :])
    credentials, _, place = head.rpartition("@")
    return scheme, credentials, place, [option for option in query.split("&") if option]
