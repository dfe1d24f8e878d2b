"""Just enough HTTP/1.1 to call the hub. Importing `http.client` takes longer than a whole hook."""

from __future__ import annotations

import _socket
import time

from hub.base.discovery import fastjson
from hub.base.discovery.hub_url import split_url

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.fastjson import Json

PATIENCE = 1.0  # Seconds for one call, however the hub spends them.
LARGEST_REPLY = 16 << 20


class Address:
    def __init__(self, url: str, token: str, record: Json | None = None) -> None:
        """`record` is what `hub.json` says, if this is the local hub."""
        self.url, self.token = url, token
        # Whoever has the local hub's port must show this to get the token.
        self.instance = "" if record is None else str(record.get("instance") or "unknown")
        self.version = str((record or {}).get("version", ""))
        self.started_by_baton = bool((record or {}).get("started_by_baton"))


class HubError(Exception):
    """The call failed. The message names the cause, for the user."""


class HubDown(HubError):
    """No hub answers. A timeout counts: Windows takes seconds to refuse a connection."""


def post(hub: Address, operation: str, arguments: Json, patience: float = PATIENCE) -> Json:
    if not hub.url:
        raise HubDown("no local hub was found")
    try:
        status, body = _exchange(hub, f"/api/{operation}", fastjson.dumps(arguments), patience)
    except TimeoutError as error:
        raise HubDown(f"the hub at {hub.url} did not answer in time") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise HubDown(f"the hub at {hub.url} is out of reach ({cause})") from error
    if status == 401:
        raise HubError(f"the hub at {hub.url} refused the token; see `baton login`")
    try:
        reply = fastjson.loads(body)
        if status == 200:
            return reply
        cause = reply["error"]["message"].rstrip(".")
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = f"HTTP {status}, which is not an answer of Baton's"
    raise HubError(f"the hub at {hub.url} said: {cause}")


def _exchange(hub: Address, path: str, body: bytes, patience: float) -> tuple[int, bytes]:
    connection = _Connection(hub.url, time.monotonic() + patience)
    try:
        if hub.instance:
            _, headers, _ = connection.request("GET", "/healthz?only=instance")
            if headers.get("baton-instance") != hub.instance:
                raise ConnectionError("another program has its port")
        extra = f"Authorization: Bearer {hub.token}\r\nContent-Type: application/json\r\n"
        status, _, reply = connection.request("POST", path, extra, body)
        return status, reply
    finally:
        connection.socket.close()


class _Connection:
    def __init__(self, url: str, deadline: float) -> None:
        scheme, host, port, self.prefix = split_url(url)
        self.authority = url.split("/")[2]
        self.deadline, self.unread = deadline, bytearray()
        self.socket = self._connect(host.strip("[]"), port, secure=scheme == "https")

    def _connect(self, host: str, port: int, *, secure: bool) -> _socket.socket:
        if secure:
            import socket
            import ssl

            context = ssl.create_default_context()
            raw = socket.create_connection((host, port), self._time_left())
            return context.wrap_socket(raw, server_hostname=host)
        # A host in bytes spares the import of the IDNA codec.
        untried = _socket.getaddrinfo(host.encode(), port, 0, _socket.SOCK_STREAM)
        while True:
            seconds = self._time_left() / len(untried)
            family, kind, _, _, address = untried.pop(0)
            try:
                plain = _socket.socket(family, kind)
                plain.settimeout(seconds)
                plain.connect(address)
                return plain
            except OSError:
                if not untried:
                    raise

    def request(
        self, method: str, path: str, extra: str = "", body: bytes = b""
    ) -> tuple[int, dict[str, str], bytes]:
        head = f"{method} {self.prefix}{path} HTTP/1.1\r\nHost: {self.authority}\r\n{extra}"
        self.socket.settimeout(self._time_left())
        self.socket.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        status = int(self._line()[9:12])
        headers = {}
        while line := self._line():
            name, _, value = line.partition(":")
            headers[name.lower()] = value.strip()
        return status, headers, self._body(headers)

    def _body(self, headers: dict[str, str]) -> bytes:
        if headers.get("transfer-encoding") == "chunked":  # A proxy may choose this.
            chunks = []
            while size := int(self._line().partition(";")[0], 16):
                chunks.append(self._take(size + 2)[:-2])
            self._line()
            return b"".join(chunks)
        if "content-length" in headers:
            return self._take(int(headers["content-length"]))
        while self._receive(may_end=True):
            pass
        return self._take(len(self.unread))

    def _line(self) -> str:
        while (end := self.unread.find(b"\r\n")) < 0:
            self._receive()
        return self._take(end + 2)[:-2].decode(errors="replace")

    def _take(self, size: int) -> bytes:
        while len(self.unread) < size:
            self._receive()
        taken = bytes(self.unread[:size])
        del self.unread[:size]
        return taken

    def _receive(self, *, may_end: bool = False) -> bool:
        self.socket.settimeout(self._time_left())
        received = self.socket.recv(1 << 16)
        self.unread += received
        if not (received or may_end) or len(self.unread) > LARGEST_REPLY:
            raise ConnectionError("its answer was cut short")
        return bool(received)

    def _time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left
