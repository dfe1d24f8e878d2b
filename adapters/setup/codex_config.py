"""Baton's share of Codex's `config.toml`.

The server's table is added and cut as lines. A TOML library counts the comments that follow a
table as part of it, and would remove the user's along with Baton's entry.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from adapters.setup.launch import SERVER_NAME, is_bridge, require_own

SECTION = "mcp_servers"
OWN_HEADER = re.compile(rf"""\s*\[\s*{SECTION}\s*\.\s*["']?{SERVER_NAME}["']?\s*[.\]]""")

# By default Codex waits one second for its servers, then runs the whole turn without their tools.
GRACE = "mcp_optional_startup_grace_ms"
GRACE_LINE = f"{GRACE} = 10000  # Added by baton setup: time for the hub to start.\n"


@dataclass(frozen=True)
class CodexConfig:
    path: Path
    entry: dict[str, Any]

    def add(self, text: str) -> str:
        current = _servers(text).get(SERVER_NAME, {})
        require_own(current or None)
        wanted = current | self.entry
        wanted["env"] = dict(current.get("env", {})) | self.entry["env"]
        passed = current.get("env_vars", [])
        wanted["env_vars"] = [*passed, *(n for n in self.entry["env_vars"] if n not in passed)]
        if wanted != current:
            text = _with_server(text, wanted)
        return text if GRACE in tomllib.loads(text) else _with_grace(text)

    def remove(self, text: str) -> str:
        if is_bridge(_servers(text).get(SERVER_NAME)):
            text = _with_server(text, None)
        return text.replace(GRACE_LINE, "")


def _servers(text: str) -> dict[str, Any]:
    servers = tomllib.loads(text).get(SECTION, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{SECTION} is not a table")
    return servers


def _with_grace(text: str) -> str:
    # A setting outside any table must precede them all. Editors want a schema's line first.
    schema = text[: text.find("\n") + 1] if text.startswith("#:schema") else ""
    return schema + GRACE_LINE + text.removeprefix(schema)


def _with_server(text: str, entry: dict[str, Any] | None) -> str:
    """Replace Baton's server, and prove that the file says nothing else differently."""
    document = tomlkit.parse(text)
    if isinstance(servers := document.get(SECTION), InlineTable):
        servers.pop(SERVER_NAME, None)
        servers.update({SERVER_NAME: entry} if entry else {})
        edited = document.as_string()
    else:
        missing_end = "\n" if text and not text.endswith("\n") else ""
        edited = _without_table(text + missing_end)
        if entry:
            table = tomlkit.dumps({SECTION: {SERVER_NAME: entry}})
            edited = f"{edited}\n{table}" if edited else table
        edited = edited.removesuffix(missing_end)
    if _apart(edited) != (entry, _apart(text)[1]):
        raise ValueError(f"the {SERVER_NAME} server is not a plain [{SECTION}.{SERVER_NAME}] table")
    return edited


def _apart(text: str) -> tuple[Any, dict[str, Any]]:
    """Baton's server, and everything else."""
    settings = tomllib.loads(text)
    return settings.setdefault(SECTION, {}).pop(SERVER_NAME, None), settings


def _without_table(text: str) -> str:
    kept: list[str] = []
    inside = False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            inside = bool(OWN_HEADER.match(line))
            if inside and kept[-1:] == ["\n"]:
                kept.pop()
        if not inside or not line.strip() or line.lstrip().startswith("#"):
            kept.append(line)
    return "".join(kept)
