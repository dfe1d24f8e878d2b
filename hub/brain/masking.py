"""Masks a secret whose label is in another field, as in the key `db-password` and its text.

Ordinary redaction reads one field at a time, and so would miss it.
"""

import re
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from hub.base.redaction.masking import MASK, redact

M = TypeVar("M", bound=Struct)

# The first word, unless it opens a link or is a heading such as `**What**:`.
_OPENING = re.compile(r"\s*+(?!!?\[|\*\*)(?P<word>\S++)(?<!:)(?P<more>[ \t]++\S)?")


def masked(memory: M, key: str) -> M:
    """Mask a value that the memory's key, title or fact labels as a secret."""
    fields = asdict(memory)
    fact = f"{fields['subject']} {fields['predicate']}".strip()
    texts = {name: fields[name] for name in ("title", "text", "object")}
    for label in filter(None, (key, fields["title"], fact)):
        for value in (fields["text"], fields["object"]):
            if secret := _secret_after(label, value):
                # A fact's text usually repeats its object.
                texts = {name: text.replace(secret, MASK) for name, text in texts.items()}
    return replace(memory, **texts)


def _secret_after(label: str, value: str) -> str:
    """The part of `value`'s first word that redacting the line `label: value` would mask."""
    opening = _OPENING.match(value)
    # Prose may start with an odd name such as `GraphQL-core`, so there the word needs a digit.
    if not opening or (opening["more"] and not re.search(r"\d", opening["word"])):
        return ""
    word, prefix = opening["word"], f"{label}: "
    line = redact(prefix + word)
    before, mask, after = line.removeprefix(prefix).partition(MASK)
    is_secret = mask and line.startswith(prefix) and MASK not in word
    return word.removeprefix(before).removesuffix(after) if is_secret else ""
