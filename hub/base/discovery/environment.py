"""How a command that runs in an agent's shell knows the agent's chat, or else its person."""

import getpass
from collections.abc import Mapping

from hub.base.paths.spelling import first_host_name

CHAT_VARIABLES = {
    "BATON_CHAT": "",
    "CLAUDE_CODE_SESSION_ID": "claude-code:",
    "CODEX_SESSION_ID": "codex:",
    "CODEX_THREAD_ID": "codex:",
}


def named_chats(environ: Mapping[str, str]) -> list[str]:
    """There may be several: an agent that another one started inherits its variables."""
    return [prefix + environ[name] for name, prefix in CHAT_VARIABLES.items() if environ.get(name)]


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user often has a number and no name.
        return "user"


def persons_chat(person: str, machine: str, checkout: str) -> str:
    """The name of the session that the hub keeps for a person's own commands."""
    return f"cli {person} {first_host_name(machine)} {checkout}"
