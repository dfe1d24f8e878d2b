"""What callers are told about leases."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import name, names, quote
from hub.base.times import rfc3339, span
from hub.engine.result import Grid, Result
from hub.work.leases.table import Lease

_LISTED = 12


class Grant(Struct):
    path: str
    token: int
    """A fencing token: every later grant in the project has a greater one."""
    expires_at: str


class Holder(Struct, kw_only=True):
    path: str
    agent: str
    handle: str
    reason: str
    token: int | None
    """Null for a session that holds nothing yet, but waits and came first."""
    expires_at: str
    expires_in: int
    """Seconds left if the holder stays silent."""
    automatic: bool = False
    reserved_for: str = ""
    branch: str = ""

    def line(self) -> str:
        reason = f" for {quote(self.reason, 200)}" if self.reason else ""
        until = f"until {self.expires_at[11:19]} UTC ({span(self.expires_in * 1000)})"
        if self.token is None:
            return f"{name(self.path)}: {self.handle} is waiting for it{reason}, and came first"
        if self.reserved_for:
            return f"{name(self.path)}: {self.handle} reserved it for {self.reserved_for} {until}"
        doing = "is editing it" if self.automatic else "holds it"
        return f"{name(self.path)}: {self.handle} {doing}{reason}, {until} unless renewed"


class Obstacle(Holder, kw_only=True):
    id: str | None = None
    """The conflict; null behind a waiter, or your own reservation."""
    state: str = ""
    note: str = ""

    def line(self) -> str:
        answer = {"kept": ", which the holder answered with keep", "escalated": ", escalated"}
        note = f": {quote(self.note, 200)}" if self.note else ""
        conflict = f". Conflict {self.id}{answer.get(self.state, '')}{note}" if self.id else ""
        return super().line() + conflict


def holder_of(lease: Lease, now: int) -> Holder:
    return Holder(
        path=lease.path,
        agent=lease.agent,
        handle=lease.handle,
        reason=lease.reason,
        token=lease.token,
        expires_at=rfc3339(lease.expires_at),
        expires_in=round((lease.expires_at - now) / 1000),
        automatic=bool(lease.automatic),
        reserved_for=lease.reserved_for,
        branch=lease.branch,
    )


def holder_grid(holders: Sequence[Holder], title: str = "", empty: str = "") -> Grid:
    def who(holder: Holder) -> str:
        return holder.handle + (f" → {holder.reserved_for}" if holder.reserved_for else "")

    rows = [(h.path, who(h), h.reason, span(h.expires_in * 1000)) for h in holders]
    return Grid(("Path", "Holder", "Reason", "Expires in"), rows, title, empty)


def _bullets(holders: Sequence[Holder]) -> list[str]:
    more = [f"- and {len(holders) - _LISTED} more"] if len(holders) > _LISTED else []
    return [f"- {holder.line()}." for holder in holders[:_LISTED]] + more


class Claimed(Result):
    granted: bool
    leases: list[Grant] = []
    conflicts: list[Obstacle] = []
    notes: list[str] = []
    cycle: list[str] = []
    """If waiting could never end: the sessions that wait for each other."""

    def refused(self) -> bool:
        return not self.granted

    def for_model(self) -> str:
        if self.granted:
            advice = "Any call renews them. When done, call release or handoff."
            return "\n".join([f"{self._grant()} {advice}", *(f"- {note}" for note in self.notes)])
        lines = ["Refused: nothing was claimed. Do not edit these.", *_bullets(self.conflicts)]
        return "\n".join([*lines, *(self.notes or [self._choices()])])

    def _choices(self) -> str:
        """Only the moves that are still open."""
        choices = ["work on other files", "claim again with wait=50"]
        by_state = {o.state: o.id for o in reversed(self.conflicts) if o.id}
        if by_state:
            choices.append("message the holder, who has been told")
        if conflict := by_state.get("open"):
            choices.append(
                f"or resolve conflict={conflict} with escalate (to a person) or take_over "
                "(after 5 unanswered minutes)"
            )
        elif conflict := by_state.get("kept"):
            choices.append(f"or resolve conflict={conflict} with escalate (to a person)")
        elif by_state:
            choices.append("or ask your user to decide it in `baton conflicts`")
        return f"Choices: {'; '.join(choices)}."

    def for_terminal(self) -> Sequence[str]:
        if self.granted:
            return [self._grant(), *self.notes]
        advice = self.notes or ["Wait for it with --wait 50, or see `baton conflicts`."]
        return ["Refused: nothing was claimed.", *_bullets(self.conflicts), *advice]

    def _grant(self) -> str:
        paths = names([lease.path for lease in self.leases], _LISTED)
        until = min(lease.expires_at for lease in self.leases)[11:19]
        token = max(lease.token for lease in self.leases)
        return f"Granted {paths} until {until} UTC (token {token})."


class Released(Result):
    released: list[str]
    still_held: list[str] = []
    """Wider leases of yours that cover a path that you named."""

    def for_model(self) -> str:
        told = (
            f"Released {names(self.released, _LISTED)}." if self.released else "Nothing released."
        )
        if self.still_held:
            return f"{told} You still hold {names(self.still_held)}; release it by that name."
        return told if self.released else f"{told} You hold no lease on those paths."


class Checked(Result):
    free: bool
    holders: list[Holder]
    """Other sessions' leases that keep you off."""
    yours: list[Grant] = []
    notes: list[str] = []

    def refused(self) -> bool:
        return not self.free

    def for_model(self) -> str:
        if not self.free:
            return "\n".join(["Not free. Do not edit these.", *_bullets(self.holders)])
        yours = names([lease.path for lease in self.yours])
        told = f"Free. You hold {yours}." if yours else "Free. Claim before you edit."
        return "\n".join([told, *(f"- {note}" for note in self.notes)])

    def for_terminal(self) -> Sequence[str | Grid]:
        return [self.for_model() if self.free else holder_grid(self.holders)]
