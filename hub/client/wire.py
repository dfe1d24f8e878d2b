"""Talking to a hub over HTTP: what both clients send, and how they read the answer."""

import os
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing
from http import client as http
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from hub.engine.request import MAX_REQUEST_BYTES
from hub.errors import BatonError, Invalid, TooLarge, Unavailable, from_response

TIMEOUT_SECONDS = 120
_CHUNK_BYTES = 1 << 16


class Target(NamedTuple):
    """A hub and the token that belongs to it. Redirects are never followed."""

    url: str
    token: str
    local: bool = False

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}

    def __repr__(self) -> str:
        return f"Target({self.url!r})"


class Post(NamedTuple):
    path: str
    body: bytes
    headers: dict[str, str]


class Lines:
    """Joins the pieces of a stream into lines. A line that was cut short is never returned."""

    def __init__(self) -> None:
        self._rest = b""

    def add(self, chunk: bytes) -> list[bytes]:
        *whole, self._rest = (self._rest + chunk).split(b"\n")
        return whole


def prepare(target: Target, operation: str, arguments: Any, *, exact: bool = True) -> Post:
    """An `exact` request carries a new Idempotency-Key, so sending it twice acts once."""
    headers = {**target.headers(), "Content-Type": "application/json"}
    if exact:
        headers["Idempotency-Key"] = os.urandom(16).hex()
    return Post(f"{urlsplit(target.url).path}/api/{operation}", _encode(arguments), headers)


def _encode(arguments: Any) -> bytes:
    try:
        body = msgspec.json.encode(arguments)
    except UnicodeError:
        raise Invalid("An argument is not valid Unicode. Is the terminal set to UTF-8?") from None
    if len(body) > MAX_REQUEST_BYTES:
        raise TooLarge(f"The request is {len(body):,} bytes, and the limit is 1 MiB.")
    return body


def stream(
    target: Target, path: str, arguments: Any = None, *, timeout: float = TIMEOUT_SECONDS
) -> Iterator[bytes]:
    """The body of a GET, or with `arguments` of a POST, in pieces as they arrive."""
    method, body, headers = "GET", None, target.headers()
    if arguments is not None:
        method, body = "POST", _encode(arguments)
        headers["Content-Type"] = "application/json"
    try:
        with closing(open_connection(target.url, timeout)) as connection:
            connection.request(method, urlsplit(target.url).path + path, body, headers)
            with connection.getresponse() as response:
                if response.status != 200:
                    check(target, response.status, response.read())
                while chunk := response.read1(_CHUNK_BYTES):
                    yield chunk
                if response.length:
                    raise http.HTTPException("its answer was cut short")
    except (OSError, http.HTTPException) as error:
        raise unreachable(target, error) from error


def check(target: Target, status: int, body: bytes) -> bytes:
    """The body of a result. An error is raised as the hub raised it."""
    if status == 200:
        return body
    try:
        error: Mapping[str, str] = msgspec.json.decode(body)["error"]
        raise from_response(status, error["code"], error["message"])
    except (msgspec.DecodeError, KeyError, TypeError):
        kind = Unavailable if status in (502, 503, 504) else BatonError
        raise kind(f"{target.url} answered HTTP {status}, and not as a Baton hub does.") from None


def unreachable(target: Target, error: Exception) -> Unavailable:
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return Unavailable(f"Cannot reach the hub at {target.url}: {cause}.", "unreachable")


def open_connection(
    url: str, timeout: float = TIMEOUT_SECONDS, *, verify: bool = True
) -> http.HTTPConnection:
    """Only a request that carries no token may do without `verify`."""
    authority = urlsplit(url).netloc
    if url.startswith("http:"):
        return http.HTTPConnection(authority, timeout=timeout)
    context = ssl.create_default_context()
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return http.HTTPSConnection(authority, timeout=timeout, context=context)
