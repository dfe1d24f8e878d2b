"""`POST /api/<operation>`."""

from starlette.types import Receive, Scope, Send

from hub.core.engine import Hub
from hub.core.operation import operations
from hub.errors import BatonError, NotFound
from hub.server.bodies import parse_body, read_body, send_result
from hub.server.metrics import run_measured
from hub.server.responses import error_response


class Rest:
    """Runs the operation that the path ends with, as `scope["principal"]`."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._operations = operations()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (body := await read_body(receive)) is None:
            return None
        name = scope["path"].rpartition("/")[2]
        try:
            if name not in self._operations:
                raise NotFound(f"There is no operation {name[:60]!r}. /openapi.json lists them.")
            operation, arguments = self._operations[name], parse_body(body)
            result = await run_measured(self._hub, operation, arguments, scope, receive)
        except BatonError as error:
            return await error_response(error)(scope, receive, send)
        return await send_result(send, result)
