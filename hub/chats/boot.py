"""Booting and leaving."""

from typing import Annotated

from hub.base.quoting import names
from hub.chats.briefing import memories
from hub.chats.briefing.compose import compose
from hub.chats.briefing.layout import Level
from hub.engine.context import RequestContext
from hub.engine.operation import runs, writes
from hub.engine.project_names import current_name
from hub.engine.request import InSession, doc
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.work.sessions import lifecycle, presence
from hub.work.sessions.lifecycle import Arrival


class Boot(Arrival, kw_only=True):
    """Start a session and get a briefing. Call it first in every chat, for the last handoffs,
    open todos, decisions, and who holds which files.
    """

    level: Annotated[Level, doc("L1 short, L2 default, L3 full", hint=True)] = "L2"
    session: Annotated[
        str, doc("Resume it, and hear only what is new", hint=True, verbatim=True, max_length=200)
    ] = ""


class Booted(Result):
    session: str
    handle: str
    project: str
    briefing: str

    def for_model(self) -> str:
        return self.briefing


@runs(Boot, tool=True)
async def boot(context: RequestContext, request: Boot) -> Booted:
    picked = await memories.pick(context, request.task)

    def brief(tx: WriteTransaction) -> Booted:
        lifecycle.arrive(tx, request)
        me = tx.me
        since = me.briefed if request.session else 0
        briefing = compose(tx, request.level, since, picked).text
        me.briefed = tx.ledger.tree.size
        return Booted(me.id, me.handle, current_name(tx.db, tx.log), briefing)

    return await context.write(brief)


class Attach(Arrival, kw_only=True):
    """Get a session without a briefing. With `chat`, the same name always gets the same one."""

    create: Annotated[bool, doc("If false, only look the session up")] = True


class Attached(Result):
    session: str | None
    handle: str | None


@runs(Attach, role="read", idempotent=True)
async def attach(context: RequestContext, request: Attach) -> Attached:
    def arrive(tx: WriteTransaction) -> Attached:
        lifecycle.arrive(tx, request)
        tx.me.has_news = False  # Notices wait for a result that someone reads.
        return Attached(tx.me.id, tx.me.handle)

    if request.create:
        return await context.write(arrive)
    known = await context.read(lambda tx: presence.by_chat(tx, request.chat), quick=True)
    return Attached(known.id, known.handle) if known else Attached(None, None)


class Leave(InSession):
    """End a session: free its leases and reopen its todos. Using it again resumes it."""


class Left(Result):
    released: list[str]

    def for_model(self) -> str:
        return "Session ended." + (f" Released {names(self.released)}." if self.released else "")


@writes(Leave, idempotent=True)
def leave(tx: WriteTransaction, request: Leave) -> Left:
    return Left(lifecycle.end(tx, tx.me))
