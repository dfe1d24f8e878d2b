"""The tabs about work: leases, sessions and handoffs."""

from collections.abc import Sequence

from rich.text import Text

from hub.base.quoting import names
from hub.base.times import SECOND, span
from hub.chats.handoff.operations import handoffs
from hub.chats.handoff.results import Item
from hub.chats.status import Status
from hub.cli.tui.pane import PAGE, Pane, age, page, plain
from hub.oversight.history.reading import ledger, when
from hub.oversight.history.sessions import SessionRecord, sessions
from hub.work.conflicts.results import Dispute
from hub.work.leases.results import Holder


class Leases(Pane[Holder]):
    COLUMNS = {"Path": 44, "Holder": 26, "Expires in": 10, "Wanted by": 26, "Reason": 80}
    EMPTY = "Nobody holds a lease. Claims appear here as agents make them."

    async def fetch(self, status: Status, last: Holder | None) -> dict[str, Holder]:
        return {f"{lease.handle} {lease.path}": lease for lease in status.leases}

    def cells(self, row: Holder, now: str) -> Sequence[str]:
        wanted_by = ", ".join(conflict.requester for conflict in self._conflicts(row))
        return row.path, row.handle, span(row.expires_in * SECOND), wanted_by, row.reason

    async def describe(self, row: Holder) -> Text:
        kind = "an edit" if row.automatic else "a claim"
        kind = f"reserved for {row.reserved_for}" if row.reserved_for else kind
        about = " · ".join(filter(None, [row.handle, kind, row.branch, f"token {row.token}"]))
        disputes = (
            plain(
                f"{c.requester} wants it ({c.state}): {c.note or c.reason or 'no reason given'}\n"
                f"Settle it with: baton conflicts decide {c.id} holder|requester",
                "red",
            )
            for c in self._conflicts(row)
        )
        return page(row.path, about, row.reason, *disputes)

    def _conflicts(self, lease: Holder) -> list[Dispute]:
        live = self.status.conflicts if self.status else []
        return [c for c in live if c.holder == lease.handle and lease.path in c.paths]


class Sessions(Pane[SessionRecord]):
    COLUMNS = {"Session": 26, "State": 10, "Seen": 12, "Branch": 24, "Task": 100}
    EMPTY = "No agent has booted here yet. `baton setup` connects yours."

    async def fetch(self, status: Status, last: SessionRecord | None) -> dict[str, SessionRecord]:
        before = last.handle if last else ""
        found = await self.client.call(sessions, project=self.project, before=before, limit=PAGE)
        return {session.handle: session for session in found.sessions}

    def cells(self, row: SessionRecord, now: str) -> Sequence[str]:
        return row.handle, row.state, age(row.seen_at, now), row.branch, row.task

    async def describe(self, row: SessionRecord) -> Text:
        did = await self.client.call(ledger, project=self.project, agent=row.handle, limit=PAGE)
        lines = [Text.assemble((when(e.at), "dim"), "  ", plain(e.line)) for e in did.entries]
        if did.cursor:
            lines.append(plain(f"For the rest: baton ledger --agent {row.handle}", "dim"))
        about = f"{row.state} · started {when(row.started_at)} UTC"
        return page(row.handle, about, row.task, Text("\n").join(lines))


class Handoffs(Pane[Item]):
    COLUMNS = {"When": 12, "From": 26, "To": 16, "Handoff": 100}
    EMPTY = "No handoffs yet. Agents hand off when they stop."

    async def fetch(self, status: Status, last: Item | None) -> dict[str, Item]:
        before = last.id if last else ""
        found = await self.client.call(handoffs, project=self.project, before=before, limit=PAGE)
        return {handoff.id: handoff for handoff in found.handoffs}

    def cells(self, row: Item, now: str) -> Sequence[str]:
        return age(row.at, now), row.author(), row.to, row.title or row.summary

    async def describe(self, row: Item) -> Text:
        about = " · ".join(filter(None, [row.author(), row.branch, f"{when(row.at)} UTC", row.id]))
        files = plain(f"Files: {names(row.files, 50)}", "dim") if row.files else ""
        decided = "\n".join(f"Decided: {decision}" for decision in row.decisions)
        left = "\n".join(f"Left: {todo.text} ({todo.status()})" for todo in row.todos)
        return page(row.title or "Handoff", about, row.summary, decided, left, files)
