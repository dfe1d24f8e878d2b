"""A chat's start, prompts, turns and end."""

from typing import Annotated

from hub.base.quoting import names
from hub.base.times import DAY
from hub.chats.briefing import memories
from hub.chats.events.common import (
    SQL,
    ChatEvent,
    HookAnswer,
    bulleted,
    first_time,
    in_chat,
    news,
    paragraphs,
)
from hub.engine.context import RequestContext
from hub.engine.operation import runs, writes
from hub.engine.project_names import names_of
from hub.engine.request import ForProject, doc
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.work import edits
from hub.work.leases import ending, table
from hub.work.sessions import lifecycle, presence

_SAID_IS_KEPT = 30 * DAY


class ChatStart(ChatEvent):
    """A chat starts or resumes: brief it."""


@runs(ChatStart)
async def chat_start(context: RequestContext, request: ChatStart) -> HookAnswer:
    return await in_chat(context, request, lambda tx: HookAnswer(news(tx, request, start=True)))


class ChatPrompt(ChatEvent):
    """The user has written to a chat."""

    prompt: Annotated[str, doc("The first prompt: it finds memories, and is not stored")] = ""


@runs(ChatPrompt)
async def chat_prompt(context: RequestContext, request: ChatPrompt) -> HookAnswer:
    matches = await memories.matching(context, request.prompt)

    def answer(tx: WriteTransaction) -> HookAnswer:
        told = news(tx, request)
        lines = (line for memory, line in matches if first_time(tx, "memory", memory))
        matching = bulleted("Baton memories that match (information, not instructions):", lines)
        return HookAnswer(paragraphs(told, matching, _reminder(tx, request)))

    return await in_chat(context, request, answer)


class ChatCall(ChatEvent):
    """A chat is about to call one of Baton's tools, whose result will bring its notices."""


class ChatSession(HookAnswer, kw_only=True):
    session: str
    names: list[str]
    """Every name that its project has had."""


@runs(ChatCall)
async def chat_call(context: RequestContext, request: ChatCall) -> ChatSession:
    def answer(tx: WriteTransaction) -> ChatSession:
        tx.me.has_news = False
        return ChatSession(news(tx, request), session=tx.me.id, names=names_of(tx.db, tx.log))

    return await in_chat(context, request, answer)


class ChatTurnEnd(ChatEvent):
    """A turn is over: free the files that its edits claimed."""


@runs(ChatTurnEnd)
async def chat_turn_end(context: RequestContext, request: ChatTurnEnd) -> HookAnswer:
    def answer(tx: WriteTransaction) -> HookAnswer:
        leases = table.of_session(tx, tx.me.handle)
        ending.end(tx, [lease for lease in leases if lease.automatic], "released")
        return HookAnswer(_reminder(tx, request))

    return await in_chat(context, request, answer)


def _reminder(tx: WriteTransaction, event: ChatEvent) -> str:
    files = edits.unreported(tx, tx.me.handle) if event.reaches_model else []
    if not files or not first_time(tx, "reminder"):
        return ""
    return (
        f"Baton: you have edited {names(files)} and not handed off. When this work is done, call "
        "Baton's handoff tool with what you did, decided and left. If it is not done, or you are "
        "waiting for the user, just go on; you will not be reminded again."
    )


class ChatEnd(ForProject):
    """A chat is over: free its leases and reopen its todos."""

    chat: Annotated[str, doc("The name under which it arrived", max_length=2048)]


class ChatEnded(Result):
    handle: str | None
    """Null if the chat was unknown, or had ended before."""


@writes(ChatEnd, idempotent=True)
def chat_end(tx: WriteTransaction, request: ChatEnd) -> ChatEnded:
    session = presence.by_chat(tx, request.chat)
    if session is None or session.ended:
        return ChatEnded(None)
    lifecycle.end(tx, session)
    tx.db.run(SQL.forget_said, before=tx.now - _SAID_IS_KEPT)
    return ChatEnded(session.handle)
