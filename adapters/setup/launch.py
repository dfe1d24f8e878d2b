"""How a client starts Baton's programs, and how to tell those entries from the user's own."""

import os
import re
import shlex
import sysconfig
from dataclasses import dataclass
from typing import Any, Self

from hub.base.discovery.hub_address import home
from hub.errors import NotFound

SERVER_NAME = "baton"
WINDOWS = os.name == "nt"

BRIDGE_PROGRAM = re.compile(r"(^|[\\/])baton(\.exe)?$", re.IGNORECASE)
HOOK_COMMAND = re.compile(r"""(^|[\\/\s'"])baton-hook(\.exe)?['"]? [a-z]""", re.IGNORECASE)


@dataclass(frozen=True)
class Launch:
    """Whole paths, because a client started from the desktop has none of the shell's variables."""

    baton: str
    hook: str
    home: str
    powershell: bool = WINDOWS

    @classmethod
    def installed(cls) -> Self:
        return cls(_program("baton"), _program("baton-hook"), home())

    @property
    def environment(self) -> dict[str, str]:
        return {"BATON_HOME": self.home}

    def hook_command(self, client: str) -> str:
        """A command that never fails: clients take a failed hook for a refusal of the edit."""
        if self.powershell:
            folder, hook = (text.replace("'", "''") for text in (self.home, self.hook))
            return f"Set-Item Env:BATON_HOME '{folder}'; & '{hook}' {client}; exit 0"
        return f"BATON_HOME={shlex.quote(self.home)} {shlex.quote(self.hook)} {client} || true"

    def in_shell(self, command: str) -> list[str]:
        shell = ["powershell", "-NoProfile", "-Command"] if self.powershell else ["/bin/sh", "-c"]
        return [*shell, command]


def is_bridge(server: Any) -> bool:
    """Whether an MCP server's entry runs `baton stdio`, wherever that was installed."""
    match server:
        case {"command": [str(program), "stdio", *_]} | {
            "command": str(program),
            "args": ["stdio", *_],
        }:
            return bool(BRIDGE_PROGRAM.search(program))
    return False


def require_own(server: Any) -> None:
    """Refuse to write over a server that the user set up under Baton's name."""
    if server is not None and not is_bridge(server):
        raise ValueError(f"it has another server called {SERVER_NAME}, to remove or rename")


def is_hook(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(HOOK_COMMAND.search(str(hook.get("command"))))


def _program(name: str) -> str:
    user_scheme = sysconfig.get_preferred_scheme("user")
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", user_scheme)]
    for folder in [*folders, *os.get_exec_path()]:
        path = os.path.join(folder, f"{name}.exe" if WINDOWS else name)
        if os.path.isabs(path) and os.path.isfile(path):
            return path
    raise NotFound(f"Cannot find the {name} program. Install Baton again, or put it on PATH.")
