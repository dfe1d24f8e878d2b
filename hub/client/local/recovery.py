"""Finds a running local hub when `hub.json` is missing, wrong, or from Baton 0.1.0."""

import signal
import time
from contextlib import suppress

import psutil

from hub.base.discovery import database_url
from hub.base.settings import Settings
from hub.client.local import hub_process
from hub.client.local.address import Address, instance_at, running, setting_digests, write_address
from hub.client.local.home_database import remember_database
from hub.errors import Unavailable

_FIRST_VERSION = "0.1.0"
_ANSWER_SECONDS = 2
_UNKNOWN_HOLDER_SECONDS = 5


def look_for_hub(settings: Settings) -> Address | None:
    """None if no hub uses the home. One that is starting or stopping is waited for."""
    began = time.monotonic()
    while True:
        address = running(settings, _ANSWER_SECONDS)
        if address and address.version:
            return address
        process = hub_process.find_process(settings)
        if address and process is None:  # Another user or a container runs it.
            address.version = _FIRST_VERSION
            write_address(settings, address)
            return address
        if not (address or hub_process.home_is_locked(settings)):
            if process:
                _end_stray(settings, process)
            return None
        with suppress(psutil.NoSuchProcess):
            if process and (address := _ask(settings, process)):
                return address
        _give_up_if_late(settings, process, time.monotonic() - began)
        time.sleep(0.05)


def _ask(settings: Settings, process: psutil.Process) -> Address | None:
    if process.status() == psutil.STATUS_STOPPED:
        raise Unavailable(
            f"The local hub (process {process.pid}) is suspended. Resume it, or run `baton stop`."
        )
    for authority in hub_process.authorities(process):
        for url in (f"http://{authority}", f"https://{authority}"):
            if instance := instance_at(url, _ANSWER_SECONDS):
                address = running(settings)  # A hub that is asked writes its files again.
                if address and address.version:
                    return address
                return _record_first_version(settings, process, url, instance)
    return None


def _record_first_version(
    settings: Settings, process: psutil.Process, url: str, instance: str
) -> Address:
    """Write what later hubs write of themselves, since hooks cannot afford to look it up."""
    its_settings = Settings(process.environ())
    address = Address(
        url,
        process.pid,
        instance,
        _FIRST_VERSION,
        hub_process.is_started_by_baton(settings, process.cmdline(), process.cwd()),
        database_url.describe(its_settings.get("DATABASE_URL")),
        setting_digests(its_settings),
    )
    remember_database(settings, its_settings.get("DATABASE_URL"))
    write_address(settings, address)
    return address


def _end_stray(settings: Settings, process: psutil.Process) -> None:
    """End a hub whose lock and address were deleted, perhaps with its database."""
    with suppress(psutil.NoSuchProcess):
        if not hub_process.authorities(process):  # It is only starting, or about to exit.
            return
        if not hub_process.is_started_by_baton(settings, process.cmdline(), process.cwd()):
            raise Unavailable(
                f"A hub (process {process.pid}) still runs, though its files in {settings.home} "
                "were deleted. Stop it with `baton stop`."
            )
        hub_process.end(process, signal.SIGTERM)


def _give_up_if_late(settings: Settings, process: psutil.Process | None, waited: float) -> None:
    if process is None and waited > _UNKNOWN_HOLDER_SECONDS:
        raise Unavailable(
            f"A hub of another user or container holds {settings.lock_file}. Stop it there, or "
            "set another BATON_HOME."
        )
    if process and waited > hub_process.START_SECONDS:
        raise Unavailable(
            f"The local hub (process {process.pid}) does not answer. See {settings.log_file}, or "
            "run `baton stop`."
        )
