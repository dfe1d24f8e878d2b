"""`hub.json`: where the home's last hub listened, and what it was."""

from contextlib import closing
from hashlib import sha256
from http.client import HTTPException
from urllib.parse import urlsplit

import msgspec

from hub.base.discovery.hub_address import last_local_hub
from hub.base.discovery.hub_url import is_same_hub
from hub.base.files import write_whole
from hub.base.settings import Settings
from hub.client.wire import open_connection

HUB_SETTINGS = (
    "HOST",
    "ALLOWED_HOSTS",
    "TLS_CERT",
    "TLS_KEY",
    "LOG_LEVEL",
    "EMBEDDINGS",
    "EMBEDDINGS_MODEL",
    "EMBEDDINGS_KEY",
)
"""What a hub reads when it starts, besides its database, port and token."""

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1", "": "127.0.0.1"}


class Address(msgspec.Struct):
    url: str
    pid: int
    instance: str
    # Baton 0.1.0 wrote only the fields above. The rest are then read from its process.
    version: str = ""
    started_by_baton: bool = False
    database: str = ""
    setting_digests: dict[str, str] = {}

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or 0

    def is_at(self, url: str) -> bool:
        return is_same_hub(url, self.url)


def reachable_host(host: str) -> str:
    """How this machine reaches a socket that listens on `host`."""
    return _EVERY_ADDRESS.get(host, host)


def authority(host: str, port: int) -> str:
    name = reachable_host(host)
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


def setting_digests(settings: Settings) -> dict[str, str]:
    """Enough to tell that a setting has changed, without storing a key."""
    values = {name: settings.get(name).encode(errors="replace") for name in HUB_SETTINGS}
    return {name: sha256(value).hexdigest()[:16] for name, value in values.items() if value}


def changed_settings(settings: Settings, address: Address) -> list[str]:
    """The names of those that are set here, and that the hub was not started with."""
    digests = setting_digests(settings)
    started_with = address.setting_digests
    changed = [name for name in digests if digests[name] != started_with.get(name)]
    if (port := settings.get("PORT")).isdecimal() and int(port) not in (0, address.port):
        changed.append("PORT")
    return changed


def read_address(settings: Settings) -> Address | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.convert(last_local_hub(settings.environ), Address)
    except msgspec.ValidationError:
        return None


def write_address(settings: Settings, address: Address) -> None:
    write_whole(settings.address_file, msgspec.json.encode(address))


def instance_at(url: str, timeout: float) -> str | None:
    """The id of the hub that answers there. The request carries no token."""
    try:
        with closing(open_connection(url, timeout, verify=False)) as connection:
            connection.request("GET", "/healthz?only=instance")
            return connection.getresponse().getheader("baton-instance")
    except (OSError, HTTPException):
        return None


def running(settings: Settings, timeout: float = 10) -> Address | None:
    """The hub of this home. Its old port may be another program's, which must get no token."""
    address = read_address(settings)
    return address if address and instance_at(address.url, timeout) == address.instance else None
