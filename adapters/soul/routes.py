"""Serves Soul's tools at /soul/mcp, behind the same token as /mcp."""

from collections.abc import Mapping, Sequence
from typing import Any

from mcp_types import Tool
from starlette.routing import Route

from adapters.soul import context, handoffs, memory, work
from hub.engine.hub import Hub
from hub.engine.operation import AnyOperation
from hub.server.mcp import as_tool, tool_server

INSTRUCTIONS = (
    "Baton coordinates the agents on this project. Call n2_boot first. Call n2_work_claim before "
    "you edit a file, and never edit one that collides. Call n2_work_end before you stop."
)

_OPERATIONS: Sequence[AnyOperation] = (
    context.n2_boot,
    work.n2_work_start,
    work.n2_work_claim,
    work.n2_work_log,
    handoffs.n2_work_end,
    context.n2_context_search,
    memory.n2_brain_read,
    memory.n2_brain_write,
    memory.n2_entity_upsert,
    memory.n2_entity_search,
    memory.n2_core_read,
    memory.n2_core_write,
    handoffs.n2_kv_save,
    context.n2_kv_load,
    context.n2_kv_search,
)
_OFFERED = {operation.name: operation for operation in _OPERATIONS}

_TEXT = {"type": "string"}
_FILE = {"properties": {"path": _TEXT, "desc": _TEXT}, "required": ["path", "desc"]}
_ENTITY = {
    "properties": {"type": _TEXT, "name": _TEXT, "attributes": {"type": "object"}},
    "required": ["type", "name"],
}


def _as_tool(operation: AnyOperation) -> Tool:
    tool = as_tool(operation)
    for name, schema in tool.input_schema["properties"].items():
        if schema.get("items") == {"type": "object"}:
            schema["items"] |= _ENTITY if name == "entities" else _FILE
    if operation is context.n2_boot:
        tool.input_schema["required"].remove("project")
    return tool


def _choose(name: str, arguments: Mapping[str, Any]) -> AnyOperation:
    if name == "n2_boot" and not arguments.get("project"):
        return context.boot_without_project
    return _OFFERED[name]


def routes(hub: Hub) -> Sequence[Route]:
    tools = [_as_tool(operation) for operation in _OPERATIONS]
    return tool_server(hub, tools, _choose, INSTRUCTIONS).routes("/soul/mcp")
