"""The local hub: started on demand, kept up to date, and never on a database that nobody meant."""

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
    from hub.client.local import launching

    with _turn_to_start(settings):
        if address := _find_and_upgrade(settings):
            return _on_named_database(settings, address)
        if kept := kept_database_name(settings):
            _refuse_other_database(settings, kept)
        return launching.launch(settings, database_url_to_start(settings))


def find_running(settings: Settings) -> Address | None:
    """As `ensure_running`, but a hub that has stopped stays stopped."""
    if not (address := _current(settings)):
        with _turn_to_start(settings):
            address = _find_and_upgrade(settings)
    return address and _on_named_database(settings, address)


def start(settings: Settings, *, sqlite: bool = False) -> Address:
    """Have the hub run with these settings, by restarting it if it has others."""
    from hub.client.local import finding, launching

    named = "" if sqlite else settings.get("DATABASE_URL") or None
    with _turn_to_start(settings):
        address = finding.find_hub(settings)
        if address is None:
            return launching.launch(settings, "" if sqlite else database_url_to_start(settings))
        changes = {name: settings.get(name) for name in changed_settings(settings, address)}
        if named is not None and database_url.describe(named) != address.database:
            changes["DATABASE_URL"] = named
        if not (changes or _is_outdated(address)):
            return address
        if not address.started_by_baton:
            raise Refused(
                f"The hub at {address.url} was started by hand, on {address.database}, with "
                f"another {_variables(list(changes))}. Stop it first, with `baton stop`.",
                "already_running",
            )
        if not versions.is_older(address.version) and (newer := versions.mismatch(address.version)):
            raise Refused(newer, "already_running")
        return launching.replace(settings, address, changes)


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
    return f"The local hub was started with another {_variables(changed)}. {advice} to use yours."


def _variables(names: list[str]) -> str:
    return " and ".join(f"BATON_{name}" for name in names)


def _current(settings: Settings) -> Address | None:
    """The usual case, which needs no lock and no look at processes."""
    address = running(settings, _QUICK_ANSWER_SECONDS)
    return address if address and address.version and not _is_outdated(address) else None


def _is_outdated(address: Address) -> bool:
    return address.started_by_baton and versions.is_older(address.version)


def _turn_to_start(settings: Settings) -> AbstractContextManager[object]:
    """Commands that start together take turns, so only the first starts a hub."""
    from filelock import FileLock

    return FileLock(settings.home / "start.lock", mode=0o600)


def _find_and_upgrade(settings: Settings) -> Address | None:
    from hub.client.local import finding, launching

    address = finding.find_hub(settings)
    if address and _is_outdated(address):
        return launching.replace(settings, address, {})
    return address


def _on_named_database(settings: Settings, address: Address) -> Address:
    _refuse_other_database(settings, address.database)
    return address


def _refuse_other_database(settings: Settings, in_use: str) -> None:
    if problem := database_url.conflict(settings.get("DATABASE_URL"), in_use):
        raise Refused(f"{problem}.", "other_database")
