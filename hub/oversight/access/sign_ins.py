"""One-time links and signed-in browsers. Each stands for the token that asked for the link."""

import hmac
from secrets import token_urlsafe

from hub.base.times import DAY, MINUTE, rfc3339
from hub.engine.authentication import Access, OwnerTokens
from hub.engine.context import RequestContext
from hub.engine.hub import Hub
from hub.engine.operation import runs
from hub.engine.principal import OWNER, Principal
from hub.engine.request import Request
from hub.engine.result import Result
from hub.engine.tokens import hash_of
from hub.engine.transaction import WriteTransaction
from hub.errors import Unauthorized
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__, "sign_ins")

LINK_LIFETIME = 10 * MINUTE
BROWSER_LIFETIME = 30 * DAY


class SignIns:
    """All state is in the database, so any replica honours what another one issued."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    async def new_link(self, principal: Principal) -> tuple[str, int]:
        """A link's code, and when it expires."""
        code = token_urlsafe()

        def store(tx: WriteTransaction) -> int:
            tx.db.run(SQL.purge_sign_ins)
            self._add(tx.db, _link(code), principal.token_id, LINK_LIFETIME)
            return tx.now + LINK_LIFETIME

        return code, await self._hub.write("", store)

    async def redeem(self, code: str, browser: str) -> None:
        """Use up a link, and sign in the browser that will present the secret `browser`."""

        def exchange(tx: WriteTransaction) -> str:
            token_id = self._token_id(tx.db, _link(code))
            if token_id is None:
                raise Unauthorized("That link has been used, or has expired.", "link_spent")
            tx.db.run(SQL.remove_sign_in, hash=hash_of(_link(code)))
            self._add(tx.db, browser, token_id, BROWSER_LIFETIME)
            return token_id

        await self._hub.service(Access).by_id(await self._hub.write("", exchange))

    async def principal(self, browser: str) -> Principal:
        token_id = await self._hub.read("", lambda db: self._token_id(db, browser), quick=True)
        if token_id is None:
            raise Unauthorized("This browser is not signed in.", "signed_out")
        return await self._hub.service(Access).by_id(token_id)

    async def end(self, browser: str) -> None:
        await self._hub.write("", lambda tx: tx.db.run(SQL.remove_sign_in, hash=hash_of(browser)))

    def _add(self, db: Sql, secret: str, token_id: str, lifetime: int) -> None:
        seal = self._seal(secret, token_id)
        db.run(
            SQL.add_sign_in, hash=hash_of(secret), token_id=token_id, seal=seal, lifetime=lifetime
        )

    def _token_id(self, db: Sql, secret: str) -> str | None:
        for token_id, seal in db.rows(SQL.find_sign_in, hash=hash_of(secret)):
            if hmac.compare_digest(seal, self._seal(secret, token_id)):
                return str(token_id)
        return None

    def _seal(self, secret: str, token_id: str) -> str:
        """Binds a sign-in to the hub's own token, so that replacing that token ends it."""
        if token_id != OWNER.token_id:
            return ""
        key = self._hub.service(OwnerTokens).token.encode()
        return hmac.new(key, secret.encode(), "sha256").hexdigest()


def end_all(db: Sql) -> None:
    """Call after a restore, which would otherwise revive used links and signed-out browsers."""
    db.run(SQL.remove_all_sign_ins)


def _link(code: str) -> str:
    return f"link {code}"


class SignInLink(Request):
    """Make a code that signs one browser in to the dashboard as you, within ten minutes."""


class SignInCode(Result):
    code: str
    """Goes after `#link=` in the dashboard's address."""
    expires_at: str


@runs(SignInLink, role="read")
async def sign_in_link(context: RequestContext, request: SignInLink) -> SignInCode:
    code, expires_at = await SignIns(context.hub).new_link(context.principal)
    return SignInCode(code, rfc3339(expires_at))
