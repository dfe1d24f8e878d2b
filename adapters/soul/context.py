"""Briefings and searches."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, get_args

from adapters.soul.common import Agent, AsAgent, Reply, arrive
from adapters.soul.memory import reminders
from hub.base.quoting import name, names
from hub.brain import documents
from hub.brain.memory import Kind
from hub.brain.search_service import Search, sizes_of
from hub.chats.briefing import memories as brain
from hub.chats.briefing.compose import compose
from hub.chats.briefing.layout import Level
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.request import MAX_ITEMS, ForProject, Request, doc
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Invalid
from hub.search.protocol import Find
from hub.work.projects import visible

_CHARACTERS_PER_TOKEN = 4
_LEAST_ROOM = 600
_SOURCES = {"brain": get_args(Kind), "ledger": ("handoff", "decision", "todo")}
_NEXT = "\n\nNext: n2_work_claim a file before you edit it, and call n2_work_end before you stop."

Query = Annotated[str, doc("Any words")]
MaxResults = Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)]


class Boot(AsAgent, kw_only=True):
    """Call first in every chat. Returns the last handoffs, open todos, decisions, who holds which
    files, and your core memory.
    """


@runs(Boot)
async def n2_boot(context: RequestContext, request: Boot) -> Reply:
    picked = await brain.pick(context, "")

    def brief(tx: WriteTransaction) -> Reply:
        arrive(tx, request)
        briefing = compose(tx, "L2", picked=picked, advice=False).text
        return Reply(briefing + reminders(tx, request.agent) + _NEXT)

    return await context.write(brief)


class BootAnywhere(Request):
    agent: Agent


@reads(BootAnywhere)
def boot_without_project(tx: ReadTransaction, request: BootAnywhere) -> Reply:
    projects = names(list(visible(tx.db, tx.principal)), 50) or "none yet"
    advice = "\n\nNext: call n2_boot with `project` for its handoffs and todos."
    return Reply(f"Projects: {projects}.{reminders(tx, request.agent)}{advice}")


class KvLoad(ForProject):
    """Read the project's briefing, without starting work."""

    budget: Annotated[int, doc("In tokens", hint=True, ge=1)] | None = None
    level: Annotated[Literal[Level, "auto"], doc("L1 short, L3 full", hint=True)] = "auto"


@reads(KvLoad)
def n2_kv_load(tx: ReadTransaction, request: KvLoad) -> Reply:
    budget = request.budget or 0
    fitting: Level = "L1" if 0 < budget <= 500 else "L3" if budget > 2000 else "L2"
    level = fitting if request.level == "auto" else request.level
    room = max(budget * _CHARACTERS_PER_TOKEN, _LEAST_ROOM) if budget else None
    return Reply(compose(tx, level, room=room, advice=False).text)


class KvSearch(ForProject, rename="camel"):
    """Search one project's handoffs, decisions, todos and memories."""

    query: Query
    max_results: MaxResults = 10


@runs(KvSearch, read_only=True)
async def n2_kv_search(context: RequestContext, request: KvSearch) -> Reply:
    return await _search(context, lambda tx: [tx.log], request.query, (), request.max_results)


class ContextSearch(Request, rename="camel"):
    """Search every project, and your brain files, entities and core memory."""

    query: Query
    sources: Annotated[list[str], doc("brain (memories), ledger (handoffs)", hint=True)] = []
    max_results: MaxResults = 10
    semantic: Annotated[bool, doc("Ignored: meaning counts whenever the hub has a model")] = True


@runs(ContextSearch, read_only=True)
async def n2_context_search(context: RequestContext, request: ContextSearch) -> Reply:
    def logs(tx: ReadTransaction) -> list[str]:
        return [*visible(tx.db, tx.principal), tx.principal.personal_log]

    sources = [source.strip().lower() for source in ",".join(request.sources).split(",")]
    if unknown := set(sources) - {*_SOURCES, "all", ""}:
        raise Invalid(f"`sources` has {names(sorted(unknown))}. Use brain, ledger or both.")
    kinds = [] if "all" in sources else [kind for s in sources for kind in _SOURCES.get(s, ())]
    return await _search(context, logs, request.query, kinds, request.max_results)


async def _search(
    context: RequestContext,
    logs: Callable[[ReadTransaction], list[str]],
    query: str,
    kinds: Sequence[str],
    limit: int,
) -> Reply:
    now, sizes = await context.read(lambda tx: sizes_of(tx.db, logs(tx)), quick=True)
    filters = [documents.labels(kinds=kinds)] if kinds else []
    used = [log for log, size in sizes.items() if size]
    find = Find(logs=used, now=now, query=query, labels=filters, limit=limit)
    found = await context.hub.service(Search).find(find, sizes)
    lines = []
    for hit in found.hits:
        one = documents.shown(hit.log, hit.document, hit.score, hit.cut)
        place = "" if one.scope == "personal" else f" in {name(hit.log)}"
        lines.append(f"- {one.heading()}{place}: {one.quoted()}")
    return Reply("\n".join(["Best first:", *lines]) if lines else "Nothing found.")
