"""Removes the plain copies that Baton 0.1.0 left in the home when a backup was killed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from hub.core.engine import Hub

_COPIES = ("backup.db", "backup.db.gz", "download", "decrypted", "restore.db")


@asynccontextmanager
async def serve(hub: Hub) -> AsyncIterator[None]:
    await asyncio.to_thread(_remove_copies, hub.settings.home)
    yield


def _remove_copies(home: Path) -> None:
    for folder in home.glob("scratch-????????"):
        with suppress(OSError):  # A folder that holds anything else is not Baton's to remove.
            for name in _COPIES:
                (folder / name).unlink(missing_ok=True)
            folder.rmdir()
