"""The hub's hold on its home: the lock, and the files by which commands find it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from hub.base.settings import Settings
from hub.client.local.address import Address, read_address, write_address
from hub.client.local.home_database import remember_database
from hub.engine.authentication import OwnerTokens
from hub.engine.hub import Hub
from hub.errors import Refused

logger = logging.getLogger("baton")

_LOCK_SECONDS = 0.3  # A command takes the lock for an instant, to see whether a hub has it.


@contextmanager
def own_home(settings: Settings) -> Iterator[None]:
    """Be the only process that uses this home's database."""
    lock = FileLock(settings.lock_file, mode=0o600)
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise already_running(settings) from None
    try:
        _make_private(settings)
        yield
    finally:
        lock.release()


def already_running(settings: Settings) -> Refused:
    first = read_address(settings)
    where = f", at {first.url} (process {first.pid})" if first else ""
    return Refused(
        f"A hub is already running for {settings.home}{where}. Use it, stop it with "
        "`baton stop`, or set another BATON_HOME.",
        "already_running",
    )


def write_files(hub: Hub, address: Address) -> None:
    """Write whichever of them is missing or wrong."""
    settings = hub.settings
    hub.service(OwnerTokens).refresh()
    remember_database(settings, settings.get("DATABASE_URL"))
    if read_address(settings) != address:
        write_address(settings, address)


def _make_private(settings: Settings) -> None:
    ignore = settings.home / ".gitignore"  # The home may lie inside a repository of dotfiles.
    if not (ignore.exists() and ignore.stat().st_size):
        ignore.write_text("*\n", encoding="utf-8")
    try:
        settings.home.chmod(0o700)
    except PermissionError:  # Such as a mounted volume. Each file in it is private all the same.
        logger.warning("%s belongs to another user, and others can list it.", settings.home)
