"""Makes and restores backup files, encrypted or not."""

import asyncio
import shutil
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from hub import encryption
from hub.backup import snapshot
from hub.client.target import find_target, read_login
from hub.client.wire import Target, check, open_connection, unreachable
from hub.errors import NotFound, Refused
from hub.settings import Settings, replacing
from hub.storage.database import choose_database

_PATIENCE_SECONDS = 3600


def back_up(settings: Settings, file: Path, recipients: Sequence[str]) -> str:
    """Back up the hub that commands use, and return its name."""
    keys = encryption.parse_recipients(recipients)
    if file.exists():
        raise Refused(f"{file} already exists. Choose another name, or remove it.", "exists")
    is_remote = settings.get("URL") or (not settings.get("DATABASE_URL") and read_login(settings))
    with snapshot.scratch_folder(settings.home) as folder, replacing(file) as target:
        if is_remote:
            hub = find_target(settings)
            name, packed = hub.url, _download(hub, folder / "download")
        else:
            name, packed = asyncio.run(_dump(settings, folder))
        with packed.open("rb") as source:
            encryption.encrypt(source, target, keys) if keys else shutil.copyfileobj(source, target)
    return name


async def _dump(settings: Settings, folder: Path) -> tuple[str, Path]:
    database = choose_database(settings)
    if not database.shared and not (settings.home / "baton.db").exists():
        raise NotFound(f"There is no hub in {settings.home} to back up. Check BATON_HOME.")
    async with database.opened():
        return f"the {database.name} database", await snapshot.dump(database, folder)


def _download(hub: Target, file: Path) -> Path:
    try:
        with closing(open_connection(hub.url, _PATIENCE_SECONDS)) as connection:
            connection.request("GET", f"{urlsplit(hub.url).path}/backup", headers=hub.headers())
            response = connection.getresponse()
            if response.status != 200:
                check(hub, response.status, response.read())
            with file.open("wb") as target:
                shutil.copyfileobj(response, target)
            if response.length:
                raise HTTPException("the download was cut short")
    except (ConnectionError, TimeoutError, HTTPException) as error:
        raise unreachable(hub, error) from error
    return file


def restore(settings: Settings, file: Path, identity: Path | None) -> tuple[str, int]:
    """Fill the home's database, or `BATON_DATABASE_URL`. Returns its name and its entries."""
    database = choose_database(settings)

    async def load(plain: Path) -> int:
        async with database.opened(migrate=True):
            return await snapshot.load(database, plain)

    with snapshot.scratch_folder(settings.home) as folder:
        packed = file
        if encryption.is_encrypted(file):
            keys = encryption.read_identities([identity or encryption.own_identity_file(settings)])
            packed = folder / "decrypted"
            with file.open("rb") as source, packed.open("wb") as target:
                encryption.decrypt(source, target, keys, file)
        return database.name, asyncio.run(load(snapshot.unpack(packed, folder, file)))
