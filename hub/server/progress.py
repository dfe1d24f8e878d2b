"""`POST /api/<verify or rebuild>/progress`: the operation, with word of how far it has come."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Route

from hub.engine.dispatch import Dispatcher
from hub.engine.hub import Hub
from hub.engine.operation import AnyOperation
from hub.engine.principal import Principal
from hub.errors import BatonError
from hub.oversight.verification.auditor import progress_listener
from hub.oversight.verification.operations import rebuild, verify
from hub.oversight.verification.verdict import Progress
from hub.server.http import parse_body

_BEAT_SECONDS = 0.2


def routes(hub: Hub) -> list[BaseRoute]:
    def route(operation: AnyOperation) -> Route:
        async def endpoint(request: Request) -> Response:
            arguments = parse_body(await request.body())
            lines = _lines(hub, operation, arguments, request.scope["principal"])
            return StreamingResponse(lines, media_type="application/jsonl")

        return Route(f"/api/{operation.name}/progress", endpoint, methods=["POST"])

    return [route(verify), route(rebuild)]


async def _lines(
    hub: Hub, operation: AnyOperation, arguments: dict[str, Any], principal: Principal
) -> AsyncIterator[bytes]:
    """A line at regular times keeps proxies from timing out. Hanging up ends the work."""
    line: dict[str, object] = {}

    def note(progress: Progress) -> None:
        line["progress"] = progress

    progress_listener.set(note)
    task = asyncio.create_task(hub.service(Dispatcher).run(operation, arguments, principal))
    try:
        while not (await asyncio.wait([task], timeout=_BEAT_SECONDS))[0]:
            yield msgspec.json.encode(line) + b"\n"
        last = {"result": task.result()}
    except BatonError as error:
        last = {"error": {"status": error.status, "code": error.code, "message": error.message}}
    finally:
        task.cancel()
    yield msgspec.json.encode(last) + b"\n"
