"""MCP over streamable HTTP: stateless, so that a restart or another replica changes nothing."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any

from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    TextContent,
    Tool,
    ToolAnnotations,
)
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from hub import __version__
from hub.engine.arguments import Argument, arguments_of
from hub.engine.dispatch import Dispatcher
from hub.engine.hub import Hub
from hub.engine.operation import AnyOperation
from hub.errors import BatonError
from hub.server import prompts
from hub.server.calls import run_for_request
from hub.server.shortcut import Shortcut

# Codex shows only the first 250 characters until it searches for a tool.
INSTRUCTIONS = (
    "Baton coordinates the agents on this project. Call boot first, and pass its session to every "
    "call. Call claim before you edit files, and never edit what was refused. Call handoff before "
    "you stop. Use recall before you ask or investigate, and remember what you learn."
)


def _property(argument: Argument) -> dict[str, Any]:
    """Flat, with no unions or references: not every model's API takes those."""
    schema: dict[str, Any] = {"type": argument.type}
    if argument.item_type:
        schema["items"] = {"type": argument.item_type}
    if argument.choices:
        schema["enum"] = list(argument.choices)
    if argument.hint:
        schema["description"] = argument.description
    return schema


def as_tool(operation: AnyOperation) -> Tool:
    arguments = [a for a in arguments_of(operation.request) if not a.hidden]
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {argument.name: _property(argument) for argument in arguments},
    }
    if required := [argument.name for argument in arguments if argument.required]:
        schema["required"] = required
    # No tool destroys anything: the ledger keeps what each one changes.
    annotations = ToolAnnotations(destructive_hint=False, open_world_hint=False)
    if operation.read_only:
        annotations.read_only_hint = True
    elif operation.idempotent:
        annotations.idempotent_hint = True
    return Tool(
        name=operation.name,
        description=operation.summary,
        input_schema=schema,
        annotations=annotations,
    )


def text_result(text: str, *, is_error: bool = False) -> CallToolResult:
    """Text alone: given structured content too, some clients hide the text from the model."""
    return CallToolResult(content=[TextContent(text=text)], is_error=is_error)


class McpEndpoint:
    """Serves an SDK server at a path, with or without its final slash."""

    def __init__(self, server: Server[Any]) -> None:
        self._manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        self.app: ASGIApp = self._manager.handle_request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(scope, receive, send)

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._manager.run()

    def routes(self, path: str) -> Sequence[Route]:
        return [Route(path, self), Route(f"{path}/", self)]


def tool_server(
    hub: Hub,
    tools: Sequence[Tool],
    choose: Callable[[str, Mapping[str, Any]], AnyOperation],
    instructions: str,
    **handlers: Any,
) -> McpEndpoint:
    """A server whose tools each run the operation that `choose(name, arguments)` returns."""
    schemas = {tool.name: tool.input_schema for tool in tools}

    async def list_tools(context: object, params: object) -> ListToolsResult:
        return ListToolsResult(tools=list(tools))

    async def run_tool(
        name: str, arguments: Mapping[str, Any], scope: Scope, receive: Receive
    ) -> tuple[str, bool]:
        try:
            result = await run_for_request(hub, choose(name, arguments), arguments, scope, receive)
        except BatonError as error:
            return error.message, True
        return result.for_model_with_news(), False

    async def call_tool(
        context: ServerRequestContext[Any, Any], params: CallToolRequestParams
    ) -> CallToolResult:
        if params.name not in schemas:
            raise MCPError(INVALID_PARAMS, f"No such tool. The tools are {', '.join(schemas)}.")
        request: Any = context.request
        arguments = params.arguments or {}
        text, is_error = await run_tool(params.name, arguments, request.scope, request.receive)
        return text_result(text, is_error=is_error)

    server: Server[Any] = Server(
        "baton",
        version=__version__,
        instructions=instructions,
        get_tool_input_schema=schemas.get,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        **handlers,
    )
    server.middleware.clear()  # The SDK's tracing costs every call, and nothing here collects it.
    endpoint = McpEndpoint(server)
    endpoint.app = Shortcut(endpoint.app, schemas, run_tool)
    return endpoint


def baton_server(hub: Hub) -> McpEndpoint:
    every = hub.service(Dispatcher).operations
    tools = [as_tool(operation) for operation in every.values() if operation.tool]
    return tool_server(
        hub, tools, lambda name, _: every[name], INSTRUCTIONS, **prompts.handlers(hub)
    )
