"""The Starlette application, with every route."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from hub.engine.dispatch import Dispatcher
from hub.engine.hub import Hub
from hub.errors import BatonError
from hub.server import backup, openapi, progress
from hub.server.calls import Rest
from hub.server.dashboard import routes as dashboard
from hub.server.events import Events
from hub.server.gate import Gate, host_name
from hub.server.http import as_baton_error, error_response, json_response
from hub.server.mcp import McpEndpoint, baton_server
from hub.server.metrics import Metrics


def build_app(
    hub: Hub, adapters: Sequence[BaseRoute], identify: Callable[[], str], hosts: frozenset[str]
) -> ASGIApp:
    """The caller runs `hub`. `identify` lets local commands tell it from another program."""
    metrics, events = Metrics(), Events(hub)
    hub.provide(metrics)
    hub.provide(events)

    async def health(request: Request) -> Response:
        if request.query_params.get("only") == "instance":  # Asked before every local edit.
            return Response(headers={"baton-instance": identify()})
        try:
            await hub.database.check()
            response = json_response({"status": "ok"})
        except BatonError:
            response = json_response({"status": "database unavailable"}, 503)
        response.headers["baton-instance"] = identify()  # Bridges of version 0.1.0 look here.
        return response

    async def scrape(request: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @cache
    def description() -> dict[str, Any]:
        return openapi.description(list(hub.service(Dispatcher).operations.values()))

    async def describe(request: Request) -> Response:
        return json_response(description())

    public = [Route("/healthz", health), *dashboard.public_routes(hub)]
    rest, mcp = Rest(hub), baton_server(hub)
    routes = [
        Route("/api/events", events.endpoint),
        Route("/api/{operation}", rest, methods=["POST"]),
        *mcp.routes("/mcp"),
        Route("/metrics", scrape),
        Route("/openapi.json", describe),
        *progress.routes(hub),
        *backup.routes(hub),
        *adapters,
        *public,
    ]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        served = {route.app for route in routes if isinstance(route, Route)}
        async with AsyncExitStack() as stack:
            for endpoint in served:
                if isinstance(endpoint, McpEndpoint):
                    await stack.enter_async_context(endpoint.running())
            yield

    named = hub.settings.get("ALLOWED_HOSTS").replace(",", " ").split()
    allowed = (hosts | {host_name(name) for name in named}) - {""}
    app = Starlette(
        routes=routes,
        exception_handlers=dict.fromkeys((BatonError, HTTPException, Exception), _on_error),
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    return Gate(app, hub, allowed, public)


async def _on_error(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return error_response(as_baton_error(error))
    message = f"{error.detail}. Operations are POST /api/<name>, as /openapi.json describes."
    problem = {"code": error.detail.lower().replace(" ", "_"), "message": message}
    response = json_response({"error": problem}, error.status_code)
    response.headers.update(error.headers or {})
    return response
