"""Picks the part of a long text to show with a hit."""

import re
from collections.abc import Collection

from hub.search.terms import terms_of

EXCERPT_LENGTH = 500

# Up to a sentence, a line, or 200 characters that end at a space if there is one.
_PASSAGE = re.compile(r"\S.{0,200}?(?:[.!?]\s|[。\n]|$)|\S.{0,200}\s|\S.{0,200}")


def excerpt(text: str, wanted: Collection[str]) -> str:
    """At most `EXCERPT_LENGTH` characters of `text`, where it has most of the `wanted` terms."""
    if len(text) <= EXCERPT_LENGTH:
        return text
    start = _best_passage(text, wanted) if wanted else 0
    room = EXCERPT_LENGTH - 2
    start = min(start, len(text) - room)
    shown = text[start : start + room].strip()
    return ("…" if start else "") + shown + ("…" if start + room < len(text) else "")


def _best_passage(text: str, wanted: Collection[str]) -> int:
    """Where the passage with most terms starts, or 0 if it is near the start anyway."""
    # Stemming every passage is slow, so only those that hold the start of a term are read.
    beginnings = [term[:3] for term in wanted]
    best, start = 0, 0
    for passage in _PASSAGE.finditer(text):
        lowered = passage[0].casefold()
        if sum(beginning in lowered for beginning in beginnings) > best:
            terms = terms_of(passage[0])
            matches = len({*terms.words, *terms.parts}.intersection(wanted))
            if matches > best:
                best, start = matches, passage.start()
    return start if start > EXCERPT_LENGTH // 2 else 0
