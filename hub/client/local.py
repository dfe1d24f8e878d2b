"""The local hub: finding it, and starting it on demand."""

import os
import signal
import sys
import time
from typing import Any

from hub.client.address import Address, read_address, running
from hub.client.home_database import database_url_meant
from hub.errors import Unavailable
from hub.settings import DEFAULT_PORT, Settings

__all__ = ["Address", "database_url_meant", "ensure_running", "read_address", "running", "stop"]

_START_SECONDS = 60


def ensure_running(settings: Settings) -> Address:
    if address := running(settings):
        return address
    from filelock import FileLock

    # Commands that start together take turns, so only the first starts a hub.
    with FileLock(settings.home / "start.lock", mode=0o600):
        return running(settings) or _start(settings)


def stop(settings: Settings, how: int = signal.SIGTERM) -> bool:
    """Signal the local hub and wait for it to go. Says whether there was one."""
    from filelock import FileLock, Timeout

    address = running(settings)
    if address is None:
        return False
    os.kill(address.pid, how)
    try:
        with FileLock(settings.lock_file, timeout=30, mode=0o600):
            return True
    except Timeout:
        raise Unavailable(f"The hub (process {address.pid}) has not stopped.") from None


def _start(settings: Settings) -> Address:
    import subprocess

    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        detached = {"creationflags": flags}
    # -P: the current folder may hold another package called `hub`.
    command = [sys.executable, "-P", "-m", "hub", "serve", "--port", str(_choose_port(settings))]
    settings.log_file.touch(mode=0o600)
    logged_before = settings.log_file.stat().st_size
    with settings.log_file.open("ab") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=settings.home,
            env={**settings.environ, "BATON_HOME": str(settings.home)},
            **detached,
        )
    deadline = time.monotonic() + _START_SECONDS
    while (address := running(settings)) is None:
        said = settings.log_file.read_bytes()[logged_before:].decode(errors="replace").strip()
        failed = process.poll() is not None and "already running" not in said
        if failed or time.monotonic() > deadline:
            raise Unavailable(
                f"The local hub did not start. {settings.log_file} ends:\n{said[-600:]}"
            )
        time.sleep(0.05)
    process.returncode = 0  # It outlives this process, which is no leak.
    return address


def _choose_port(settings: Settings) -> int:
    """The last hub's port, since clients' settings name it; any other if that is taken."""
    import socket

    last = read_address(settings)
    port = int(last.url.rpartition(":")[2]) if last else DEFAULT_PORT
    if chosen := settings.get("PORT"):
        return int(chosen) if chosen.isdecimal() else port
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return 0
    return port
