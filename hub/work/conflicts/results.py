"""What callers are told about conflicts."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import names
from hub.base.times import rfc3339
from hub.engine.result import Grid, Result
from hub.storage.sql import unpack
from hub.work.conflicts.table import Conflict
from hub.work.leases.results import Claimed


class Dispute(Struct):
    id: str
    state: str
    live: bool
    requester: str
    holder: str
    paths: list[str]
    """The holder's leases that are in the way."""
    wanted: list[str]
    reason: str
    note: str
    opened_at: str
    changed_at: str

    @classmethod
    def of(cls, c: Conflict) -> "Dispute":
        paths = unpack(c.held), unpack(c.wanted)
        times = rfc3339(c.opened_at), rfc3339(c.changed_at)
        parties = c.requester, c.holder
        return cls(c.id, c.state, bool(c.live), *parties, *paths, c.reason, c.note, *times)


def dispute_grid(disputes: Sequence[Dispute], title: str = "", empty: str = "") -> Grid:
    rows = [
        (d.id, d.state, names(d.paths, 3), d.holder, d.requester, d.note or d.reason)
        for d in disputes
    ]
    return Grid(("Id", "State", "Paths", "Holder", "Wanted by", "Why"), rows, title, empty)


class Disputes(Result):
    conflicts: list[Dispute]

    def for_terminal(self) -> Sequence[str | Grid]:
        grid = dispute_grid(self.conflicts, empty="No conflicts.")
        if any(dispute.live for dispute in self.conflicts):
            return [grid, "Settle one with `baton conflicts decide ID holder|requester`."]
        return [grid]


class Resolved(Result):
    state: str
    conflict: Dispute
    claim: Claimed | None = None
    """What the requester was then granted of its refused claim."""
    was_over: bool = False

    def for_model(self) -> str:
        dispute = self.conflict
        paths = names(dispute.paths)
        if self.was_over:
            state = self.state.replace("_", " ")
            return f"That conflict was already over ({state}). Check who holds {paths} now."
        told = {
            "kept": f"{dispute.holder} keeps {paths}, and {dispute.requester} will be told.",
            "escalated": "Escalated. Ask your user to run `baton conflicts`; do other work.",
            "yielded": f"Yielded {paths} to {dispute.requester}. Stop editing it.",
            "taken_over": f"Took over from {dispute.holder}, who may have unfinished edits there.",
            "decided": f"Freed {paths} for {dispute.requester}.",
        }[self.state]
        if self.state != "taken_over":
            return told
        granted = {lease.path for lease in self.claim.leases} if self.claim else set()
        left = [path for path in dispute.wanted if path not in granted]
        lines = [told, self.claim.for_model() if self.claim else ""]
        if left:
            lines.append(f"Others still hold {names(left)}: claim that again.")
        return "\n".join(filter(None, lines))
