"""Reading request bodies and sending JSON, and the one place where errors become HTTP."""

import asyncio
import logging
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple
from starlette.responses import Response
from starlette.types import Message, Receive, Send

from hub.engine.request import MAX_REQUEST_BYTES
from hub.engine.result import Result
from hub.errors import BatonError, Invalid, TooLarge

_FEW_ITEMS = 32

_decode = msgspec.json.Decoder(dict[str, Any]).decode
_encode = msgspec.json.Encoder().encode

logger = logging.getLogger("baton")

_HEADERS = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}


def too_large() -> TooLarge:
    return TooLarge("The request is larger than 1 MiB. Send it in parts.")


async def read_body(receive: Receive) -> bytes | None:
    """None if the caller hung up half way."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > MAX_REQUEST_BYTES:
            raise too_large()
        if not message.get("more_body"):
            return bytes(body)
    return None


def replaying(body: bytes, receive: Receive) -> Receive:
    """Hands on a body that was already read."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


def parse_body(body: bytes) -> dict[str, Any]:
    try:
        return _decode(body or b"{}")
    except (ValueError, RecursionError) as error:
        problem = f"The body must be a JSON object, with no lone surrogate: {error}."
        raise Invalid(problem, "malformed_json") from None


async def send_json(send: Send, content: object) -> None:
    await _send_parts(send, [_encode(content)])


async def send_result(send: Send, result: Result) -> None:
    """A long list may run to many megabytes, and one call to encode it would stop the hub."""
    if any(type(value) is list and len(value) > _FEW_ITEMS for value in astuple(result)):
        await _send_parts(send, await asyncio.to_thread(_encode_in_parts, result))
    else:
        await send_json(send, result)


def _encode_in_parts(result: Result) -> list[bytes]:
    parts = []
    for place, (name, value) in enumerate(asdict(result).items()):
        parts.append(b"%s%s:" % (b"," if place else b"{", _encode(name)))
        if type(value) is list and value:
            for start in range(0, len(value), _FEW_ITEMS):
                items = _encode(value[start : start + _FEW_ITEMS])[1:-1]
                parts.append((b"," if start else b"[") + items)
            parts.append(b"]")
        else:
            parts.append(_encode(value))
    return [*parts, b"}"]


async def _send_parts(send: Send, parts: list[bytes]) -> None:
    length = b"%d" % sum(map(len, parts))
    headers = [(b"content-type", b"application/json"), (b"content-length", length)]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    for part in parts[:-1]:
        await send({"type": "http.response.body", "body": part, "more_body": True})
        await asyncio.sleep(0)
    await send({"type": "http.response.body", "body": parts[-1]})


def json_response(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, _HEADERS.get(status), "application/json")


def error_response(error: BatonError) -> Response:
    return json_response({"error": {"code": error.code, "message": error.message}}, error.status)


def as_baton_error(error: Exception) -> BatonError:
    """A fault of the hub's own is logged, and the caller is told no more than that."""
    if isinstance(error, BatonError):
        return error
    logger.error("A request failed", exc_info=error)
    return BatonError("The hub failed on this request, and has logged why. Please report it.")
