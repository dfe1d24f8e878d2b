"""Masks credentials, and leaves prose, names, hashes and code alone."""

from hub.base.redaction.labels import labelled_secrets
from hub.base.redaction.shapes import shaped_secrets

MASK = "[redacted]"

_SHORTEST = 10
_MOST_ROUNDS = 4


def redact(text: str) -> str:
    """`text` with each credential masked. Redacting the result changes nothing."""
    if len(text) < _SHORTEST:
        return text
    # A mask can change how its neighbours read, so the result is read again.
    for _ in range(_MOST_ROUNDS):
        masked = _mask_once(text)
        if masked == text:
            return text
        text = masked
    return MASK  # Only a crafted text needs more rounds. Masking all of it bounds the time.


def _mask_once(text: str) -> str:
    # U+0130 is the one letter that grows in lower case, which would shift every position.
    lowered = text.replace("\u0130", "i").lower()
    kept, position = [], 0
    for start, end in sorted([*shaped_secrets(text, lowered), *labelled_secrets(text, lowered)]):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return MASK.join([*kept, text[position:]])
