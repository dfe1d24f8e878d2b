"""A blocking connection to a hub that knows nothing of operations, and so imports little."""

import selectors
import time
from collections.abc import Iterator
from http.client import HTTPConnection, HTTPException
from typing import Any

from hub.base.settings import Settings
from hub.client.feed import Feed
from hub.client.route import Retries, Route
from hub.client.wire import Post, Target, check, open_connection, prepare, stream, unreachable
from hub.errors import Unavailable


class Connection:
    """Safe to share between threads. It keeps its sockets open until it is closed."""

    def __init__(self, url: str = "", token: str = "", settings: Settings | None = None) -> None:
        self._route = Route(url, token, settings)
        self._idle: list[tuple[HTTPConnection, Target]] = []

    @property
    def target(self) -> Target:
        return self._route.target

    def post(self, operation: str, arguments: Any, *, exact: bool = True) -> bytes:
        """The JSON result. Only an `exact` request is sent again while the hub is unavailable."""
        request, retries = prepare(self.target, operation, arguments, exact=exact), Retries()
        while True:
            try:
                return self._send(request)
            except Unavailable as error:
                if not exact:
                    raise
                time.sleep(retries.pause_after(error))

    def follow(self, project: str, after: int | None = None) -> Iterator[dict[str, Any]]:
        """The project's entries after an index, or from now. It outlasts restarts of the hub."""
        feed = Feed(project, after)
        while True:
            try:
                self._route.find_again(start=feed.may_start_hub)
                for chunk in stream(self.target, feed.path):
                    yield from feed.read(chunk)
            except Unavailable as error:
                time.sleep(feed.pause_after(error))
            else:
                time.sleep(feed.pause_after(None))

    def close(self) -> None:
        while idle := self._pop_idle():
            idle[0].close()

    def _send(self, request: Post) -> bytes:
        socket, target = self._take_socket()
        try:
            socket.request("POST", request.path, request.body, request.headers | target.headers())
            response = socket.getresponse()
            body = response.read()
        except BaseException as error:
            socket.close()
            if isinstance(error, OSError | HTTPException):
                self.close()
                raise unreachable(target, error) from error
            raise
        self._idle.append((socket, target))
        return check(target, response.status, body)

    def _take_socket(self) -> tuple[HTTPConnection, Target]:
        while idle := self._pop_idle():
            socket, target = idle
            if target == self.target and _is_open(socket):
                return idle
            socket.close()
        self._route.find_again()
        target = self.target
        return open_connection(target.url), target

    def _pop_idle(self) -> tuple[HTTPConnection, Target] | None:
        try:
            return self._idle.pop()
        except IndexError:  # Asking first would not do, since another thread may take the last.
            return None


def _is_open(idle: HTTPConnection) -> bool:
    """An idle socket has something to read only if the hub has hung up."""
    if idle.sock is None:
        return False
    with selectors.DefaultSelector() as selector:
        selector.register(idle.sock, selectors.EVENT_READ)
        return not selector.select(0)
