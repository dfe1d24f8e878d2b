"""Runs an operation for an HTTP request, whichever interface it came through."""

import time
from collections.abc import Mapping
from typing import Any

from starlette.types import Receive, Scope, Send

from hub.engine.dispatch import Dispatcher
from hub.engine.hub import Hub
from hub.engine.operation import AnyOperation
from hub.engine.principal import Principal
from hub.engine.result import Result
from hub.errors import BatonError, Invalid, NotFound
from hub.server.http import (
    as_baton_error,
    error_response,
    logger,
    parse_body,
    read_body,
    send_result,
)
from hub.server.metrics import Metrics

_SMALL_BYTES = 8 * 1024


async def run_for_request(
    hub: Hub,
    operation: AnyOperation,
    arguments: Mapping[str, Any],
    scope: Scope,
    receive: Receive,
) -> Result:
    """Run an operation for an HTTP request whose body has been read. Raises only `BatonError`."""
    principal: Principal = scope["principal"]
    headers = dict(scope["headers"])
    is_large = (
        b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > _SMALL_BYTES
    )
    key = headers.get(b"idempotency-key", b"").decode("latin-1")
    if len(key) > 200:
        raise Invalid("The Idempotency-Key header may have at most 200 characters.")

    async def disconnected() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    started, outcome = time.perf_counter(), "cancelled"
    try:
        result: Result = await hub.service(Dispatcher).run(
            operation, arguments, principal, key=key, is_large=is_large, disconnected=disconnected
        )
        outcome = "refused" if result.refused() else "ok"
        return result
    except Exception as error:
        known = as_baton_error(error)
        outcome = known.code
        raise known from None
    finally:
        seconds = time.perf_counter() - started
        hub.service(Metrics).observe(operation.name, outcome, seconds)
        logger.debug(
            "%s by %s: %s in %.1f ms", operation.name, principal.user, outcome, seconds * 1e3
        )


class Rest:
    """Runs the operation that the path ends with, as `scope["principal"]`."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._operations = hub.service(Dispatcher).operations

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (body := await read_body(receive)) is None:
            return None
        name = scope["path"].rpartition("/")[2]
        try:
            if name not in self._operations:
                raise NotFound(f"There is no operation {name[:60]!r}. /openapi.json lists them.")
            operation, arguments = self._operations[name], parse_body(body)
            result = await run_for_request(self._hub, operation, arguments, scope, receive)
        except BatonError as error:
            return await error_response(error)(scope, receive, send)
        return await send_result(send, result)
