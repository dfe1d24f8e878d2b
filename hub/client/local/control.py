"""The local hub: started on demand, kept up to date, and never on a database that nobody meant.

Finding a current hub is cheap. The modules that look at processes load only when that fails.
"""

import signal
from contextlib import AbstractContextManager

from hub.base.discovery import database_url, versions
from hub.base.settings import Settings
from hub.client.local.address import Address, changed_settings, read_address, running
from hub.client.local.home_database import database_url_to_start, kept_database_name
from hub.errors import Refused, Unavailable

__all__ = [
    "ensure_running",
    "find_running",
    "read_address",
    "running",
    "settings_notice",
    "start",
    "stop",
]

_QUICK_ANSWER_SECONDS = 2


def ensure_running(settings: Settings) -> Address:
    """The home's hub, which is started if need be."""
    if address := _current(settings):
        return _on_named_database(settings, address)
    with _start_lock(settings):
        if address := _find_and_upgrade(settings):
            return _on_named_database(settings, address)
        if kept := kept_database_name(settings):
            _refuse_other_database(settings, kept)
        return _launch(settings, database_url_to_start(settings))


def find_running(settings: Settings) -> Address | None:
    """As `ensure_running`, but a hub that has stopped stays stopped."""
    if not (address := _current(settings)):
        with _start_lock(settings):
            address = _find_and_upgrade(settings)
    return address and _on_named_database(settings, address)


def start(settings: Settings, *, sqlite: bool = False) -> Address:
    """Have the hub run with these settings, by restarting it if it has others."""
    from hub.client.local import hub_process, recovery

    with _start_lock(settings):
        address = recovery.look_for_hub(settings)
        if address is None:
            return _launch(settings, "" if sqlite else database_url_to_start(settings))
        changes = {
            f"BATON_{name}": settings.get(name) for name in changed_settings(settings, address)
        }
        changes |= _database_changes(settings, address, sqlite=sqlite)
        if not (changes or _is_outdated(address)):
            return address
        if not address.started_by_baton:
            raise Refused(
                f"The hub at {address.url} was started by hand, on {address.database}, with "
                f"another {' and '.join(changes)}. Stop it first, with `baton stop`.",
                "already_running",
            )
        if not versions.is_older(address.version) and (newer := versions.mismatch(address.version)):
            raise Refused(newer, "already_running")
        return hub_process.replace(settings, address, changes)


def stop(settings: Settings, how: int = signal.SIGTERM) -> bool:
    """Signal the local hub and wait for it to go. Says whether there was one."""
    from hub.client.local import hub_process

    if process := hub_process.find_process(settings):
        hub_process.end(process, how)
    elif address := running(settings):
        raise Unavailable(
            f"The hub at {address.url} is another user's or container's. Stop it there."
        )
    return process is not None


def settings_notice(settings: Settings, address: Address) -> str:
    """That the hub runs without a setting that the caller has, or ""."""
    if not (changed := changed_settings(settings, address)):
        return ""
    advice = "Run `baton start`" if address.started_by_baton else "Restart it"
    variables = " and ".join(f"BATON_{name}" for name in changed)
    return f"The local hub was started with another {variables}. {advice} to use yours."


def _launch(settings: Settings, url: str) -> Address:
    from hub.client.local import hub_process, recovery

    try:
        return hub_process.launch(settings, url)
    except hub_process.HomeTaken:
        if address := recovery.look_for_hub(settings):
            return address
        raise


def _database_changes(settings: Settings, address: Address, *, sqlite: bool) -> dict[str, str]:
    """The variables, set here, that name another database or another way to sign in to it."""
    from hub.client.local import hub_process

    sqlite_name, url = database_url.describe(""), settings.get("DATABASE_URL")
    if sqlite or (not url and address.database == sqlite_name):
        return {} if address.database == sqlite_name else {"BATON_DATABASE_URL": ""}
    ours = {"BATON_DATABASE_URL": url, "PGPASSWORD": settings.environ.get("PGPASSWORD", "")}
    its = hub_process.environment(settings) or ours  # Of another user's hub, we cannot tell.
    # A hub without the variable went by the home's record, which has no password.
    in_use = {"BATON_DATABASE_URL": database_url.without_password(url), **its}
    changes = {name: value for name, value in ours.items() if value not in ("", in_use.get(name))}
    if url and database_url.describe(url) != address.database:
        changes["BATON_DATABASE_URL"] = url
    return changes


def _current(settings: Settings) -> Address | None:
    """The running hub, if it needs no upgrade. This takes no lock."""
    address = running(settings, _QUICK_ANSWER_SECONDS)
    return address if address and address.version and not _is_outdated(address) else None


def _is_outdated(address: Address) -> bool:
    return address.started_by_baton and versions.is_older(address.version)


def _start_lock(settings: Settings) -> AbstractContextManager[object]:
    """Commands that start together take turns, so only the first starts a hub."""
    from filelock import FileLock

    return FileLock(settings.home / "start.lock", mode=0o600)


def _find_and_upgrade(settings: Settings) -> Address | None:
    from hub.client.local import hub_process, recovery

    address = recovery.look_for_hub(settings)
    if address and _is_outdated(address):
        try:
            return hub_process.replace(settings, address, {})
        except hub_process.HomeTaken:
            return recovery.look_for_hub(settings)
    return address


def _on_named_database(settings: Settings, address: Address) -> Address:
    _refuse_other_database(settings, address.database)
    return address


def _refuse_other_database(settings: Settings, in_use: str) -> None:
    if problem := database_url.conflict(settings.get("DATABASE_URL"), in_use):
        raise Refused(f"{problem}.", "other_database")
