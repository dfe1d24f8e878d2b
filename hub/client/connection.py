"""A blocking connection to a hub that knows nothing of operations, and so imports little."""

import selectors
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from hub.base.settings import Settings
from hub.client.target import find_target, local_target
from hub.client.wire import RETRY_DELAYS, Post, check, open_connection, prepare, unreachable
from hub.errors import Unavailable


class Connection:
    """Safe to share between threads. It keeps its sockets open until it is closed."""

    def __init__(self, url: str = "", token: str = "", settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.target = find_target(self.settings, url, token)
        self._given_token = token
        self._idle: list[HTTPConnection] = []

    def post(self, operation: str, arguments: Any, *, exact: bool = True) -> bytes:
        """The JSON result. Only an `exact` request is sent again while the hub is unavailable."""
        request = prepare(self.target, operation, arguments, exact=exact)
        for delay in RETRY_DELAYS if exact else ():
            try:
                return self._send(request)
            except Unavailable:
                time.sleep(delay)
                if self.target.local:
                    self.target = local_target(self.settings, self._given_token)
        return self._send(request)

    def _take_socket(self) -> HTTPConnection:
        try:
            idle = self._idle.pop()
        except IndexError:
            return open_connection(self.target.url)
        if idle.sock is not None:
            with selectors.DefaultSelector() as selector:
                selector.register(idle.sock, selectors.EVENT_READ)
                if selector.select(0):  # The hub has hung up. The next request connects anew.
                    idle.close()
        return idle

    def _send(self, request: Post) -> bytes:
        socket = self._take_socket()
        try:
            socket.request("POST", request.path, request.body, request.headers)
            response = socket.getresponse()
            body = response.read()
        except BaseException as error:
            socket.close()
            if isinstance(error, OSError | HTTPException):
                self.close()
                raise unreachable(self.target, error) from error
            raise
        self._idle.append(socket)
        return check(self.target, response.status, body)

    def follow(self, project: str, after: int | None = None) -> Iterator[dict[str, Any]]:
        """The project's entries after an index, or from now. It outlasts restarts of the hub."""
        while True:
            query = urlencode({"project": project} | ({} if after is None else {"after": after}))
            path = f"{urlsplit(self.target.url).path}/api/events?{query}"
            try:
                with closing(open_connection(self.target.url)) as socket:
                    socket.request("GET", path, headers=self.target.headers())
                    stream = socket.getresponse()
                    if stream.status != 200:
                        check(self.target, stream.status, stream.read())
                    for line in stream:
                        if after is None and line.startswith(b"id:"):
                            after = int(line[3:])
                        elif line.startswith(b"data:") and line.endswith(b"\n"):
                            entry = msgspec.json.decode(line[5:])
                            after = entry["index"]
                            yield entry
            except (OSError, HTTPException, Unavailable) as error:
                if after is None:
                    raise unreachable(self.target, error) from error
            time.sleep(1)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
