"""The OpenAPI description, made from the operations' definitions."""

from collections.abc import Sequence
from typing import Any

import msgspec

from hub import __version__
from hub.engine.operation import AnyOperation


class Problem(msgspec.Struct):
    code: str
    message: str


class Error(msgspec.Struct):
    error: Problem


def _content(schema: dict[str, Any], media_type: str = "application/json") -> dict[str, Any]:
    return {"content": {media_type: {"schema": schema}}}


def _parameter(name: str, place: str, about: str, required: bool = False) -> dict[str, Any]:
    schema = {"type": "string", "maxLength": 200}
    return {"name": name, "in": place, "description": about, "required": required, "schema": schema}


def description(every: Sequence[AnyOperation]) -> dict[str, Any]:
    shapes = [Error, *(o.request for o in every), *(o.result for o in every)]
    (error, *schemas), components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    errors = {
        "4XX": {"description": "Refused; nothing changed", **_content(error)},
        "503": {"description": "The database is out of reach; try again", **_content(error)},
    }
    paths = {
        f"/api/{operation.name}": _entry(operation, request, result, errors)
        for operation, request, result in zip(every, schemas, schemas[len(every) :], strict=False)
    }
    stream = {"description": "Entries", **_content({"type": "string"}, "text/event-stream")}
    paths["/api/events"] = {
        "get": {
            "operationId": "events",
            "summary": "Follow a project's ledger as server-sent events.",
            "parameters": [
                _parameter("project", "query", "The project's name", required=True),
                _parameter("after", "query", "Start after this index; -1 for the beginning"),
                _parameter("Last-Event-ID", "header", "Resume after this index"),
            ],
            "responses": {"200": stream, **errors},
        }
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Baton", "version": __version__},
        "paths": paths,
        "security": [{"token": []}],
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _entry(
    operation: AnyOperation, request: dict[str, Any], result: dict[str, Any], errors: dict[str, Any]
) -> dict[str, Any]:
    key = _parameter("Idempotency-Key", "header", "A retry with the same key acts only once")
    return {
        "post": {
            "operationId": operation.name,
            "summary": operation.summary,
            "description": f"{operation.description}\n\nLeast role: {operation.role}.",
            "parameters": [] if operation.read_only else [key],
            "requestBody": {"required": True, **_content(request)},
            "responses": {"200": {"description": "The result", **_content(result)}, **errors},
        }
    }
