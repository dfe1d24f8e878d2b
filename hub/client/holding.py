"""Holding leases while some work runs. It is written once, as coroutines, for both clients."""

import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ParamSpec, Protocol, TypeVar

from hub.base.quoting import names
from hub.engine.operation import Operation
from hub.engine.result import Notice, Result
from hub.errors import BatonError, Refused, Unavailable
from hub.work.leases.operations import check, claim, release
from hub.work.leases.results import Checked, Claimed, Grant

P = ParamSpec("P")
R = TypeVar("R", bound=Result)
OnLost = Callable[["Hold"], object]
OnNotice = Callable[[Notice], object]
Step = Callable[[], Coroutine[Any, Any, None]]
Stop = Callable[[], object]

_LONGEST_WAIT = 50


class LeaseRefused(Refused):
    def __init__(self, claim: Claimed) -> None:
        super().__init__("\n".join(claim.for_terminal()), "lease_refused")
        self.claim = claim


class LeaseLost(Refused):
    code = "lease_lost"


@dataclass(eq=False)
class Hold:
    """Leases that are being held."""

    paths: list[str]
    leases: list[Grant] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    """What the session was told while the leases were claimed and renewed."""
    lost: str = ""
    """Why they are no longer held, or empty."""

    @property
    def token(self) -> int:
        """The fencing token to show to whatever the work writes to."""
        return max(lease.token for lease in self.leases)


class CallOperation(Protocol):
    async def __call__(
        self, operation: Operation[P, R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R: ...


@dataclass
class LeaseKeeper:
    """Claims on entry, renews in the background, and releases on exit."""

    call: CallOperation
    repeat: Callable[[Step, float], Stop]
    """Begins a step every so many seconds, even while the last one still waits for the hub."""
    paths: Sequence[str]
    session: str
    reason: str
    ttl: int
    wait: float
    on_lost: OnLost | None
    on_notice: OnNotice | None

    async def __aenter__(self) -> Hold:
        self._hold = Hold([self.paths] if isinstance(self.paths, str) else list(self.paths))
        self._is_over = False
        # What the session holds already is not this hold's to release.
        self._held_before = {lease.path for lease in (await self._check()).yours}
        self._hold.leases = await self._claim()
        self._hold.paths = [lease.path for lease in self._hold.leases]
        self._confirmed_at = time.monotonic()
        self._stop_renewing = self.repeat(self._keep, min(self.ttl / 4, 5))
        return self._hold

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                await self._renew()
        finally:
            self._is_over = True
            self._stop_renewing()
            await self._release()
        if failure is None and self._hold.lost:
            raise LeaseLost(self._hold.lost)

    async def _claim(self) -> list[Grant]:
        give_up_at = time.monotonic() + self.wait
        while True:
            claimed = await self.call(
                claim,
                self._hold.paths,
                session=self.session,
                reason=self.reason,
                ttl=self.ttl,
                wait=min(_LONGEST_WAIT, max(0.0, give_up_at - time.monotonic())),
            )
            self._pass_on_notices(claimed)
            if claimed.granted:
                return claimed.leases
            if claimed.cycle or not claimed.conflicts or time.monotonic() >= give_up_at:
                raise LeaseRefused(claimed)

    async def _check(self) -> Checked:
        checked = await self.call(check, self._hold.paths, session=self.session)
        self._pass_on_notices(checked)
        return checked

    async def _keep(self) -> None:
        self._lose_if_overdue()
        if not self._hold.lost:
            await self._renew()

    async def _renew(self) -> None:
        """Checking renews, and unlike claiming it cannot win a lost lease back unnoticed."""
        try:
            checked = await self._check()
        except Unavailable:
            self._lose_if_overdue()
            return
        except BatonError as error:
            self._lose(f"The lease cannot be renewed. {error}")
            return
        held = {(lease.path, lease.token) for lease in checked.yours}
        if gone := [each.path for each in self._hold.leases if (each.path, each.token) not in held]:
            causes = [each.line() for each in checked.notices if each.kind.startswith("lease.")]
            self._lose(" ".join(causes) or f"The lease on {names(gone)} has ended.")
        self._confirmed_at = time.monotonic()

    async def _release(self) -> None:
        own = [path for path in self._hold.paths if path not in self._held_before]
        if own:
            with suppress(BatonError):  # Unreleased, the leases expire by themselves.
                released = await self.call(release, own, exact=True, session=self.session)
                self._pass_on_notices(released)

    def _pass_on_notices(self, result: Result) -> None:
        for notice in result.notices:
            self._hold.notices.append(notice)
            if self.on_notice:
                self.on_notice(notice)

    def _lose_if_overdue(self) -> None:
        if time.monotonic() - self._confirmed_at > self.ttl:
            paths = names(self._hold.paths)
            self._lose(f"The hub has not confirmed the lease on {paths} for a whole ttl.")

    def _lose(self, why: str) -> None:
        # A renewal that the release overtook finds the leases gone, which is no loss.
        if not (self._hold.lost or self._is_over):
            self._hold.lost = why
            if self.on_lost:
                self.on_lost(self._hold)
