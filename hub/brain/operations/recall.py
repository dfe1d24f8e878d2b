"""Searching, and reading one thing in full."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec.structs import replace

from hub.base.batching import first_page
from hub.base.times import parse_bound, rfc3339
from hub.brain import documents, table
from hub.brain.drafts import split_topics
from hub.brain.memory import SQL, Kind, Memory
from hub.brain.results import Recalled, Recollection
from hub.brain.search_status import search_of
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.transaction import ReadTransaction
from hub.errors import Invalid, NotFound
from hub.search.protocol import Find
from hub.storage.sql import Sql


class Recall(InProject, kw_only=True):
    """Search the team's memories, handoffs, decisions and todos, in your own words. Use it before
    you ask or investigate. With no query, lists the newest.

    Dates are in UTC unless they have an offset.
    """

    query: Annotated[str, doc("Any text: a question, an error, a name or a path")] = ""
    id: Annotated[str, doc("An id or key: whole text and history", hint=True, max_length=200)] = ""
    key: Annotated[str, doc("The same as `id`", hidden=True, max_length=200)] = ""
    kind: Annotated[Literal[Kind, "handoff", "todo"], doc("Only this kind")] | None = None
    topics: Annotated[list[str], doc("Only with one of these topics", max_length=100)] = []
    agent: Annotated[
        str, doc("Only by this agent or session handle", hint=True, max_length=200)
    ] = ""
    since: Annotated[str, doc("A date, yesterday or 7d", hint=True, max_length=200)] = ""
    until: Annotated[str, doc("Only what was written by then", max_length=200)] = ""
    min_score: Annotated[float, doc("0.75 or more: already known", hint=True, ge=0, le=1)] = 0.0
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 10
    offset: Annotated[int, doc("Skip this many", hidden=True, ge=0, le=1_000_000)] = 0


@runs(Recall, read_only=True, tool=True, positional=("query",))
async def recall(context: RequestContext, request: Recall) -> Recalled:
    from hub.brain.search_service import sizes_of  # It loads asyncio, which commands must not.

    if named := request.id.strip() or request.key.strip():
        return await context.read(lambda tx: in_full(tx, named, request.limit, request.offset))

    def author_and_sizes(tx: ReadTransaction) -> tuple[str, int, dict[str, int]]:
        author = tx.handle if tx.session and request.agent == tx.me.id else request.agent
        return author, *sizes_of(tx.db, [tx.log, tx.principal.personal_log])

    author, now, sizes = await context.read(author_and_sizes, quick=True)
    return await find(context, replace(request, agent=author), now, sizes)


async def find(
    context: RequestContext, request: Recall, now: int, sizes: Mapping[str, int]
) -> Recalled:
    """Search the logs in `sizes`, which the caller must be allowed to read, up to those sizes."""
    since = parse_bound("since", request.since, now) if request.since.strip() else None
    until = parse_bound("until", request.until, now) if request.until.strip() else None
    if since is not None and until is not None and since > until:
        raise Invalid(f"`since` ({rfc3339(since)}) is after `until` ({rfc3339(until)}). Swap them.")
    authors = [request.agent] if request.agent.strip() else []
    filters = [
        documents.labels(kinds=[request.kind] if request.kind else []),
        documents.labels(topics=split_topics(request.topics)),
        documents.labels(agents=authors, sessions=authors),
    ]
    wanted = Find(
        logs=[log for log, size in sizes.items() if size],
        now=now,
        query=request.query.strip(),
        labels=[group for group in filters if group],
        since=since,
        until=until,
        min_score=request.min_score,
        limit=request.limit,
        offset=request.offset,
    )
    found = await search_of(context.hub).find(wanted, sizes)
    return Recalled(
        results=[documents.shown(h.log, h.document, h.score, h.cut) for h in found.hits],
        mode=("hybrid" if found.by_meaning else "words") if wanted.query else "timeline",
        more=found.more,
        since=None if since is None else rfc3339(since),
        until=None if until is None else rfc3339(until),
    )


def in_full(tx: ReadTransaction, name: str, limit: int, offset: int) -> Recalled:
    """A memory by its id, key, or the id of one of its texts; or a handoff or todo by its id."""
    name = name.strip()
    if found := table.named(tx, name) or _memory_of_rev(tx, name):
        db, memory = found
        if memory.forgotten:
            raise NotFound(
                f"Memory {memory.id} was forgotten. A person can bring it back with "
                f"`baton unforget {memory.id}`.",
                "forgotten",
            )
        others = db.all(Memory, SQL.history, id=memory.id, limit=limit + 1, offset=offset)
        page = first_page(others[:limit], Memory.size)
        return Recalled(
            results=[shown(db, memory)],
            mode="id",
            history=[shown(db, other) for other in page],
            more=len(others) > len(page),
        )
    if document := documents.handoff_or_todo(tx.db, name):
        return Recalled(results=[documents.shown(tx.log, document)], mode="id")
    raise NotFound(f"Nothing has the id or key {name!r}. Search for it with `query`.")


def _memory_of_rev(tx: ReadTransaction, rev: str) -> tuple[Sql, Memory] | None:
    for db in (tx.db, table.personal(tx)):
        if (text := table.by_rev(db, rev)) and (memory := table.by_id(db, text.id)):
            return db, memory
    return None


def shown(db: Sql, memory: Memory) -> Recollection:
    return documents.shown(memory.log, documents.of_memory(memory, _state(db, memory)))


def _state(db: Sql, memory: Memory) -> str:
    if memory.erased:
        return "erased"
    if memory.standing != "current":
        return memory.standing
    if 0 < memory.expires_at <= db.bound["now"]:
        return "expired"
    return "disputed" if table.is_disputed(db, memory.id) else "current"
