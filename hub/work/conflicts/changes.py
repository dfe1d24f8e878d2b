"""A conflict's steps in the ledger."""

from collections.abc import Sequence
from typing import ClassVar

from hub.base.paths.spelling import index_key
from hub.base.quoting import EXCERPT, clip, names, quote
from hub.engine.result import Notice
from hub.ledger.change import Stamp, Table
from hub.storage.sql import Sql, pack, unpack
from hub.work.conflicts.table import SQL, Conflict
from hub.work.messages import notices
from hub.work.messages.notices import Announced

CONFLICTS = Table(
    "conflicts", key=("id",), prose={"reason": "opened", "note": "note_entry"}, live=("paused",)
)
CONTESTED = Table("contested", key=("holder", "key", "requester"))

_NOW_YOURS = "Claim it to confirm that it is yours, or release it if you no longer need it."


class ConflictOpened(Announced):
    kind = "conflict.opened"
    prose = ("reason",)

    id: str
    holder: str
    held: list[str]
    wanted: list[str]
    ttl: int
    reason: str
    automatic: bool = False

    def apply(self, db: Sql, stamp: Stamp) -> None:
        parties = {"id": self.id, "holder": self.holder, "requester": stamp.by.handle}
        db.run(
            SQL.open,
            wanted=pack(self.wanted),
            held=pack(self.held),
            ttl=self.ttl,
            automatic=self.automatic,
            reason=clip(self.reason, EXCERPT),
            **parties,
        )
        db.run_each(SQL.contest, ({"key": index_key(path)} for path in self.held), **parties)
        self.announce(db, stamp, self.holder)

    def touches(self) -> Sequence[str]:
        return self.held

    def describe(self) -> str:
        reason = f": {quote(self.reason, 160)}" if self.reason else ""
        return f"was refused {names(self.held)}, held by {self.holder} ({self.id}){reason}"

    def notice(self, stamp: Stamp) -> Notice:
        return self._notice(
            stamp,
            f"{stamp.by.name} needs {names(self.held)}, which you hold",
            clip(self.reason, EXCERPT),
            f"Call resolve with conflict={self.id} and yield, or keep with a note. "
            "After 5 minutes without an answer they may take it over.",
        )


class ConflictStep(Announced):
    """Each party but the one who took the step is told of it."""

    prose = ("note",)
    state: ClassVar[str]
    live: ClassVar[bool] = False
    answers: ClassVar[bool] = False
    verb: ClassVar[str]
    advice: ClassVar[str] = ""

    id: str
    opened: int
    requester: str
    holder: str
    held: list[str]
    note: str

    @classmethod
    def of(cls, conflict: Conflict, note: str = "") -> "ConflictStep":
        c = conflict
        return cls(c.id, c.opened, c.requester, c.holder, unpack(c.held), note)

    def apply(self, db: Sql, stamp: Stamp) -> None:
        note = clip(self.note, EXCERPT)
        db.run(
            SQL.step, id=self.id, state=self.state, live=self.live, answered=self.answers, note=note
        )
        if not self.live:
            db.run(SQL.uncontest, id=self.id)
        if self.answers or not self.live:  # The holder need no longer be asked to answer.
            db.run(notices.SQL.retract, recipient=self.holder, announced=self.opened)
        for party in self._recipients():
            if party != stamp.by.handle:
                self.announce(db, stamp, party)

    def _recipients(self) -> Sequence[str]:
        return [self.requester]

    def touches(self) -> Sequence[str]:
        return self.held

    def _done(self) -> str:
        return self.verb.format(
            id=self.id, paths=names(self.held), holder=self.holder, requester=self.requester
        )

    def describe(self) -> str:
        return f"{self._done()}: {quote(self.note, 160)}" if self.note else self._done()

    def notice(self, stamp: Stamp) -> Notice:
        about = f"{stamp.by.name} {self._done()}"
        return self._notice(stamp, about, clip(self.note, EXCERPT), self.advice)


class ConflictKept(ConflictStep):
    kind, state, live, answers = "conflict.kept", "kept", True, True
    verb = "answered conflict {id}; {holder} keeps {paths}"
    advice = "Until that lease ends, work on something else."


class ConflictEscalated(ConflictStep):
    kind, state, live = "conflict.escalated", "escalated", True
    verb = "asked a person to decide conflict {id} over {paths}"

    def _recipients(self) -> Sequence[str]:
        return [self.requester, self.holder]


class ConflictYielded(ConflictStep):
    kind, state = "conflict.yielded", "yielded"
    verb = "yielded {paths} in conflict {id}"
    advice = _NOW_YOURS


class ConflictTakenOver(ConflictStep):
    kind, state = "conflict.taken_over", "taken_over"
    verb = "ended conflict {id} by taking over from {holder}"


class ConflictDecided(ConflictStep):
    kind, state = "conflict.decided", "decided"
    verb = "decided conflict {id} over {paths} for {requester}"
    advice = _NOW_YOURS


class ConflictClosed(ConflictStep):
    kind, state, routine = "conflict.closed", "closed", True
    verb = "closed conflict {id}, as {holder}'s lease on {paths} has ended"

    def notice(self, stamp: Stamp) -> Notice:
        lease = f"{self.holder}'s lease on {names(self.held)}"
        return self._notice(stamp, f"{lease}, which was in your way, has ended ({self.id})")


class ConflictWithdrawn(ConflictStep):
    kind, state, routine = "conflict.withdrawn", "withdrawn", True
    verb = "closed conflict {id}, as {requester} has left"

    def _recipients(self) -> Sequence[str]:
        return []
