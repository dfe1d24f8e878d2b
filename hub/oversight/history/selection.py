"""Which entries a reader wants."""

import re
from typing import Annotated

from msgspec import Struct

from hub.base.names import fold, is_handle, slug
from hub.base.paths.spelling import index_key, normalise
from hub.base.times import parse_bound, rfc3339
from hub.engine.request import doc
from hub.errors import Invalid
from hub.ledger.change import KINDS
from hub.oversight.scope import InLog

END = 2**53
"""Beyond every index and every time."""

_OPERATIONS = {
    "boot": "session.started session.resumed",
    "claim": "lease.granted lease.renewed",
    "release": "lease.released",
    "remember": "memory.saved",
    "decision": "memory.saved",
    "forget": "memory.forgotten",
    "resolve": "conflict.decided conflict.escalated conflict.kept conflict.taken_over "
    "conflict.withdrawn conflict.yielded",
    "erase": "erasure",
}


class Filters(InLog, kw_only=True):
    since: Annotated[str, doc("UTC date, time or age (7d)", hint=True, max_length=100)] = ""
    until: Annotated[str, doc("Up to this UTC date, time or age", max_length=100)] = ""
    agent: Annotated[str, doc("An agent's name, or a session's handle", max_length=300)] = ""
    kind: Annotated[str, doc("e.g. handoff, lease, todo.done", hint=True, max_length=1000)] = ""
    path: Annotated[str, doc("A file, folder or pattern", paths=True)] = ""
    fold: Annotated[
        bool, doc("Leave out routine lease entries, unless `kind` names them", hidden=True)
    ] = False


class Selection(Struct, frozen=True, kw_only=True):
    """Filters as they are compared. Both time bounds are inclusive."""

    since: int = 0
    until: int = END
    agent: str = ""
    handle: str = ""
    kinds: tuple[str, ...] = ()
    """Empty means every kind."""
    key: str = ""

    def bounds(self) -> tuple[str | None, str | None]:
        return (
            rfc3339(self.since) if self.since else None,
            rfc3339(self.until) if self.until < END else None,
        )


def select(filters: Filters, now: int, checkout: str = "") -> Selection:
    since = parse_bound("since", filters.since, now) if _given(filters.since) else 0
    until = parse_bound("until", filters.until, now) if _given(filters.until) else END
    if since > until:
        raise Invalid(f"`since` ({rfc3339(since)}) is after `until` ({rfc3339(until)}). Swap them.")
    who = fold(filters.agent.strip())
    if who and not slug(who):
        raise Invalid(f"`agent` is {who[:60]!r}, which is neither an agent's name nor a handle.")
    kinds = kinds_named(filters.kind) if _given(filters.kind) else ()
    return Selection(
        since=since,
        until=until,
        agent="" if is_handle(who) else slug(who),
        handle=who if is_handle(who) else "",
        kinds=kinds or (notable_kinds() if filters.fold else ()),
        key=index_key(normalise(filters.path, checkout)) if filters.path else "",
    )


def _given(text: str) -> bool:
    """Models sometimes send the word "null" or "none" for an argument that they omit."""
    return text.strip().lower() not in ("", "null", "none")


def all_kinds() -> tuple[str, ...]:
    return tuple(sorted(KINDS))


def notable_kinds() -> tuple[str, ...]:
    return tuple(kind for kind in all_kinds() if not KINDS[kind].routine)


def kinds_named(text: str) -> tuple[str, ...]:
    """The kinds in a list of kinds, families and operations, such as `handoff, todo, claim`."""
    kinds: list[str] = []
    for word in re.findall(r"[^\s,]+", text.lower()):
        name = word.removesuffix(".*")
        named = [kind for kind in all_kinds() if f"{kind}.".startswith(f"{name}.")]
        named += _OPERATIONS.get(name, "").split()
        if not named:
            raise Invalid(
                f"`kind` is {word[:60]!r}, which is no kind of entry. Use one of these, or a "
                f"family such as lease, or an operation such as claim: {', '.join(all_kinds())}.",
                "unknown_kind",
            )
        kinds += named
    return tuple(dict.fromkeys(kinds))
