"""How the names of projects, agents and recipients are compared."""

import re
import unicodedata
from functools import lru_cache

from hub.errors import Invalid

EVERYONE = "*"
PERSONAL = "~"
"""Starts the name of a user's own log, and so no project's."""


def fold(text: str) -> str:
    """`text` without letter case or a choice of Unicode form."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def project_name(text: str) -> str:
    name = fold(text.strip())
    if not (0 < len(name) <= 200 and name.isprintable()) or name.startswith((PERSONAL, "!")):
        raise Invalid(
            f"{text[:60]!r} cannot name a project: use one line of 1 to 200 characters that does "
            f"not start with {PERSONAL} or !."
        )
    return name


@lru_cache(maxsize=4096)
def slug(agent: str) -> str:
    """An agent's name as it appears in handles: `Claude Code` is `claude-code`."""
    kept = (c if unicodedata.category(c)[0] in "LMNS" or c in "._" else "-" for c in fold(agent))
    return re.sub("-+", "-", "".join(kept)).strip("-")


def make_handle(user: str, agent: str, number: int) -> str:
    return f"{user}/{slug(agent)}-{number}"


def agent_of(handle: str) -> str:
    """The slug in a handle."""
    return handle.partition("/")[2].rpartition("-")[0]


def without_number(recipient: str) -> str:
    """`ana/claude` for the handle `ana/claude-2`; an agent's name as it is."""
    return recipient.rpartition("-")[0] if is_handle(recipient) else recipient


def is_handle(text: str) -> bool:
    return re.fullmatch(r"[^/\s]+/[^/\s]+-\d+", text) is not None
