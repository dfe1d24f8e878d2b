"""Which database a home means. It keeps its last hub's, until a person starts one on another."""

import re

import msgspec

from hub.base.discovery import database_url
from hub.base.files import write_whole
from hub.base.settings import Settings
from hub.client.local.address import read_address
from hub.errors import Refused

_SOME_POSTGRES = "PostgreSQL"


class _Record(msgspec.Struct):
    """A PostgreSQL database. A home on SQLite has no record."""

    url: str
    """Without its password. Empty if all that is known is that there was a database."""
    needs_password: bool = False


def remember_database(settings: Settings, url: str) -> None:
    if not url:
        settings.database_file.unlink(missing_ok=True)
        return
    record = _Record(database_url.without_password(url), database_url.has_password(url))
    if not (settings.database_file.exists() and _read_record(settings) == record):
        write_whole(settings.database_file, msgspec.json.encode(record))


def database_url_meant(settings: Settings) -> str:
    """`BATON_DATABASE_URL`, or else the database of the home's hub. Empty means SQLite."""
    if named := settings.get("DATABASE_URL"):
        return named
    from hub.client.local import hub_process

    in_use = Settings(hub_process.environment(settings) or {}).get("DATABASE_URL")
    return in_use or database_url_to_start(settings)


def database_url_to_start(settings: Settings) -> str:
    """`BATON_DATABASE_URL`, or else the database of the home's last hub."""
    if named := settings.get("DATABASE_URL"):
        return named
    record = _read_record(settings)
    if record is None:
        return ""
    if record.url and not record.needs_password:
        return record.url
    name = database_url.describe(record.url) if record.url else _SOME_POSTGRES
    lacking = "does not store its password" if record.url else "has no record of its address"
    raise Refused(
        f"The local hub last used {name}, and Baton {lacking}. Set BATON_DATABASE_URL, or go "
        "back to SQLite with `baton start --sqlite`.",
        "database_unknown",
    )


def kept_database_name(settings: Settings) -> str | None:
    """The name of the last hub's database. None if the home is new, or does not know."""
    if record := _read_record(settings):
        return database_url.describe(record.url) if record.url else None
    return database_url.describe("") if (settings.home / "baton.db").exists() else None


def _read_record(settings: Settings) -> _Record | None:
    try:
        return msgspec.json.decode(settings.database_file.read_text("utf-8-sig"), type=_Record)
    except FileNotFoundError:
        return _Record("") if _last_database_kind(settings) == _SOME_POSTGRES else None
    except ValueError:
        return _Record("")


def _last_database_kind(settings: Settings) -> str:
    """For a home whose record was deleted, or whose last hub, of version 0.1.0, kept none."""
    if (address := read_address(settings)) and address.database:
        return address.database.partition(" ")[0]
    log = settings.log_file.read_text("utf-8", "replace") if settings.log_file.exists() else ""
    kinds = re.findall(r"Baton 0\.1\.0 is serving \S+ on (\w+)|is serving", log)
    return kinds[-1] if kinds else ""
