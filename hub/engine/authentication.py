"""Turns a bearer token into the caller behind it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hmac import compare_digest

from hub.base.discovery.hub_address import read_token
from hub.base.files import write_whole
from hub.base.settings import Settings
from hub.base.times import SECOND
from hub.engine import project_names
from hub.engine.hub import Hub
from hub.engine.principal import OWNER, Principal
from hub.engine.tokens import CHANGED, SQL, Row, hash_of, new_secret
from hub.errors import Unauthorized
from hub.storage.sql import Sql, unpack

# Revoking is signalled at once. This bounds the delay if another replica's signal is lost.
_TRUST_SECONDS = 2.0


class OwnerTokens:
    """`BATON_TOKEN`, or else the one in the home. `also` is accepted beside it."""

    def __init__(self, settings: Settings, also: str = "") -> None:
        self._settings = settings
        self._also = also
        self.refresh()

    def refresh(self) -> None:
        """Follow the home's file, so that deleting or editing it replaces the token."""
        token = self._settings.get("TOKEN") or read_token(self._settings.environ)
        if not token:
            write_whole(self._settings.token_file, (token := new_secret()).encode())
        self.token = token
        self._hashes = [hash_of(each) for each in (token, self._also) if each]

    def includes(self, hashed: str) -> bool:
        return any(compare_digest(hashed, each) for each in self._hashes)


class Access:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._owner = hub.service(OwnerTokens)
        self._trusted: dict[str, tuple[Principal, float, asyncio.Event]] = {}

    async def authenticate(self, secret: str) -> Principal:
        hashed = hash_of(secret)
        if self._owner.includes(hashed):
            return OWNER
        return await self._look_up(SQL.by_hash, "hash", hashed)

    async def by_id(self, token_id: str) -> Principal:
        """Check a token again during a wait or a feed. Raises if it is revoked or has expired."""
        return (
            OWNER if token_id == OWNER.token_id else await self._look_up(SQL.by_id, "id", token_id)
        )

    async def _look_up(self, query: str, column: str, value: str) -> Principal:
        if trusted := self._trusted.get(value):
            principal, until, revoked = trusted
            if time.monotonic() < until and not revoked.is_set():
                return principal
            del self._trusted[value]

        def find(db: Sql) -> tuple[Row | None, tuple[str, ...], int]:
            row = db.one(Row, query, **{column: value})
            projects = project_names.with_other_names(db, unpack(row.projects)) if row else ()
            return row, projects, db.bound["now"]

        revoked, asked_at = self._hub.signals.watch(CHANGED), time.monotonic()
        row, projects, now = await self._hub.read("", find, quick=True)
        if row is None:
            raise Unauthorized(
                "This hub does not know that token. Check BATON_TOKEN, or run `baton login`."
            )
        if (state := row.state(now)) == "unconfirmed":
            raise Unauthorized(
                "This hub was restored from a backup, and your token works again once its owner "
                f"confirms it. Ask them to run `baton token confirm {row.id}`.",
                "token_unconfirmed",
            )
        if state != "active":
            raise Unauthorized(f"That token is {state}. Ask an admin for a new one.")
        left = _TRUST_SECONDS if row.expires_at is None else (row.expires_at - now) / SECOND
        principal = Principal(row.user, row.id, row.role, projects)
        self._trusted[value] = principal, asked_at + min(left, _TRUST_SECONDS), revoked
        return principal


@asynccontextmanager
async def authenticate_callers(hub: Hub) -> AsyncIterator[None]:
    hub.provide(OwnerTokens(hub.settings, also=await _starters_token(hub)))
    hub.provide(Access(hub))
    yield


async def _starters_token(hub: Hub) -> str:
    """The `BATON_TOKEN` of the command that started this hub, unless that is a user's token."""
    if not (token := hub.settings.get("STARTERS_TOKEN")):
        return ""
    issued = await hub.read("", lambda db: db.rows(SQL.by_hash, hash=hash_of(token)), quick=True)
    return "" if issued else token
