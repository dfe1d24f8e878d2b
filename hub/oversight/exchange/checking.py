"""Checks an untrusted record by the rules of the operation that would have written it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from hub.base.names import fold, is_handle, slug
from hub.base.paths.spelling import normalise_all
from hub.base.quoting import quote
from hub.base.redaction.masking import redact
from hub.base.times import parse_instant, rfc3339
from hub.brain import masking
from hub.brain.drafts import importance_of, split_topics
from hub.brain.table import key_name
from hub.engine.arguments import parse
from hub.errors import Invalid
from hub.oversight.exchange.records import TYPES, Erasure, Handoff, Memory, Record, Revision, Todo

_LONGEST_AGENT = 64
_LONGEST_LABEL = 140


def checked(fields: Mapping[str, Any]) -> Record:
    """The record, normalised and redacted. Checking it again changes nothing."""
    tag = fields.get("type")
    if not isinstance(tag, str) or tag not in TYPES:
        raise Invalid(
            f"`type` is {quote(str(tag), 40)}, and not one of {', '.join(TYPES)}. If a later "
            "Baton wrote it, upgrade.",
            "unknown_type",
        )
    record = parse(TYPES[tag], fields)
    record.at = _time("at", record.at)
    record.agent = record.agent.strip()
    if not (slug(record.agent) and record.agent.isprintable()):
        raise Invalid(f"`agent` is {quote(record.agent, 60)}, which is not a one-line name.")
    record.agent = record.agent[:_LONGEST_AGENT].rstrip()
    record.handle = label(record.handle) or label(record.agent) or "unknown"
    record.origin = label(record.origin) or "elsewhere"
    if isinstance(record, Memory | Handoff):
        record.files = normalise_all(record.files)
        _require_words("summary" if isinstance(record, Handoff) else "text", record)
    if isinstance(record, Todo):
        _require_words("text", record)
    if isinstance(record, Todo | Handoff):
        to = fold(record.to.strip())
        record.to = label(to) if is_handle(to) else slug(to)
    if isinstance(record, Erasure) and record.generation and not record.memory:
        raise Invalid("`generation` needs `memory`, the memory that it is of.")
    if isinstance(record, Revision):
        _check_revision(record)
    return masking.masked(record, record.key) if isinstance(record, Memory) else record


def redacted(record: Record) -> Record:
    """Redact a stored record again: today's rules catch credentials that earlier ones missed."""
    texts: dict[str, Any] = {name: redact(getattr(record, name)) for name in record.prose}
    if not isinstance(record, Memory):
        return replace(record, **texts)
    topics = [redact(topic) for topic in record.topics]
    return masking.masked(replace(record, topics=topics, **texts), record.key)


@lru_cache(maxsize=4096)
def label(text: str) -> str:
    """A handle or origin as one word, which cannot pass for a line of the hub's own."""
    parts = (slug(part) for part in re.split("([/@:+])", text)[::2])
    marks = [*re.findall("[/@:+]", text), ""]
    joined = "".join(part + mark for part, mark in zip(parts, marks, strict=True))
    return joined[:_LONGEST_LABEL].strip("-/@:")


def _check_revision(record: Revision) -> None:
    if record.id in (record.parents or ()):
        raise Invalid("`parents` names the revision itself.")
    record.key = key_name(record.key)
    if isinstance(record, Memory):
        record.topics = split_topics(record.topics)
        record.importance = importance_of(record.importance)
        record.expires_at = record.expires_at and _time("expires_at", record.expires_at)


def _require_words(field: str, record: Record) -> None:
    if not getattr(record, field).strip():
        raise Invalid(f"`{field}` is empty.")


def _time(field: str, text: str) -> str:
    try:
        return rfc3339(parse_instant(text))
    except ValueError:
        raise Invalid(
            f"`{field}` is {quote(text, 60)}, which is not a time such as 2027-01-31T09:00:00Z."
        ) from None
