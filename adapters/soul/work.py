"""Starting work, claiming files, and logging changes."""

from itertools import accumulate
from typing import Annotated

from adapters.soul.common import (
    MOST_MEMORIES,
    AsAgent,
    InCheckout,
    Reply,
    arrive,
    at_work,
    remember,
)
from adapters.soul.shapes import Changes, FileChange
from hub.base.paths.spelling import index_key
from hub.base.quoting import names, plural, quote
from hub.base.times import SECOND
from hub.brain.saving import files_to_link
from hub.engine.context import RequestContext
from hub.engine.operation import runs, writes
from hub.engine.request import MAX_ITEMS, doc
from hub.engine.session import SILENCE, Session
from hub.engine.transaction import WriteTransaction
from hub.errors import TooLarge
from hub.work.leases import claiming, limits, table
from hub.work.sessions import presence

Files = Annotated[list[FileChange | str], doc("Files, and what changed", max_length=MAX_ITEMS)]
Decisions = Annotated[list[str], doc("Each with its why", hint=True, max_length=MOST_MEMORIES)]


def changes_of(request: InCheckout, *groups: Files) -> Changes:
    changes = Changes(*([FileChange(f) if isinstance(f, str) else f for f in g] for g in groups))
    sizes = (limits.size_of([path]) for path in changes.inside(request.checkout))
    if any(total > limits.MOST_IN_A_REQUEST for total in accumulate(sizes)):
        raise TooLarge(f"A call may name {limits.MOST_IN_A_REQUEST:,} files. Name folders.")
    return changes


class WorkStart(AsAgent, kw_only=True):
    """Tell the team what you are about to work on."""

    task: Annotated[str, doc("What you are about to do")]


@writes(WorkStart, idempotent=True)
def n2_work_start(tx: WriteTransaction, request: WorkStart) -> Reply:
    arrive(tx, request, request.task)
    return Reply(
        f"{tx.me.handle} is at work on {quote(request.task, 200)}. "
        "Call n2_work_claim before you edit a file, and n2_work_end before you stop."
    )


class WorkClaim(AsAgent, kw_only=True, rename="camel"):
    """Lease a file before you edit it. If the answer is COLLISION, leave the file alone."""

    file_path: Annotated[str, doc("A file, folder or glob in the repository", hint=True)]
    intent: Annotated[str, doc("Shown to other agents", hint=True)]


@runs(WorkClaim, idempotent=True)
async def n2_work_claim(context: RequestContext, request: WorkClaim) -> Reply:
    def attempt(tx: WriteTransaction) -> Reply:
        arrive(tx, request)
        claimed = claiming.attempt(
            tx,
            [request.file_path],
            reason=request.intent,
            ttl=SILENCE // SECOND,  # Prompts that were written for Soul never renew a claim.
        )
        # Prompts look for the first word of either answer.
        if claimed.granted:
            paths = names([lease.path for lease in claimed.leases])
            lines = [f"Claimed: {paths}. It is yours until n2_work_end.", *claimed.notes]
        else:
            advice = "Do not edit it. Work on something else, and claim it again later."
            lines = [f"COLLISION: {obstacle.line()}." for obstacle in claimed.conflicts[:5]]
            lines.append(advice)
        return Reply("\n".join(lines))

    return await context.write(attempt)


class WorkLog(InCheckout, kw_only=True, rename="camel"):
    """Record changed files and decisions as you go. The team sees them at once."""

    files_created: Files = []
    files_modified: Files = []
    files_deleted: Files = []
    decisions: Decisions = []


@writes(WorkLog)
def n2_work_log(tx: WriteTransaction, request: WorkLog) -> Reply:
    changes = changes_of(
        request, request.files_created, request.files_modified, request.files_deleted
    )
    paths = changes.paths(request.checkout)
    if author := _likeliest_author(tx, request, paths):
        presence.enter(tx, author)
        author.has_news = False  # Keep notices for a call that names its agent.
    if note := changes.note(request.checkout):
        remember(tx, note)
    decisions = [text for text in dict.fromkeys(request.decisions) if text.strip()]
    tied = files_to_link(paths, len(decisions))
    for text in decisions:
        remember(tx, {"kind": "decision", "text": text, "files": tied})
    files = plural(sum(map(len, changes)), "file change")
    return Reply(f"Saved {files} and {plural(len(decisions), 'decision')}.")


def _likeliest_author(tx: WriteTransaction, request: WorkLog, paths: list[str]) -> Session | None:
    """This call names no agent: it is whoever holds the files, or else whoever called last."""
    holders = {lease.handle for lease in table.overlapping(tx, map(index_key, paths))}
    sessions = at_work(tx, request)
    return max(sessions, key=lambda s: (s.handle in holders, s.seen_at, s.started), default=None)
