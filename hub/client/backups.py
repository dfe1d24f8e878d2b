"""Makes and restores backup files, encrypted or not. No working copy has a name on disk."""

import asyncio
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from hub.base import encryption
from hub.base.discovery import database_url
from hub.base.discovery.hub_address import read_login
from hub.base.files import whole_file
from hub.base.settings import Settings
from hub.client.local.home_database import database_url_meant
from hub.client.target import find_target
from hub.client.wire import stream
from hub.errors import NotFound, Refused
from hub.oversight.backup import restoring, snapshot
from hub.storage.database import choose_database

_PATIENCE_SECONDS = 3600


def back_up(settings: Settings, file: Path, recipients: Sequence[str]) -> str:
    """Back up the hub that commands use, and return its name."""
    keys = encryption.parse_recipients(recipients)
    if file.exists():
        raise Refused(f"{file} already exists. Choose another name, or remove it.", "exists")
    if not file.parent.is_dir():
        raise NotFound(f"There is no folder {file.parent} to write the backup in.")
    is_remote = settings.get("URL") or (
        not settings.get("DATABASE_URL") and read_login(settings.environ)
    )
    with whole_file(file) as target, TemporaryFile(dir=settings.home) as packed:
        if is_remote:
            hub = find_target(settings)
            name = hub.url
            packed.writelines(stream(hub, "/backup", timeout=_PATIENCE_SECONDS))
        else:
            name, chosen = _chosen_database(settings)
            asyncio.run(snapshot.dump(choose_database(chosen), settings.home, packed))
        packed.seek(0)
        if keys:
            encryption.encrypt(packed, target, keys)
        else:
            shutil.copyfileobj(packed, target)
    return name


def _chosen_database(settings: Settings) -> tuple[str, Settings]:
    """The name of the database that the user means, and settings that open it."""
    url = database_url_meant(settings)
    name = database_url.describe(url) if url else f"SQLite in {settings.home}"
    return name, Settings({**settings.environ, "BATON_DATABASE_URL": url})


def restore(
    settings: Settings, file: Path, identity: Path | None
) -> tuple[str, restoring.Restored]:
    """Fill the database that the user means. Returns its name, and what it now holds."""
    name, chosen = _chosen_database(settings)
    with (
        _decrypted(settings, file, identity) as packed,
        snapshot.unpacked(packed, settings.home, file) as backup,
    ):
        return name, asyncio.run(restoring.load(chosen, backup))


@contextmanager
def _decrypted(settings: Settings, file: Path, identity: Path | None) -> Iterator[IO[bytes]]:
    with file.open("rb") as source:
        if not encryption.is_encrypted(file):
            yield source
            return
        keys = encryption.read_identities([identity or encryption.own_identity_file(settings)])
        with TemporaryFile(dir=settings.home) as packed:
            encryption.decrypt(source, packed, keys, file)
            packed.seek(0)
            yield packed
