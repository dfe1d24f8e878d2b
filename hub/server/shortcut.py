"""Answers an ordinary `tools/call` of the handshake revisions without building a transport.

For those revisions the SDK makes streams, a task and a session for each stateless request, which
takes longer than a durable claim. Anything but a well-formed call of a known tool goes to the SDK.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any, Literal

import msgspec
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.types import ASGIApp, Receive, Scope, Send

from hub.server.http import read_body, replaying, send_json

RunTool = Callable[[str, Mapping[str, Any], Scope, Receive], Awaitable[tuple[str, bool]]]
"""Returns the text of the result, and whether it is an error."""

_VERSIONS = {None, *(version.encode() for version in HANDSHAKE_PROTOCOL_VERSIONS)}


class _Params(msgspec.Struct):
    name: str
    arguments: dict[str, Any] | None = None


class _Call(msgspec.Struct, forbid_unknown_fields=True):
    jsonrpc: Literal["2.0"]
    id: int | str
    method: Literal["tools/call"]
    params: _Params


_decode = msgspec.json.Decoder(_Call).decode


class Shortcut:
    def __init__(self, sdk: ASGIApp, tools: Collection[str], run_tool: RunTool) -> None:
        self._sdk, self._tools, self._run_tool = sdk, tools, run_tool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if not (
            scope["method"] == "POST"
            and headers.get(b"mcp-protocol-version") in _VERSIONS
            and headers.get(b"content-type") == b"application/json"
            and b"application/json" in headers.get(b"accept", b"")
        ):
            return await self._sdk(scope, receive, send)
        if (body := await read_body(receive)) is None:
            return None
        try:
            call = _decode(body)
        except (ValueError, RecursionError):
            call = None
        if call is None or call.params.name not in self._tools:
            return await self._sdk(scope, replaying(body, receive), send)
        name, arguments = call.params.name, call.params.arguments or {}
        text, is_error = await self._run_tool(name, arguments, scope, receive)
        result = {"content": [{"type": "text", "text": text}], "isError": is_error}
        return await send_json(send, {"jsonrpc": "2.0", "id": call.id, "result": result})
