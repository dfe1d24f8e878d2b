"""Engram's observations and prompts become memories, and its sessions' summaries handoffs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from adapters.importers.dates import parse_time
from adapters.importers.engram.formats import Dump
from adapters.importers.engram.rows import Found, LatestRows, Observation, Prompt, Session
from adapters.importers.import_batch import ImportBatch, repeatable_id
from hub.base.times import rfc3339
from hub.brain.memory import Kind

ORIGIN = "engram"

_SYNONYMS = {"bug": "bugfix", "learning": "discovery"}
_PINNED, _PROMPT = 9, 1
"""Importance: a pinned observation leads a briefing, and what someone once typed stays out."""


def read(dumps: Sequence[Dump], batch: ImportBatch) -> None:
    sessions, observations, prompts = (
        LatestRows(Session),
        LatestRows(Observation),
        LatestRows(Prompt),
    )
    for dump in dumps:
        contents = dump.contents
        sessions.add(contents.sessions, dump)
        observations.add(contents.observations, dump)
        prompts.add(contents.prompts, dump)
        known = ("session", "observation", "prompt")
        links = len(contents.relations) + sum(m.entity not in known for m in contents.mutations)
        batch.skip("Baton has no relations between memories", dump.path, links)

    projects = {found.item.id: found.item.project for found in sessions.oldest_first()}
    memories: list[Found[Any]] = [*observations.oldest_first(), *prompts.oldest_first()]
    for found in memories:
        found.item.project = found.item.project or projects.get(found.item.session_id, "")
    _settle_keys([found.item for found in observations.oldest_first()])
    for observation in observations.oldest_first():
        _add_observation(observation, batch)
    for prompt in prompts.oldest_first():
        fields = {"text": prompt.item.content, "topics": ["prompt"], "importance": _PROMPT}
        _add_memory(prompt, prompt.item.project, batch, "", fields)
    for session in sessions.oldest_first():
        _add_session(session, batch)


def _is_personal(observation: Observation) -> bool:
    """A scope that this release does not know is not shown to the team."""
    return observation.scope.strip().lower() not in ("", "project")


def _settle_keys(observations: list[Observation]) -> None:
    """Keep one observation from replacing, or deleting, another that Engram holds beside it."""

    def place(one: Observation) -> tuple[str | None, str]:
        return None if _is_personal(one) else one.project.lower(), one.topic_key

    keyed = [one for one in observations if one.topic_key]
    # Engram keeps personal keys apart by project, and Baton does not.
    personal = {(one.topic_key, one.project) for one in keyed if _is_personal(one)}
    uses = Counter(key for key, _ in personal)
    for one in keyed:
        if _is_personal(one) and uses[one.topic_key] > 1:
            one.topic_key = f"{one.project}/{one.topic_key}"
    live = {place(one) for one in keyed if not one.deleted_at}
    for one in keyed:
        if one.deleted_at and place(one) in live:
            one.topic_key = ""


def _add_observation(found: Found[Observation], batch: ImportBatch) -> None:
    item = found.item
    label = item.type.strip().lower()
    kind = label if label in get_args(Kind) else _SYNONYMS.get(label, "note")
    fields = {
        "text": item.content if item.content.strip() else item.title,
        "title": item.title,
        "kind": kind,
        "topics": [topic for topic in (label, item.tool_name) if topic not in ("", kind)],
        "importance": _PINNED if item.pinned else None,
    }
    _add_memory(found, None if _is_personal(item) else item.project, batch, item.topic_key, fields)


def _add_memory(
    found: Found[Any], project: str | None, batch: ImportBatch, key: str, fields: dict[str, Any]
) -> None:
    item, where = found.item, found.where
    name = ("observation" if isinstance(item, Observation) else "prompt"), *found.identity
    common = _authorship(found, item.session_id)
    common |= {"key": key} if key else {"memory": repeatable_id("m", ORIGIN, name)}
    if item.deleted_at:
        # Import only a forgetting, which keeps the text out if an older copy is imported later.
        common["at"] = rfc3339(max(found.at, parse_time(item.deleted_at, where)) + 1)
        batch.add(project, where, type="forgetting", id=repeatable_id("f", ORIGIN, name), **common)
        batch.skip("deleted in Engram", where)
    elif not fields["text"].strip():
        batch.skip("it has no text", where)
    else:
        revision = repeatable_id("r", ORIGIN, name, found.at, fields["text"])
        batch.add(project, where, type="memory", id=revision, **common, **fields)


def _add_session(found: Found[Session], batch: ImportBatch) -> None:
    session = found.item
    if session.deleted_at:
        batch.skip("deleted in Engram", found.where)
    elif not session.summary.strip():
        batch.skip("a session without a summary has nothing to hand off", found.where)
    else:
        batch.add(
            session.project,
            found.where,
            type="handoff",
            id=repeatable_id("h", ORIGIN, session.id, session.summary),
            summary=session.summary,
            **_authorship(found, session.id),
        )


def _authorship(found: Found[Any], session_id: str) -> dict[str, str]:
    author = found.author.strip() or ORIGIN
    return {"at": rfc3339(found.at), "agent": author, "handle": session_id, "origin": ORIGIN}
