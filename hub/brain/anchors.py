"""Lets a database index find the memories about a claimed path or pattern.

A pattern's anchor is its fixed folder: that of `src/pay/*.py` is `src/pay/`. Anchors are stored,
so a change to `anchor` needs a migration.
"""

import re
from typing import Any

from hub.base.paths.spelling import AFTER_EVERY_CHARACTER

_LONGEST_ANCHOR = 200


def anchor(key: str) -> str:
    """The whole segments before the first wildcard, each followed by a slash."""
    fixed = re.split(r"[*?{]", f"{key}/", maxsplit=1)[0][:_LONGEST_ANCHOR]
    return fixed[: fixed.rfind("/") + 1]


def search_terms(key: str) -> dict[str, Any]:
    """Query parameters for the anchors above and below `key`'s. No others can overlap it."""
    own = anchor(key)
    above = ["", *(own[: end + 1] for end, character in enumerate(own) if character == "/")]
    return {"above": above, "low": own + "\x01", "high": own + AFTER_EVERY_CHARACTER}
