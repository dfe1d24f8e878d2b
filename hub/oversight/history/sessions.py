"""Signing a browser in, and looking back at sessions and their leases."""

from typing import Annotated

from hub.base.times import parse_bound, rfc3339
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.request import MAX_ITEMS, InProject, Request, doc
from hub.engine.transaction import ReadTransaction
from hub.errors import NotFound
from hub.ledger.log import size_of
from hub.oversight.history.results import SessionPage, SessionRecord, SignInCode, Timeline
from hub.storage.sql import Queries
from hub.work.sessions import presence

SQL = Queries(__file__, "timeline")


class SignInLink(Request):
    """Make a code that signs one browser in to the dashboard as you, within ten minutes."""


@runs(SignInLink, role="read")
async def sign_in_link(context: RequestContext, request: SignInLink) -> SignInCode:
    from hub.oversight.access.sign_ins import (
        SignIns,  # It needs the engine, which commands do without.
    )

    code, expires_at = await SignIns(context.hub).new_link(context.principal)
    return SignInCode(code, rfc3339(expires_at))


class ReadTimeline(InProject):
    """See each session's leases and handoffs over time, and the conflicts between them."""

    since: Annotated[str, doc("A time, or an age such as 6h", max_length=64)] = "1h"


@reads(ReadTimeline)
def timeline(tx: ReadTransaction, request: ReadTimeline) -> Timeline:
    from hub.oversight.history.timeline import read

    return read(tx, parse_bound("since", request.since, tx.now))


class ListSessions(InProject):
    """List sessions, past and present, newest first."""

    before: Annotated[str, doc("Only those older than this one, by handle", max_length=200)] = ""
    limit: Annotated[int, doc("At most this many", ge=1, le=MAX_ITEMS)] = 20


@reads(ListSessions)
def sessions(tx: ReadTransaction, request: ListSessions) -> SessionPage:
    newer = presence.by_handle(tx, request.before) if request.before else None
    if request.before and newer is None:
        raise NotFound(f"No session has the handle {request.before!r}.")
    before = newer.started if newer else size_of(tx.db)
    handles = tx.db.column(SQL.last_started, before=before, limit=request.limit)
    found = (presence.by_handle(tx, handle) for handle in handles)
    return SessionPage([SessionRecord.of(session) for session in found if session])
