"""Sending and reading messages."""

from typing import Annotated

from hub.base.ids import new_id
from hub.base.names import EVERYONE, without_number
from hub.base.quoting import quote
from hub.engine.operation import writes
from hub.engine.request import InSession, doc
from hub.engine.result import Notice, Result
from hub.engine.transaction import WriteTransaction
from hub.errors import Invalid
from hub.ledger.change import Stamp
from hub.storage.sql import Sql
from hub.work.messages import notices
from hub.work.messages.notices import Announced
from hub.work.sessions import presence


class MessageSent(Announced):
    kind = "message"
    prose = ("text",)

    id: str
    to: str
    text: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        self.announce(db, stamp, self.to, "" if self.to == EVERYONE else without_number(self.to))

    def describe(self) -> str:
        return f"told {'everyone' if self.to == EVERYONE else self.to}: {quote(self.text, 160)}"

    def notice(self, stamp: Stamp) -> Notice:
        to = "everyone" if self.to == EVERYONE else "you"
        return self._notice(stamp, f"Message from {stamp.by.name} to {to}", self.text)


class Message(InSession):
    """Send text to an agent, or to all if there is no `to`. With neither, read your inbox.

    Each recipient gets it once, in its next result or briefing, however long it is away.
    """

    to: Annotated[str, doc("An agent's name, or a session's handle", max_length=200)] = ""
    text: Annotated[str, doc("What to say")] = ""

    def repeatable(self) -> bool:
        return bool(self.text)


class Messages(Result):
    messages: list[Notice]
    """The messages to you that you had not yet been given."""
    id: str | None = None
    """The message that you sent."""
    to: str = ""
    known: bool = True
    """Whether its recipient has ever booted in this project."""

    def for_model(self) -> str:
        lines = [f"- {message.line()}" for message in self.messages]
        if self.id is None:
            return "\n".join(lines) or "No new messages."
        sent = f"Sent to {'everyone' if self.to == EVERYONE else self.to}."
        unknown = " No agent of that name has booted here yet; it is kept until one does."
        return "\n".join([sent if self.known else sent + unknown, *lines])


@writes(Message, tool=True, positional=("text",))
def message(tx: WriteTransaction, request: Message) -> Messages:
    if request.to and not request.text.strip():
        raise Invalid("`text` is required with `to`. To read your inbox, give neither.")
    result = Messages([])
    if request.text.strip():
        result.id, result.to = new_id("n"), presence.recipient(tx, request.to) or EVERYONE
        result.known = presence.is_known(tx, result.to)
        tx.record(MessageSent(result.id, result.to, request.text))
    for notice in notices.collect(tx, 16_000):
        (result.messages if notice.kind == MessageSent.kind else result.notices).append(notice)
    return result
