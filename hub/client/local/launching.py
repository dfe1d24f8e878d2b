"""Starts a hub in the background, in a free home or in the place of a running one."""

import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from typing import Any

from hub.base.discovery.hub_address import read_token
from hub.base.settings import DEFAULT_PORT, Settings
from hub.client.local.address import Address, read_address, running
from hub.client.local.finding import find_hub
from hub.client.local.hub_process import SERVE, START_SECONDS, find_process
from hub.errors import Unavailable

# Baton's own variables, and those of PostgreSQL's driver, TLS and the model's download.
_CARRIED_OVER = ("BATON_", "PG", "SSL_", "HF_")


def launch(settings: Settings, database_url: str) -> Address:
    environ = {**settings.environ, "BATON_DATABASE_URL": database_url}
    return _run(settings, environ, _choose_port(settings))


def replace(settings: Settings, old: Address, changes: Mapping[str, str]) -> Address:
    """The new hub has the old one's settings and not the caller's, except for `changes`."""
    process = find_process(settings)
    if process is None:
        raise Unavailable("The local hub stopped just as it was to be replaced. Try again.")
    environ = {k: v for k, v in settings.environ.items() if not k.startswith(_CARRIED_OVER)}
    environ |= {k: v for k, v in process.environ().items() if k.startswith(_CARRIED_OVER)}
    environ |= {f"BATON_{name}": value for name, value in changes.items()}
    port = int(changes.get("PORT", old.port))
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
    with settings.log_file.open("ab") as log, settings.log_file.open("rb") as said:
        said.seek(log.tell())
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
        cause = said.read().decode(errors="replace").strip()
    if "already running" in cause and (address := find_hub(settings)):
        return address  # A person started one meanwhile.
    raise Unavailable(f"The local hub did not start. {settings.log_file} ends:\n{cause[-600:]}")


def _wait_for(
    settings: Settings, process: subprocess.Popen[bytes], before: Address | None
) -> Address | None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if read_address(settings) != before and (address := running(settings)):
            process.returncode = 0  # It outlives this process, which is no leak.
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
