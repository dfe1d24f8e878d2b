"""The local hub as the operating system sees it, for what the home's files do not tell."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from hub.base.settings import Settings
from hub.client.local.address import read_address
from hub.errors import Unavailable

# -P: the current folder may hold another package called `hub`.
SERVE = ["-P", "-m", "hub", "serve"]
"""The arguments to Python with which every version of Baton starts a hub in the background."""

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1", "": "127.0.0.1"}
START_SECONDS = 60
_STOP_SECONDS = 30


def reachable_host(host: str) -> str:
    """How this machine reaches a socket that listens on `host`."""
    return _EVERY_ADDRESS.get(host, host)


def authority(host: str, port: int) -> str:
    name = reachable_host(host)
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


def is_started_by_baton(settings: Settings, command: Sequence[str], folder: str) -> bool:
    return list(command[1:5]) == SERVE and Path(folder).resolve() == settings.home.resolve()


def home_is_locked(settings: Settings) -> bool:
    try:
        with FileLock(settings.lock_file, blocking=False, mode=0o600):
            return False
    except Timeout:
        return True


def find_process(settings: Settings) -> psutil.Process | None:
    """The home's hub, even if it does not answer. A process id in a file is never enough."""
    lock = str(settings.lock_file.resolve())
    for process in _candidates(settings):
        with suppress(psutil.Error, OSError):
            command = process.cmdline()
            if process.pid == os.getpid() or "serve" not in command:
                continue
            if not _sees_the_same_folder(process, settings.home.resolve()):
                continue
            # The lock file may have been deleted. A hub that Baton started is known without it.
            if any(file.path == lock for file in process.open_files()) or (
                is_started_by_baton(settings, command, process.cwd()) and authorities(process)
            ):
                return process
    return None


def _sees_the_same_folder(process: psutil.Process, folder: Path) -> bool:
    """Linux also lists the processes of containers, to which the same path is another folder."""
    return sys.platform != "linux" or folder.samefile(f"/proc/{process.pid}/root{folder}")


def _candidates(settings: Settings) -> Iterator[psutil.Process]:
    if address := read_address(settings):
        with suppress(psutil.Error, ValueError, OverflowError):
            yield psutil.Process(address.pid)
    yield from psutil.process_iter()


def authorities(process: psutil.Process) -> list[str]:
    """Where the process listens."""
    sockets = process.net_connections("tcp")
    return [authority(*each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]


def end(process: psutil.Process, signal_number: int) -> None:
    """Signal the process, and wait until it has gone."""
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        process.send_signal(signal_number)
        if process.status() == psutil.STATUS_STOPPED:
            process.resume()  # After Ctrl-Z, it would not act on the signal.
        # `wait` would never return for a child that another process has yet to collect.
        while process.is_running() and not _has_exited(process):
            if time.monotonic() > deadline:
                raise Unavailable(f"The hub (process {process.pid}) has not stopped.")
            time.sleep(0.01)


def _has_exited(process: psutil.Process) -> bool:
    """Its files stay open, and so the home locked, until its last thread has ended."""
    return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
