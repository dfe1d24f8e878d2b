"""Finds sessions, and keeps their liveness."""

from hub.base.names import EVERYONE, fold, is_handle, slug
from hub.base.times import SECOND
from hub.engine.session import SILENCE, Session, unknown_session
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Invalid, NotFound
from hub.work.sessions.changes import SQL, SessionResumed


def find(tx: ReadTransaction, session_id: str) -> Session:
    session = tx.db.one(Session, SQL.by_id, id=session_id)
    if session is None or session.token_id != tx.principal.token_id:
        raise unknown_session()
    return session


def by_handle(tx: ReadTransaction, handle: str) -> Session | None:
    return tx.db.one(Session, SQL.by_handle, handle=handle)


def by_chat(tx: ReadTransaction, chat: str) -> Session | None:
    return tx.db.one(Session, SQL.by_chat, token_id=tx.principal.token_id, chat=chat)


def at_work(tx: ReadTransaction, limit: int) -> list[Session]:
    return tx.db.all(Session, SQL.at_work, limit=limit)


def enter(tx: WriteTransaction, session: Session) -> None:
    """Make `session` the caller. Using one that has ended resumes it."""
    tx.session = session
    session.seen_at = max(session.seen_at, tx.now)  # The clock may have stepped back.
    if session.ended:
        resume(tx, task="")


def resume(tx: WriteTransaction, task: str) -> None:
    me = tx.me
    tx.record(SessionResumed(task, me.branch, me.machine, me.checkout))
    me.ended = False
    me.look_again_by(tx.now + SILENCE)


def save(tx: WriteTransaction) -> None:
    """Store the caller's sign of life, and whatever the operation changed of its liveness."""
    if (me := tx.session) is not None:
        tx.db.run(SQL.touch, id=me.id, seen_at=me.seen_at, heard=me.heard, last_write=me.last_write)
        save_schedule(tx, me)


def save_schedule(tx: WriteTransaction, session: Session) -> None:
    if session.schedule != session.saved_schedule:
        due_at, working, briefed = session.saved_schedule = session.schedule
        tx.db.run(SQL.reschedule, id=session.id, due_at=due_at, working=working, briefed=briefed)


def needs_write(tx: ReadTransaction) -> bool:
    """Whether a read must first go through the writer."""
    if (me := tx.session) is not None:
        # A burst of reads renews once: at most a second, or a tenth of a ttl, is not counted.
        slack = min(SECOND, ((me.due_at or 0) - me.seen_at) // 10)
        if me.ended or tx.now - me.seen_at >= slack:
            return True
    return tx.db.value(SQL.any_due) is not None


def recipient(tx: ReadTransaction, to: str) -> str:
    """The handle or agent's slug that `to` names; `EVERYONE` for `all`; empty for nobody."""
    name = fold(to.strip())
    if name in (EVERYONE, "all", "everyone"):
        return EVERYONE
    if is_handle(name):
        if by_handle(tx, name) is None:
            raise NotFound(
                f"No session has the handle {name}. Give an agent's name to reach any of its "
                "sessions."
            )
        return name
    if name in ("", "null", "none"):
        return ""
    if not slug(name):
        raise Invalid(f"`to` is {to[:60]!r}, which is neither an agent's name nor a handle.")
    # Models shorten their own user's handles to `claude-2`.
    shortened = not is_known(tx, slug(name)) and by_handle(tx, f"{tx.principal.user}/{name}")
    return shortened.handle if shortened else slug(name)


def is_known(tx: ReadTransaction, recipient: str) -> bool:
    """Whether anyone who answers to `recipient` has ever booted here."""
    named = recipient != EVERYONE and not is_handle(recipient)
    return not named or tx.db.value(SQL.has_agent, slug=recipient) is not None
