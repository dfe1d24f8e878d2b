"""Looking at a project without joining it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from hub.base.quoting import plural
from hub.base.times import ago, parse_instant, rfc3339
from hub.brain.search_status import search_status
from hub.chats.briefing.compose import compose
from hub.chats.briefing.layout import Level
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.project_names import current_name
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.log import size_of
from hub.work.conflicts import table as conflicts
from hub.work.conflicts.results import Dispute, dispute_grid
from hub.work.leases import table as leases
from hub.work.leases.results import Holder, holder_grid, holder_of
from hub.work.sessions import presence
from hub.work.todos import board


class ReadBriefing(InProject):
    """Read the briefing that an agent would get, without starting a session."""

    level: Annotated[Level, doc("L1 short, L2 default, L3 full")] = "L2"


class Briefing(Result):
    briefing: str

    def for_model(self) -> str:
        return self.briefing


@reads(ReadBriefing)
def briefing(tx: ReadTransaction, request: ReadBriefing) -> Briefing:
    return Briefing(compose(tx, request.level).text)


class ReadStatus(InProject):
    """See who works on what."""

    limit: Annotated[int, doc("At most this many of each list", ge=1, le=MAX_ITEMS)] = 100


class Worker(Struct):
    handle: str
    agent: str
    user: str
    task: str
    branch: str
    checkout: str
    started_at: str
    seen_at: str


class Status(Result):
    project: str
    now: str
    entries: int
    sessions: list[Worker]
    """Those that have neither handed off nor ended."""
    leases: list[Holder]
    lease_count: int
    conflicts: list[Dispute]
    open_todos: int
    search: str
    """How search works at the moment."""

    def for_terminal(self) -> Sequence[str | Grid]:
        now = parse_instant(self.now)
        workers = [
            (s.handle, s.task, s.branch, ago(parse_instant(s.seen_at), now)) for s in self.sessions
        ]
        title = f"Leases ({len(self.leases)} of {self.lease_count:,})"
        return [
            f"Project {self.project}: {plural(self.open_todos, 'unfinished todo')}, "
            f"{self.entries:,} in the ledger. {self.search}".rstrip(),
            Grid(("Agent", "Task", "Branch", "Seen"), workers, "At work", "Nobody is at work."),
            holder_grid(
                self.leases,
                title if self.lease_count > len(self.leases) else "Leases",
                "No leases.",
            ),
            dispute_grid(self.conflicts, "Conflicts"),
        ]


@runs(ReadStatus, read_only=True)
async def status(context: RequestContext, request: ReadStatus) -> Status:
    search = search_status(context.hub)
    return await context.read(lambda tx: _status(tx, request.limit, search))


def _status(tx: ReadTransaction, limit: int, search: str) -> Status:
    uncapped = 2**53
    sessions = presence.at_work(tx, limit)
    todos = {} if all(s.task for s in sessions) else board.in_hand(tx)
    workers = [
        Worker(
            s.handle,
            s.agent,
            s.user,
            s.task or todos.get(s.handle, ""),
            s.branch,
            s.checkout,
            rfc3339(s.started_at),
            rfc3339(s.seen_at),
        )
        for s in sessions
    ]
    return Status(
        project=current_name(tx.db, tx.log),
        now=rfc3339(tx.now),
        entries=size_of(tx.db),
        sessions=workers,
        leases=[holder_of(lease, tx.now) for lease in leases.listing(tx, limit)],
        lease_count=leases.count(tx, uncapped),
        conflicts=[Dispute.of(conflict) for conflict in conflicts.latest(tx, limit)],
        open_todos=sum(board.count(tx, state, uncapped) for state in board.UNFINISHED),
        search=search,
    )
