"""The commit gate's question: which staged files are leased by someone else?"""

from typing import Annotated

from hub.chats.events.common import Files
from hub.engine.operation import reads
from hub.engine.request import ForProject, doc
from hub.engine.result import Result
from hub.engine.session import Session
from hub.engine.transaction import ReadTransaction
from hub.errors import NotFound
from hub.work.edits import key_of
from hub.work.leases import table
from hub.work.leases.results import holder_of
from hub.work.sessions import presence


class CheckCommit(ForProject, kw_only=True):
    """See who else holds the files of a commit. It renews nothing and opens no conflict."""

    paths: Files
    machine: Annotated[str, doc("The checkout's machine", max_length=255)] = ""
    checkout: Annotated[str, doc("Absolute path of the work tree", max_length=1024)] = ""
    committer: Annotated[str, doc("The committing session", verbatim=True, max_length=200)] = ""
    chats: Annotated[
        list[str], doc("Chats that may be committing, likeliest first", max_length=100)
    ] = []


class CommitVerdict(Result):
    obstacles: list[str]


@reads(CheckCommit)
def check_commit(tx: ReadTransaction, request: CheckCommit) -> CommitVerdict:
    me = _committer(tx, request)

    def is_mine(lease: table.Lease) -> bool:
        return me is not None and (lease.handle == me.handle or me.answers_to(lease.reserved_for))

    leases = table.overlapping(tx, map(key_of, request.paths))
    return CommitVerdict(
        [
            holder_of(lease, tx.now).line()
            for lease in leases
            if lease.applies_in(request.machine, request.checkout) and not is_mine(lease)
        ]
    )


def _committer(tx: ReadTransaction, request: CheckCommit) -> Session | None:
    try:
        return presence.find(tx, request.committer)
    except NotFound:  # None was named, or it belongs to another project.
        known = (presence.by_chat(tx, chat) for chat in request.chats)
        return next((session for session in known if session and not session.ended), None)
