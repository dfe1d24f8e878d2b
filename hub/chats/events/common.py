"""What every hook event shares: its session, and news that is said once."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Annotated, TypeVar

from msgspec import field

from hub.chats.briefing.compose import compose
from hub.engine.context import RequestContext
from hub.engine.request import MAX_ITEMS, doc
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.storage.sql import Queries
from hub.work.messages import notices
from hub.work.sessions import lifecycle
from hub.work.sessions.lifecycle import Arrival

T = TypeVar("T")
SQL = Queries(__file__)

BRIEFING_ROOM = 6000

Files = Annotated[list[str], doc("Real files, relative to the checkout", max_length=MAX_ITEMS)]


class ChatEvent(Arrival, kw_only=True):
    reaches_model: Annotated[
        bool, doc("Whether the client shows the answer to its model; if not, notices wait")
    ] = field(default=True, name="hears")
    subagent: Annotated[
        str, doc("Which subagent acts; the chat's notices wait for its parent", max_length=200)
    ] = ""
    compacted: Annotated[bool, doc("Whether the chat has lost its briefing to compaction")] = False


class HookAnswer(Result):
    context: str = ""
    """For the model; empty when there is nothing to say."""


async def in_chat(
    context: RequestContext, event: ChatEvent, work: Callable[[WriteTransaction], T]
) -> T:
    """Commit `work` as the chat's session, which the first event makes."""

    def run(tx: WriteTransaction) -> T:
        lifecycle.arrive(tx, event)
        return work(tx)

    # `write` would deliver notices that the client may be unable to show. It would also count as
    # the session's last write, so a model that repeated its handoff would store a second one.
    return await context.write_step(run)


def news(tx: WriteTransaction, event: ChatEvent, *, start: bool = False) -> str:
    """The briefing, if one is due, or else the notices that wait."""
    if not event.reaches_model or event.subagent:
        return ""
    me, size = tx.me, tx.ledger.tree.size
    if not me.briefed or (start and me.briefed < size and not event.compacted):
        briefing = compose(tx, "L2", me.briefed, room=BRIEFING_ROOM)
    elif event.compacted:
        briefing = compose(tx, "L1")
    else:
        return bulleted("Baton news:", (notice.line() for notice in notices.collect(tx)))
    me.briefed = size
    for memory in briefing.memory_ids:
        first_time(tx, "memory", memory)
    return briefing.text


def first_time(tx: WriteTransaction, *about: str) -> bool:
    """Whether the chat has not been told this yet. It is marked as told."""
    said = {"handle": tx.me.handle, "digest": sha256(repr(about).encode()).hexdigest()[:24]}
    if tx.db.value(SQL.was_said, **said):
        return False
    tx.db.run(SQL.say, **said)
    return True


def bulleted(title: str, lines: Iterable[str]) -> str:
    bullets = "".join(f"\n- {line}" for line in lines)
    return title + bullets if bullets else ""


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
