"""Starts, resumes and ends sessions."""

from typing import Annotated

from hub.base.ids import new_id
from hub.base.names import make_handle, slug
from hub.base.quoting import EXCERPT, clip
from hub.engine.request import ForProject, doc
from hub.engine.session import SILENCE, Session
from hub.engine.transaction import WriteTransaction
from hub.errors import Invalid
from hub.ledger.change import HUB, Actor
from hub.work.conflicts import lifecycle as conflicts
from hub.work.leases import ending, table
from hub.work.sessions import presence
from hub.work.sessions.changes import SQL, SessionEnded, SessionStarted
from hub.work.todos import board


class Arrival(ForProject, kw_only=True):
    """What an agent says of itself."""

    agent: Annotated[str, doc("Your name, such as claude", hint=True, min_length=1, max_length=64)]
    task: Annotated[str, doc("What you are about to do", hint=True)] = ""
    branch: Annotated[str, doc("The git branch", max_length=255)] = ""
    checkout: Annotated[str, doc("Absolute path of the repository", hint=True, max_length=1024)] = (
        ""
    )
    machine: Annotated[str, doc("The checkout's machine", hidden=True, max_length=255)] = ""
    chat: Annotated[
        str,
        doc("Any stable name; the same one gets the same session", hidden=True, max_length=2048),
    ] = ""


def arrive(tx: WriteTransaction, arrival: Arrival) -> bool:
    """Make the arriving agent's session the caller. Says whether it is a new one."""
    if tx.session is None and arrival.chat and (known := presence.by_chat(tx, arrival.chat)):
        presence.enter(tx, known)
    if tx.session is None:
        _start(tx, arrival)
        return True
    me = tx.me
    me.working = me.working or tx.now
    before = me.task, me.branch, me.machine, me.checkout
    me.task = clip(arrival.task, EXCERPT) or me.task
    me.branch = arrival.branch or me.branch
    me.machine = arrival.machine or me.machine
    me.checkout = arrival.checkout or me.checkout
    if (me.task, me.branch, me.machine, me.checkout) != before:
        presence.resume(tx, arrival.task)
    return False


def _start(tx: WriteTransaction, arrival: Arrival) -> None:
    user, agent = tx.principal.user, arrival.agent.strip()
    if not slug(agent) or not agent.isprintable():
        raise Invalid(f"`agent` is {agent!r}. Give a one-line name, such as claude.")
    same_agent = {"username": user, "slug": slug(agent)}
    number = (tx.db.value(SQL.last_number, **same_agent) or 0) + 1
    heard = tx.db.value(SQL.last_heard, **same_agent)
    by = Actor(user, agent, make_handle(user, agent, number))
    started = SessionStarted(
        arrival.task, arrival.branch, arrival.machine, arrival.checkout, number
    )
    tx.ledger.append(started, by)
    session_id = new_id("s", 16)
    tx.db.run(
        SQL.arrive,
        id=session_id,
        handle=by.handle,
        token_id=tx.principal.token_id,
        chat=arrival.chat or None,
        due_at=tx.now + SILENCE,
        heard=-1 if heard is None else heard,
    )
    tx.session = presence.find(tx, session_id)


def end(tx: WriteTransaction, session: Session, *, silent: bool = False) -> list[str]:
    """End a session: free its leases, which are returned, and reopen its todos.

    What it reserved for another agent stays reserved.
    """
    by = HUB if silent else session.actor
    leases = table.of_session(tx, session.handle)
    held = [lease for lease in leases if not lease.reserved_for]
    ending.end(tx, held, "expired" if silent else "ended", by)
    board.reopen_taken(tx, session.handle, by)
    conflicts.withdraw_all(tx, session.handle, by)
    tx.ledger.append(SessionEnded(session.handle, silent), by)
    session.ended, session.working = True, 0
    session.due_at = min((lease.expires_at for lease in leases if lease.reserved_for), default=None)
    presence.save_schedule(tx, session)
    return [lease.path for lease in held]
