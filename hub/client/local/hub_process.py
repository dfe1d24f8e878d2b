"""The local hub as a process: starting it in the background, finding it and ending it."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from hub.base.discovery.hub_address import read_token
from hub.base.settings import DEFAULT_PORT, Settings
from hub.client.local.address import Address, authority, read_address, running
from hub.errors import Unavailable

# -P: the current folder may hold another package called `hub`.
SERVE = ["-P", "-m", "hub", "serve"]
"""The arguments to Python with which every version of Baton starts a hub in the background."""

# Baton's own variables, and those of PostgreSQL's driver, TLS and the model's download.
_CARRIED_OVER = ("BATON_", "PG", "SSL_", "HF_")
START_SECONDS = 60
_STOP_SECONDS = 30


class HomeTaken(Unavailable):
    """A hub did not start, because a person started another meanwhile."""


def launch(settings: Settings, database_url: str) -> Address:
    environ = {**settings.environ, "BATON_DATABASE_URL": database_url}
    return _run(settings, environ, _choose_port(settings))


def replace(settings: Settings, old: Address, changes: Mapping[str, str]) -> Address:
    """The new hub has the old one's settings and not the caller's, except for the `changes`."""
    process = find_process(settings)
    if process is None:
        raise Unavailable("The local hub stopped just as it was to be replaced. Try again.")
    environ = {k: v for k, v in settings.environ.items() if not k.startswith(_CARRIED_OVER)}
    environ |= {k: v for k, v in process.environ().items() if k.startswith(_CARRIED_OVER)}
    environ |= changes
    port = int(changes.get("BATON_PORT", old.port))
    return _run(settings, environ, port, "--replace", str(process.pid))


def _run(settings: Settings, environ: dict[str, str], port: int, *options: str) -> Address:
    environ["BATON_HOME"] = str(settings.home)
    # To a command, BATON_TOKEN is the token to send. It must not take the place of the home's,
    # nor keep the home's working after that has been replaced.
    if (token := environ.pop("BATON_TOKEN", "")).strip() not in ("", read_token(settings.environ)):
        environ["BATON_STARTERS_TOKEN"] = token
    if not Settings(environ).get("DATABASE_URL"):
        options += ("--sqlite",)
    before = read_address(settings)
    settings.log_file.touch(mode=0o600)
    with settings.log_file.open("ab") as log, settings.log_file.open("rb") as output:
        output.seek(log.tell())
        process = subprocess.Popen(
            [sys.executable, *SERVE, "--port", str(port), *options],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=settings.home,
            env=environ,
            **_detached(),
        )
        if address := _wait_for(settings, process, before):
            return address
        cause = output.read().decode(errors="replace").strip()
    failure = HomeTaken if "already running" in cause else Unavailable
    raise failure(f"The local hub did not start. {settings.log_file} ends:\n{cause[-600:]}")


def _wait_for(
    settings: Settings, process: subprocess.Popen[bytes], before: Address | None
) -> Address | None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if read_address(settings) != before and (address := running(settings)):
            process.returncode = 0  # It is meant to outlive us, so Python need not warn.
            return address
        time.sleep(0.05)
    return None


def _detached() -> dict[str, Any]:
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _choose_port(settings: Settings) -> int:
    """The last hub's port, since clients' settings name it; any other if that is taken."""
    if (chosen := settings.get("PORT")).isdecimal():
        return int(chosen)
    last = read_address(settings)
    port = last.port if last else DEFAULT_PORT
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return 0
    return port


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


def environment(settings: Settings) -> dict[str, str] | None:
    """The running hub's variables, if this user can see them. A password is nowhere else."""
    if process := find_process(settings):
        with suppress(psutil.Error):
            on_sqlite = {"BATON_DATABASE_URL": ""} if "--sqlite" in process.cmdline() else {}
            return process.environ() | on_sqlite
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
