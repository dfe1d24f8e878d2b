"""What a browser must show with each request: its origin, its cookie and its key.

Cookies ignore ports, so any other server on localhost is sent this one. The key lives in the
page's own storage, which no other origin can read. Neither is of use without the other.
"""

from secrets import token_urlsafe
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from hub.engine.tokens import hash_of
from hub.errors import Forbidden

KEY_HEADER = "baton-key"


class Browser(NamedTuple):
    origin: str
    cookie: str
    key: str

    @classmethod
    def of(cls, request: Request) -> Self:
        """Refuses a request that the dashboard's own page did not make."""
        headers = request.headers
        origin = headers.get("origin", "")
        # The browser's own verdict holds behind a proxy that rewrites Host. It gives none to
        # plain HTTP beyond localhost, and there the host and port must be the same.
        site = headers.get("sec-fetch-site")
        own = site == "same-origin" if site else urlsplit(origin).netloc == headers.get("host")
        if not (origin and own and KEY_HEADER in headers):
            raise Forbidden(
                "Only the dashboard's own page may call this. A proxy in front of the hub must "
                "pass on the Host header.",
                "cross_origin",
            )
        return cls(origin, request.cookies.get(_cookie_name(origin), ""), headers[KEY_HEADER])

    def renewed(self) -> "Browser":
        return Browser(self.origin, token_urlsafe(), token_urlsafe())

    @property
    def secret(self) -> str:
        """All three at once. No header holds a line break, so they cannot run together."""
        return "\n".join(self)

    def set_cookie(self, response: Response, seconds: int) -> None:
        """With no path, the cookie goes only to the dashboard's folder, below any proxy's."""
        response.set_cookie(
            _cookie_name(self.origin),
            self.cookie if seconds else "",
            max_age=seconds,
            path=None,
            secure=self.origin.startswith("https:"),
            httponly=True,
            samesite="strict",
        )


def _cookie_name(origin: str) -> str:
    """Hubs on two ports of one machine must not overwrite each other's."""
    return f"baton-{hash_of(origin)[:8]}"
