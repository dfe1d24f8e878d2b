"""Where a path or pattern is filed, so that an index finds the memories about a claimed file.

Anchors are stored, so a change to `anchor` needs a migration.
"""

import re
from typing import Any

from hub.base.paths.spelling import AFTER_EVERY_CHARACTER

_DEEPEST = 200


def anchor(key: str) -> str:
    """The whole segments before the first wildcard, each followed by a slash."""
    fixed = re.split(r"[*?{]", f"{key}/", maxsplit=1)[0][:_DEEPEST]
    return fixed[: fixed.rfind("/") + 1]


def search_terms(key: str) -> dict[str, Any]:
    """Two keys can overlap only if one's anchor starts the other's."""
    own = anchor(key)
    above = ["", *(own[: end + 1] for end, character in enumerate(own) if character == "/")]
    return {"above": above, "low": own + "\x01", "high": own + AFTER_EVERY_CHARACTER}
