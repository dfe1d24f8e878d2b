"""The browser's way in. Its calls are all POSTs, so that each one states its origin."""

from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing, suppress
from functools import cache
from pathlib import Path
from typing import cast

from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from hub.base.times import SECOND
from hub.engine.hub import Hub
from hub.errors import BatonError, Forbidden, NotFound
from hub.oversight.access.sign_ins import BROWSER_LIFETIME, SignIns
from hub.server.calls import Rest
from hub.server.dashboard.browser import Browser
from hub.server.events import Events
from hub.server.http import json_response

# What the page uses, and no more: a sign-in must not mint a token or link that outlives it.
OPERATIONS = frozenset(
    {"whoami", "projects", "status", "timeline", "handoffs", "conflicts"}
    | {"ledger", "verify", "last_verified"}
    | {"attach", "leave", "todo", "decide", "break_lease"}
    | {"recall", "memories", "edit_memory", "forget_memory", "unforget"}
)

STATIC = Path(__file__).with_name("static")

# Named here, since Windows' registry may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


def public_routes(hub: Hub) -> list[BaseRoute]:
    sign_ins, rest = SignIns(hub), Rest(hub)

    async def admit(request: Request) -> Browser:
        browser = Browser.of(request)
        request.scope["principal"] = await sign_ins.principal(browser.secret)
        return browser

    async def sign_in(request: Request) -> Response:
        before = Browser.of(request)
        browser = before.renewed()
        await sign_ins.redeem((await request.body()).decode(errors="replace"), browser.secret)
        await sign_ins.end(before.secret)
        response = json_response({"key": browser.key})
        browser.set_cookie(response, BROWSER_LIFETIME // SECOND)
        return response

    async def sign_out(request: Request) -> Response:
        browser = await admit(request)
        await sign_ins.end(browser.secret)
        response = json_response({})
        browser.set_cookie(response, 0)
        return response

    async def call(request: Request) -> ASGIApp:
        await admit(request)
        if request.path_params["operation"] not in OPERATIONS:
            raise Forbidden("The dashboard does not offer that. Use the `baton` command.")
        return rest

    async def events(request: Request) -> Response:
        browser = await admit(request)
        feed = cast(EventSourceResponse, await hub.service(Events).endpoint(request))
        stream = cast(AsyncGenerator[bytes, None], feed.body_iterator)
        feed.body_iterator = while_signed_in(stream, browser)
        return feed

    async def while_signed_in(
        stream: AsyncGenerator[bytes, None], browser: Browser
    ) -> AsyncIterable[bytes]:
        with suppress(BatonError):
            async with aclosing(stream):
                async for chunk in stream:
                    await sign_ins.principal(browser.secret)
                    yield chunk

    return [
        Route("/", serve_file),
        Route("/static/{name:path}", serve_file),
        Route("/dashboard/sign-in", sign_in, methods=["POST"]),
        Route("/dashboard/sign-out", sign_out, methods=["POST"]),
        Route("/dashboard/events", events, methods=["POST"]),
        Route("/dashboard/call/{operation}", call, methods=["POST"]),
    ]


@cache
def _files() -> dict[str, Path]:
    found = (file for file in STATIC.rglob("*") if file.suffix in _TYPES)
    return {file.relative_to(STATIC).as_posix(): file for file in found}


async def serve_file(request: Request) -> Response:
    file = _files().get(request.path_params.get("name", "index.html"))
    if file is None:
        raise NotFound("The dashboard has no such file.")
    return FileResponse(file, media_type=_TYPES[file.suffix], headers=_HEADERS)
