"""Quotes agents' text, so that it cannot pass for the hub's own words or control a terminal."""

import json
import re
from collections.abc import Sequence

# Control characters but tab and newline, other line breaks, and marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BARE = re.compile(r"[^\s\"]+")

EXCERPT = 500
"""Tables keep this much of a task, reason or note; the ledger keeps all. Replay depends on it."""


def printable(text: str) -> str:
    """`text` with its control characters written as escapes."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def quote(text: str, limit: int | None = None) -> str:
    """`text` on one line between quotes that it cannot close, cut to about `limit` characters."""
    shown = text.strip() if limit is None else clip(text.strip(), limit)
    quoted = printable(json.dumps(shown, ensure_ascii=False))
    if limit is not None and len(quoted) > 1.5 * limit + 8:
        return quote(text, limit // 2)  # Escapes take room too.
    return quoted


def name(text: str, limit: int = 200) -> str:
    """A path, branch or key. It is quoted if it is empty, or has a space or a quote."""
    return printable(clip(text, limit)) if _BARE.fullmatch(text) else quote(text, limit)


def names(texts: Sequence[str], most: int = 5) -> str:
    """The first few of `texts`, and how many follow."""
    shown = ", ".join(name(text) for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most} more"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
