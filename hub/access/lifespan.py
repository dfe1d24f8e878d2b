"""Gives the hub its way to know callers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from hub.access.callers import Access
from hub.access.owner import OwnerTokens
from hub.access.tokens import SQL, hash_of
from hub.core.engine import Hub


@asynccontextmanager
async def serve(hub: Hub) -> AsyncIterator[None]:
    hub.provide(OwnerTokens(hub.settings, also=await _starters_token(hub)))
    hub.provide(Access(hub))
    yield


async def _starters_token(hub: Hub) -> str:
    """The `BATON_TOKEN` of the command that started this hub, unless that is a user's token."""
    if not (token := hub.settings.get("STARTERS_TOKEN")):
        return ""
    issued = await hub.read("", lambda db: db.rows(SQL.by_hash, hash=hash_of(token)), quick=True)
    return "" if issued else token
