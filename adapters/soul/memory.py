"""Brain files, entities and core memory name no project, so they are the caller's own memories."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated

from adapters.soul import shapes
from adapters.soul.common import MOST_MEMORIES, Agent, Reply, remember
from hub.base.names import fold
from hub.base.quoting import name, names, quote
from hub.brain import table
from hub.brain.memory import Memory
from hub.brain.operations.editing import hide
from hub.chats.briefing.layout import Section
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.request import MAX_ITEMS, Request, doc
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Invalid, NotFound

_ALL = 2**53
_LISTED = 50

Filename = Annotated[str, doc("Such as notes/release.md", hint=True, min_length=1, max_length=190)]


async def _write(context: RequestContext, work: Callable[[WriteTransaction], object]) -> None:
    await context.hub.write(context.principal.personal_log, work, context.principal)


def _under(tx: ReadTransaction, prefix: str, limit: int = _ALL) -> list[Memory]:
    return table.by_key_prefix(table.personal(tx), prefix, limit)


def _text_of(tx: ReadTransaction, key: str) -> str:
    found = _under(tx, key, 1)
    return found[0].text if found and found[0].key == table.key_name(key) else ""


class BrainRead(Request):
    """Read a file that n2_brain_write saved."""

    filename: Filename


@reads(BrainRead)
def n2_brain_read(tx: ReadTransaction, request: BrainRead) -> Reply:
    if text := _text_of(tx, shapes.brain_key(request.filename)):
        return Reply(text)
    others = names([file.title for file in _under(tx, shapes.brain_key(""), MAX_ITEMS)], _LISTED)
    return Reply(f"No file is named {name(request.filename)}. The files are: {others or 'none'}.")


class BrainWrite(Request):
    """Save a text under a file name, for every project. Earlier versions are kept."""

    filename: Filename
    content: Annotated[str, doc("The whole text")]


@runs(BrainWrite)
async def n2_brain_write(context: RequestContext, request: BrainWrite) -> Reply:
    fields = shapes.brain_file(request.filename, request.content)
    if request.content.strip():
        await _write(context, lambda tx: remember(tx, fields))
        return Reply(f"Saved {name(request.filename)}.")
    with suppress(NotFound):
        await _write(context, lambda tx: hide(tx, fields["key"]))
    return Reply(f"Emptied {name(request.filename)}.")


class EntityUpsert(Request):
    """Keep what you know of people, services, machines and the like. Attributes are merged."""

    entities: Annotated[list[shapes.Entity], doc("The entities", max_length=MOST_MEMORIES)]


@runs(EntityUpsert, idempotent=True)
async def n2_entity_upsert(context: RequestContext, request: EntityUpsert) -> Reply:
    await _write(context, lambda tx: upsert_entities(tx, request.entities))
    return Reply(f"Saved {names([entity.name for entity in request.entities]) or 'nothing'}.")


def upsert_entities(tx: WriteTransaction, entities: Sequence[shapes.Entity]) -> None:
    for entity in entities:
        if not (entity.type.strip() and entity.name.strip()):
            raise Invalid("Each of `entities` needs a `type` and a `name`.")
        own = tx.in_log(tx.principal.personal_log)
        own.session = None  # The merge has read the text that it replaces: there is no conflict.
        earlier = _text_of(own, shapes.entity_key(entity.type, entity.name))
        if (fields := shapes.entity(entity, earlier))["text"] != earlier:
            remember(own, fields)


class EntitySearch(Request):
    """List the entities of a type, or those that mention a word."""

    query: Annotated[str, doc("Part of a name or an attribute")] = ""
    type: Annotated[str, doc("List these, whatever the query", hint=True)] = ""


@reads(EntitySearch)
def n2_entity_search(tx: ReadTransaction, request: EntitySearch) -> Reply:
    if request.type.strip():
        found = _under(tx, shapes.entity_key(request.type))
    else:
        word = fold(request.query.strip())
        found = [one for one in _under(tx, shapes.ENTITIES) if word in fold(one.headline)]
    listed = _listing(
        "Entities", [one.headline for one in found], _LISTED, 2000, "narrow the query"
    )
    return Reply(listed.strip() or "No entity matches.")


class CoreRead(Request):
    """Read what an agent keeps about itself."""

    agent: Agent


@reads(CoreRead)
def n2_core_read(tx: ReadTransaction, request: CoreRead) -> Reply:
    lines = [f"- {quote(one.text)}" for one in _under(tx, shapes.core_key(request.agent))]
    return Reply("\n".join(lines) or f"{name(request.agent)} has no core memory yet.")


class CoreWrite(Request):
    """Set one thing that an agent is told at every n2_boot. Earlier values are kept."""

    agent: Agent
    key: Annotated[str, doc("Its name", min_length=1, max_length=120)]
    value: Annotated[str, doc("Its text")]


@runs(CoreWrite)
async def n2_core_write(context: RequestContext, request: CoreWrite) -> Reply:
    fields = shapes.core_value(request.agent, request.key, request.value)
    await _write(context, lambda tx: remember(tx, fields))
    return Reply(f"Saved {name(request.key)} for {name(request.agent)}.")


def reminders(tx: ReadTransaction, agent: str) -> str:
    """What follows a briefing: the agent's core memory, and the entities that changed last."""
    core = [one.text for one in _under(tx, shapes.core_key(agent), MAX_ITEMS)]
    latest = sorted(_under(tx, shapes.ENTITIES, MAX_ITEMS), key=lambda one: -one.at)
    entities = _listing("Entities", [one.headline for one in latest], 10, 160, "n2_entity_search")
    return _listing("Core memory", core, 20, 300, "n2_core_read") + entities


def _listing(title: str, texts: Sequence[str], most: int, width: int, way_to_more: str) -> str:
    lines = [quote(text, width) for text in texts[:most]]
    section = Section(title, lines, way_to_more, total=len(texts))
    return section.render(len(lines)) if lines else ""
