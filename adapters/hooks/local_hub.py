"""Finds and calls the hub, and has a command start or upgrade the local one."""

from __future__ import annotations

import os
import sys
import time

from adapters.hooks.scratch import age
from adapters.hooks.transport import PATIENCE, Address, HubDown, HubError, post
from hub.base.discovery import versions
from hub.base.discovery.hub_address import choose_hub, home, last_local_hub, setting
from hub.base.discovery.layout import read_text
from hub.errors import BatonError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.fastjson import Json

STARTING_SECONDS = 10
STARTER_OUTPUT = "hook-started-hub"


def find_hub() -> Address:
    """The hub that commands would call. Unlike them, this starts nothing."""
    try:
        chosen = choose_hub(os.environ)
    except BatonError as error:
        raise HubError(error.message) from None
    if chosen.source != "home":
        # Commands refuse a BATON_DATABASE_URL beside a login. Here that would let edits through.
        return Address(chosen.url, chosen.token)
    record = last_local_hub(os.environ)
    if "database" in record and (named := setting("DATABASE_URL")):
        from hub.base.discovery import database_url

        if problem := database_url.conflict(named, record["database"]):
            raise HubError(problem)
    return Address(chosen.url, chosen.token, record)


def call(hub: Address, operation: str, request: Json, patience: float = PATIENCE) -> Json:
    deadline = time.monotonic() + patience
    try:
        return post(hub, operation, request, patience)
    except HubError:
        # A local hub rewrites its lost files when it is asked, so there may be a new token.
        if not hub.instance or (mended := find_hub()).token == hub.token:
            raise
    return post(mended, operation, request, deadline - time.monotonic())


def call_or_start(hub: Address, operation: str, request: Json) -> Json:
    deadline = time.monotonic() + PATIENCE
    try:
        return call(hub, operation, request)
    except HubDown:
        if not hub.instance:
            raise
    _start_in_background()
    while (left := deadline - time.monotonic()) > 0.2:
        try:
            return call(find_hub(), operation, request, left)
        except HubDown:
            time.sleep(0.05)
    if failure := read_text(home(STARTER_OUTPUT)).rpartition("Error: ")[2]:
        raise HubDown(f"the local hub cannot start: {failure}")
    raise HubDown("the local hub did not answer; it is being started")


def upgrade_if_outdated(hub: Address) -> None:
    """In the background. The old hub serves until the new one is ready."""
    if hub.instance and _may_be_replaced(hub):
        try:
            _start_in_background()
        except OSError:  # Such as a full disk. The old hub's answer must still reach the client.
            return


def version_notice(hub: Address) -> str:
    """What to tell the user, once, of a local hub of another version that must stay."""
    if not hub.instance or _may_be_replaced(hub):
        return ""
    message = versions.mismatch(hub.version)
    is_news = message and versions.is_news(home("told-hooks"), hub.instance, message)
    return message if is_news else ""


def _may_be_replaced(hub: Address) -> bool:
    """If the hub states no version, `baton start` finds out who started it."""
    return not hub.version or (hub.started_by_baton and versions.is_older(hub.version))


def _start_in_background() -> None:
    output = home(STARTER_OUTPUT)
    if abs(age(output)) > STARTING_SECONDS:  # It is negative after the clock is set back.
        with open(output, "wb") as errors:
            run_detached(home(), "start", "--on-demand", errors=errors.fileno())


def run_detached(folder: str, *arguments: str, errors: int | None = None) -> None:
    """Start a `baton` command that outlives the hook, and holds none of the client's pipes."""
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    subprocess.Popen(
        [sys.executable, "-P", "-m", "hub", *arguments],  # -P: the folder may have its own `hub`.
        cwd=folder,
        env=os.environ | {"BATON_HOME": home()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if errors is None else errors,
        start_new_session=True,
        creationflags=flags,
    )
