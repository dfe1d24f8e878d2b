"""What every request passes first: the Host and Origin checks, the token, and the size limit."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from hub.engine.authentication import Access
from hub.engine.hub import Hub
from hub.engine.request import MAX_REQUEST_BYTES
from hub.errors import Forbidden, Unauthorized
from hub.server.http import as_baton_error, error_response, read_body, replaying, too_large

logger = logging.getLogger("baton")

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
# Probes and scrapers name a pod's address, which cannot be listed in advance. A web page gains
# nothing by it: /healthz tells nothing, and /metrics still needs a token.
_ASKED_BY_ADDRESS = frozenset({"/healthz", "/metrics"})


@lru_cache(maxsize=256)
def host_name(authority: str) -> str:
    """The name in `name`, `name:port` or a URL; empty if there is none."""
    try:
        return urlsplit(authority if "//" in authority else f"//{authority}").hostname or ""
    except ValueError:
        return ""


class Gate:
    """Everything needs a token, except the `public` routes, which check for themselves."""

    def __init__(
        self, app: ASGIApp, hub: Hub, hosts: frozenset[str], public: Sequence[BaseRoute]
    ) -> None:
        self._app = app
        self._hub = hub
        self._hosts = LOOPBACK | hosts
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        try:
            if scope["path"] not in _ASKED_BY_ADDRESS:
                self._check_browser(headers)
            await self._authenticate(scope, headers)
            if int(headers.get(b"content-length", 0)) > MAX_REQUEST_BYTES:
                raise too_large()
            if b"transfer-encoding" in headers:
                if (body := await read_body(receive)) is None:  # This enforces the limit.
                    return None
                receive = replaying(body, receive)
        except Exception as error:
            return await error_response(as_baton_error(error))(scope, receive, send)
        return await self._app(scope, receive, send)

    def _check_browser(self, headers: dict[bytes, bytes]) -> None:
        """A web page must not reach the hub by pointing its own name at this address."""
        host = headers.get(b"host", b"").decode("latin-1")
        if host_name(host) not in self._hosts:
            logger.warning(
                "Refused Host %r. To allow it, add it to BATON_ALLOWED_HOSTS.", host[:99]
            )
            raise Forbidden(
                "This hub does not answer to that Host. Add it to BATON_ALLOWED_HOSTS.",
                "host_not_allowed",
            )
        origin = headers.get(b"origin")
        if origin is not None and host_name(origin.decode("latin-1")) not in self._hosts:
            raise Forbidden("Pages from that Origin may not call this hub.", "origin_not_allowed")

    async def _authenticate(self, scope: Scope, headers: dict[bytes, bytes]) -> None:
        if not scope["path"].startswith(("/api/", "/mcp")) and any(
            route.matches(scope)[0] != Match.NONE for route in self._public
        ):
            return
        scheme, _, secret = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer" or not secret.strip():
            raise Unauthorized(
                "Send a token as `Authorization: Bearer TOKEN`. `baton token show` prints yours."
            )
        access = self._hub.service(Access)
        scope["principal"] = await access.authenticate(secret.strip().decode(errors="replace"))
