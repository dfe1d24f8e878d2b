"""Holding leases while some work runs: the decisions, which both clients share."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from hub.base.quoting import names
from hub.engine.result import Notice, Result
from hub.errors import BatonError, Refused, Unavailable
from hub.work.leases.results import Checked, Claimed, Grant

OnLost = Callable[["Hold"], object]
OnNotice = Callable[[Notice], object]

_LONGEST_WAIT = 50


class LeaseRefused(Refused):
    def __init__(self, claim: Claimed) -> None:
        super().__init__("\n".join(claim.for_terminal()), "lease_refused")
        self.claim = claim


class LeaseLost(Refused):
    code = "lease_lost"


class Hold:
    """Leases that are being held. `lost` says why they no longer are, or is empty."""

    def __init__(
        self,
        paths: Sequence[str],
        session: str,
        reason: str,
        ttl: int,
        wait: float,
        on_lost: OnLost | None,
        on_notice: OnNotice | None,
    ) -> None:
        self.paths = [paths] if isinstance(paths, str) else list(paths)
        self.leases: list[Grant] = []
        self.notices: list[Notice] = []
        """What the session was told while the leases were renewed."""
        self.lost = ""
        self.interval = min(ttl / 4, 5)
        self._session, self._reason, self._ttl, self._on_lost = session, reason, ttl, on_lost
        self._on_notice = on_notice
        self._held_before: set[str] = set()
        self._confirmed_at = time.monotonic()
        self._give_up_at = self._confirmed_at + wait

    @property
    def token(self) -> int:
        """The fencing token to show to whatever the work writes to."""
        return max(lease.token for lease in self.leases)

    def begin(self, checked: Checked) -> None:
        """What the session holds already is not this hold's to release."""
        self.hear(checked)
        self._held_before = {lease.path for lease in checked.yours}

    def hear(self, result: Result) -> None:
        for notice in result.notices:
            self.notices.append(notice)
            if self._on_notice:
                self._on_notice(notice)

    def to_release(self) -> list[str]:
        return [lease.path for lease in self.leases if lease.path not in self._held_before]

    def next_claim(self) -> dict[str, Any]:
        wait = min(_LONGEST_WAIT, max(0.0, self._give_up_at - time.monotonic()))
        return {**self.next_check(), "reason": self._reason, "ttl": self._ttl, "wait": wait}

    def settle(self, claim: Claimed) -> bool:
        """Whether the claim is granted; false if it is worth waiting on."""
        self.hear(claim)
        if claim.granted:
            self.leases, self._confirmed_at = claim.leases, time.monotonic()
            self.paths = [lease.path for lease in claim.leases]
        elif claim.cycle or not claim.conflicts or time.monotonic() >= self._give_up_at:
            raise LeaseRefused(claim)
        return claim.granted

    def next_check(self) -> dict[str, Any]:
        """Checking renews, and unlike claiming it cannot win a lost lease back unnoticed."""
        return {"paths": self.paths, "session": self._session}

    def confirm(self, checked: Checked) -> None:
        self.hear(checked)
        held = {(lease.path, lease.token) for lease in checked.yours}
        if gone := [lease.path for lease in self.leases if (lease.path, lease.token) not in held]:
            told = [n.line() for n in checked.notices if n.kind.startswith("lease.")]
            self._lose(" ".join(told) or f"The lease on {names(gone)} has ended.")
        self._confirmed_at = time.monotonic()

    def doubt(self, error: BatonError) -> None:
        if isinstance(error, Unavailable):
            self.watch_clock()
        else:
            self._lose(f"The lease cannot be renewed. {error}")

    def watch_clock(self) -> None:
        if time.monotonic() - self._confirmed_at > self._ttl:
            self._lose(
                f"The hub has not confirmed the lease on {names(self.paths)} for a whole ttl."
            )

    def raise_if_lost(self) -> None:
        if self.lost:
            raise LeaseLost(self.lost)

    def _lose(self, why: str) -> None:
        if not self.lost:
            self.lost = why
            if self._on_lost:
                self._on_lost(self)
