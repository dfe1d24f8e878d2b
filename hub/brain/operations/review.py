"""Overviews for people: hidden and disputed memories, counts, and the index's progress."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from hub.base.batching import first_page
from hub.base.quoting import name
from hub.brain import table
from hub.brain.memory import SQL, Memory
from hub.brain.operations.recall import shown
from hub.brain.results import Recalled
from hub.brain.search_status import describe, search_of
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.project_names import current_name
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction

_SECONDS_BETWEEN_LOOKS = 0.1


class ListMemories(InProject):
    """List the memories that were forgotten, or that are in conflict."""

    state: Annotated[Literal["forgotten", "disputed"], doc("Which to list")]
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 50


@reads(ListMemories, positional=("state",))
def memories(tx: ReadTransaction, request: ListMemories) -> Recalled:
    standing = "rival" if request.state == "disputed" else "forgotten"
    found = []
    for db in (tx.db, table.personal(tx)):
        rows = db.all(Memory, SQL.changed_last, standing=standing, limit=request.limit)
        current = (table.by_id(db, each) for each in dict.fromkeys(row.id for row in rows))
        found += [(db, memory) for memory in current if memory]
    page = first_page(found[: request.limit], lambda each: each[1].size())
    return Recalled(results=[shown(db, memory) for db, memory in page], mode="timeline")


class ReadStats(InProject):
    """Count what the project remembers."""


class Stats(Result, kw_only=True):
    project: str
    memories: int
    """Those that `recall` finds."""
    kinds: dict[str, int]
    agents: dict[str, int]
    """The twenty that wrote most."""
    forgotten: int
    expired: int
    erased: int
    conflicts: int
    handoffs: int
    todos: int
    personal: int
    """The caller's own memories, in every project."""
    search: str

    def for_terminal(self) -> Sequence[str | Grid]:
        labels = ("memories", "personal", "handoffs", "todos")
        rare = ("conflicts", "forgotten", "expired", "erased")
        counts = [f"{label} {getattr(self, label):,}" for label in labels]
        counts += [f"{label} {count:,}" for label in rare if (count := getattr(self, label))]
        return [
            f"Project {name(self.project)}: {', '.join(counts)}.",
            self.search,
            Grid(("Kind", "Memories"), list(self.kinds.items()), "By kind"),
            Grid(("Agent", "Memories"), list(self.agents.items()), "By agent"),
        ]


@runs(ReadStats, read_only=True)
async def stats(context: RequestContext, request: ReadStats) -> Stats:
    search = describe(search_of(context.hub).status)
    return await context.read(lambda tx: _stats(tx, search))


def _stats(tx: ReadTransaction, search: str) -> Stats:
    kinds, agents, states = Counter[str](), Counter[str](), Counter[str]()
    for kind, agent, state, count in tx.db.rows(SQL.counts):
        states[state] += count
        if state == "live":
            kinds[kind] += count
            agents[agent] += count
    [(conflicts, handoffs, todos)] = tx.db.rows(SQL.totals)
    own = table.personal(tx).rows(SQL.counts)
    return Stats(
        project=current_name(tx.db, tx.log),
        memories=states["live"],
        kinds=dict(kinds.most_common()),
        agents=dict(agents.most_common(20)),
        forgotten=states["forgotten"],
        expired=states["expired"],
        erased=states["erased"],
        conflicts=conflicts,
        handoffs=handoffs,
        todos=todos,
        personal=sum(count for _, _, state, count in own if state == "live"),
        search=search,
    )


class ReadSearchIndex(InProject):
    """Bring the word index up to date, and see how far the embeddings are."""

    wait: Annotated[float, doc("Seconds to wait for the embeddings", ge=0, le=50)] = 0


class SearchIndex(Result, kw_only=True):
    state: str
    """Of the embedding model: ready, loading, offline or off."""
    model: str
    documents: int
    pending: int
    """Documents that have no embedding yet."""
    done: bool
    """Whether waiting is over: all are embedded, or the model is off or offline."""
    search: str

    def for_model(self) -> str:
        return f"Indexed: {self.documents:,}. Not yet embedded: {self.pending:,}. {self.search}"


@runs(ReadSearchIndex, read_only=True)
async def search_index(context: RequestContext, request: ReadSearchIndex) -> SearchIndex:
    import asyncio  # Commands import this module, and must not load asyncio.

    await context.read(lambda tx: None, quick=True)  # Checks the caller's access.
    search, logs = search_of(context.hub), [context.log, context.principal.personal_log]
    clock = asyncio.get_running_loop().time
    deadline = clock() + request.wait
    while True:
        status = await search.catch_up(*logs)
        is_embedded = status.state == "ready" and not status.pending
        done = is_embedded or status.state in ("off", "offline")
        if done or clock() >= deadline or context.hub.stopping:
            return SearchIndex(
                state=status.state,
                model=status.model,
                documents=status.documents,
                pending=status.pending,
                done=done,
                search=describe(status),
            )
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
