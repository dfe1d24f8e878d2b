"""How this machine names itself to the hub, so that it stays known when its host name changes.

The name is a list with commas, such as `laptop,5be0c1a79d3f4e28,laptop-2.local`: the first host
name, a random id, and the latest other host names. The hub takes two machines for one if they
share any item. The id survives a change of host name. The host names match what was stored before
the home had an id.
"""

import _socket
import os

from hub.base.discovery.checkout import Checkout
from hub.base.discovery.hub_address import home
from hub.base.discovery.layout import read_text

_LATER_HOST_NAMES = 2
_LONGEST_HOST_NAME = 64  # Three of them and two ids fit the hub's limit of 255 characters.


def this_machine(checkout: Checkout) -> str:
    """Its names for work in `checkout`, whose repository keeps the id of the first home to use it.

    Other users and homes on this machine give that id too, and so exclude each other whatever
    host names they have seen.
    """
    system = _system()
    names = _names_in_home(home("machines", system))
    if checkout.tree and checkout.is_enrolled:
        file = os.path.join(checkout.tree.common_dir, f"baton-machine-{system}")
        names += (_read(file) or _append(file, names[1:2]))[:1]
    return ",".join(dict.fromkeys(names))


def host_name() -> str:
    return _socket.gethostname()


def _names_in_home(file: str) -> list[str]:
    host = host_name()[:_LONGEST_HOST_NAME]
    names = _read(file)
    if host not in _in_use(names):
        saved = _append(file, [host] if names else [host, os.urandom(8).hex()])
        names = saved if host in _in_use(saved) else [*names, host]
    return _in_use(names)


def _in_use(names: list[str]) -> list[str]:
    return names[:2] + names[2:][-_LATER_HOST_NAMES:]


def _system() -> str:
    """What tells apart the Linux machines and containers that share a folder, or copies of it."""
    try:
        host_name_space = os.stat("/proc/self/ns/uts").st_ino
    except OSError:
        return "local"
    return f"{read_text('/etc/machine-id')}-{host_name_space}"


def _read(file: str) -> list[str]:
    return read_text(file).splitlines()


def _append(file: str, names: list[str]) -> list[str]:
    """Returns all that the file then holds, since another process may have written first."""
    try:
        os.makedirs(home(), mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(file), exist_ok=True)
        with open(file, "ab") as output:
            output.write(os.fsencode("".join(f"{name}\n" for name in names)))
    except OSError:
        pass  # In a read-only folder, the host name must do.
    return _read(file)
