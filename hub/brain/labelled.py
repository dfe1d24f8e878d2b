"""Masks a credential in a memory whose label is in another field, such as its key or title."""

import re
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from hub.text.redaction import MASK, redact

M = TypeVar("M", bound=Struct)

# The first word, unless it opens a link or is a heading such as `**What**:`.
_OPENING = re.compile(r"\s*+(?!!?\[|\*\*)(?P<word>\S++)(?<!:)(?P<more>[ \t]++\S)?")


def masked(memory: M, key: str) -> M:
    """A memory's change or record, without a value that its key, title or fact calls a secret."""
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
    """What the line `label: value` would lose of the first word of `value`."""
    opening = _OPENING.match(value)
    # A title often stands over prose, which may well start with a name such as `GraphQL-core`.
    if not opening or (opening["more"] and not re.search(r"\d", opening["word"])):
        return ""
    word, prefix = opening["word"], f"{label}: "
    line = redact(prefix + word)
    before, mask, after = line.removeprefix(prefix).partition(MASK)
    is_secret = mask and line.startswith(prefix) and MASK not in word
    return word.removeprefix(before).removesuffix(after) if is_secret else ""
