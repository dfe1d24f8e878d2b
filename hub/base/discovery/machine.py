"""How this machine names itself to the hub, so that it stays known when its host name changes.

The name is a list with commas, such as `laptop,5be0c1a79d3f4e28,laptop-2.local`: the first host
name, a random id, and the latest other host names. The hub takes two machines for one if they
share any item. The id survives a change of host name. The host names match other homes on this
machine, and what was stored before the home had an id.
"""

import _socket
import os

from hub.base.discovery.hub_address import home
from hub.base.discovery.layout import read_text

_LATER_HOST_NAMES = 3
_LONGEST_HOST_NAME = 58  # Four of them and the id fit the hub's limit of 255 characters.


def this_machine() -> str:
    host = _socket.gethostname()[:_LONGEST_HOST_NAME]
    file = home("machines", _system())
    names = read_text(file).splitlines()
    if host not in _in_use(names):
        try:
            _append(file, [host] if names else [host, os.urandom(8).hex()])
        except OSError:  # Such as a read-only home.
            return ",".join(_in_use([*names, host]))
        # Another process may have made the id first, and then its id counts.
        names = read_text(file).splitlines()
    return ",".join(_in_use(names))


def _in_use(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names[:2] + names[2:][-_LATER_HOST_NAMES:]))


def _system() -> str:
    """What tells apart the Linux machines and containers that share a home, or copies of one."""
    try:
        host_name_space = os.stat("/proc/self/ns/uts").st_ino
    except OSError:
        return "this"
    return f"{read_text('/etc/machine-id')}-{host_name_space}"


def _append(file: str, names: list[str]) -> None:
    os.makedirs(home(), mode=0o700, exist_ok=True)
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "ab") as output:
        output.write(os.fsencode("\n".join(names) + "\n"))
