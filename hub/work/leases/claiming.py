"""Decides one attempt at a claim: all of it, or nothing."""

from collections.abc import Sequence
from itertools import islice

import msgspec

from hub.base.quoting import EXCERPT, clip, name
from hub.base.times import rfc3339
from hub.engine.session import Session
from hub.engine.transaction import WriteTransaction
from hub.work.conflicts import lifecycle
from hub.work.leases import comparing, ending, limits, table
from hub.work.leases.changes import LeaseGranted, LeaseRenewed
from hub.work.leases.fencing import record_grant, renew_restored_tokens
from hub.work.leases.queue import Claims, Line, Turn, Waiter
from hub.work.leases.results import Claimed, Grant, Obstacle, holder_of
from hub.work.leases.table import DEFAULT_TTL, Lease, expiry

# A refusal names, and opens conflicts over, no more than this.
_MOST_OBSTACLES = 100
_MOST_HOLDERS = 20
_MOST_WAITERS = 10

MOST_WARNINGS = 5
"""Of edits that are under way in other checkouts, in one grant."""


def attempt(
    tx: WriteTransaction,
    paths: Sequence[str],
    *,
    reason: str = "",
    ttl: int | None = None,
    automatic: bool = False,
    checkout: str = "",
    with_notes: bool = True,
    passes_waiters: bool = False,
    waiter: Waiter | None = None,
) -> Claimed:
    """Grant `paths` to the caller, or open conflicts and say what is in the way.

    An `automatic` lease is exclusive only within `checkout`, by default the caller's.
    """
    me = msgspec.structs.replace(tx.me, checkout=checkout) if checkout else tx.me
    asked = tx.workspace.keep(
        (tuple(paths), me.checkout), lambda: limits.by_key(paths, me.checkout)
    )
    wanted = dict(asked)
    near = _with_reservations(tx, me, wanted)
    obstacles = [lease for lease in near if lease.excludes(me)]

    claims, claimant = tx.service(Claims), waiter or Waiter()
    line = Line() if passes_waiters else claims.line(tx.log)
    claimant.session, claimant.reason = me, reason
    turn, ahead = Turn(tx, line, claimant), []
    line.sweep()
    if waiter or not line.is_empty():
        mine = [lease.key for lease in near if _is_as_good_as_claimed(lease, me)]
        # The caller does not queue for paths that it holds already.
        claimant.paths = _uncovered(tx, asked, mine)
        ahead = list(islice(turn.ahead(), _MOST_WAITERS))

    if not obstacles and not ahead:
        claimant.will_wait = False
        if not claims.holdings.make_room(tx, wanted):
            return Claimed(False, notes=[limits.TOO_MANY_HELD])
        granted = _grant(tx, me, wanted, near, reason, ttl, automatic)
        for notes in claims.notes if with_notes else ():
            granted.notes += notes(tx, wanted, near, automatic)
        return granted

    refusal = Claimed(False)
    others = [lease for lease in obstacles if lease.handle != me.handle]
    if len(others) < len(obstacles):
        refusal.notes.append("To take back what you reserved, release it by its exact name first.")
    if waiter and not line.is_empty():
        _name_deadlock(refusal, turn, obstacles)
    claimant.will_wait &= not refusal.cycle
    if claimant.will_wait:
        just_ahead = next(turn.ahead(latest_first=True), ahead[-1]) if ahead else None
        claimant.obstacle = just_ahead or obstacles[0]
        # Only the first in line opens a conflict. More would tell the holder nothing new.
        others = [lease for lease in others if not (ahead and lease.contested)]
    conflicts = lifecycle.contest(
        tx, others, list(asked.values()), reason, ttl or DEFAULT_TTL, automatic
    )
    for lease in obstacles:
        obstacle = Obstacle(**msgspec.structs.asdict(holder_of(lease, tx.now)))
        if conflict := conflicts.get((lease.handle, lease.key)):
            obstacle.id, obstacle.state, obstacle.note = conflict.id, conflict.state, conflict.note
        refusal.conflicts.append(obstacle)
    refusal.conflicts += [_as_obstacle(rival, tx.now) for rival in ahead]
    return refusal


def _is_as_good_as_claimed(lease: Lease, me: Session) -> bool:
    if lease.reserved_for:
        return not lease.excludes(me)
    return lease.is_held_by(me) and not lease.automatic


def _uncovered(tx: WriteTransaction, paths: dict[str, str], held: Sequence[str]) -> dict[str, str]:
    covered = comparing.covered(tx, paths, held)
    return {key: path for key, path in paths.items() if key not in covered}


def _with_reservations(tx: WriteTransaction, me: Session, wanted: dict[str, str]) -> list[Lease]:
    """The leases that overlap `wanted`. Those reserved for the caller are added to `wanted`.

    To accept part of a reservation would leave the rest with two owners, or with none. The search
    stops early once it has found as many obstacles as a refusal names.
    """
    near: dict[tuple[str, str], Lease] = {}
    unsearched, holders, obstacles = list(wanted), set[str](), 0
    while unsearched:
        found, unsearched = table.overlapping(tx, unsearched), []
        for lease in found:
            if lease.excludes(me):
                holders.add(lease.handle)
                if (obstacles := obstacles + 1) > _MOST_OBSTACLES or len(holders) > _MOST_HOLDERS:
                    return list(near.values())
            elif lease.reserved_for and lease.key not in wanted:
                wanted[lease.key] = lease.path
                unsearched.append(lease.key)
            near[lease.handle, lease.key] = lease
    return list(near.values())


def _grant(
    tx: WriteTransaction,
    me: Session,
    wanted: dict[str, str],
    near: list[Lease],
    reason: str,
    ttl: int | None,
    automatic: bool,
) -> Claimed:
    accepted = [lease for lease in near if lease.reserved_for]
    automatic = automatic and not accepted
    own = [lease for lease in near if lease.is_held_by(me)]
    elsewhere = [lease for lease in near if not lease.reserved_for and lease.handle != me.handle]
    if accepted:
        ending.end(tx, accepted, "accepted")
    if not near:  # As for nearly every claim.
        kept, new = [], list(wanted.values())
    elif automatic:
        kept = [lease for lease in own if lease.applies_in(me.machine, me.checkout)]
        new = list(_uncovered(tx, wanted, [lease.key for lease in kept]).values())
        left_behind = [lease for lease in own if not lease.applies_in(me.machine, me.checkout)]
        ending.end(tx, [lease for lease in left_behind if lease.key in wanted], "released")
    else:
        ending.end(tx, elsewhere, "superseded")
        ending.end(tx, [o for o in own if o.automatic and o.key in wanted], "upgraded")
        kept = [lease for lease in own if lease.key in wanted and not lease.automatic]
        renewed = {lease.key for lease in kept}
        new = [path for key, path in wanted.items() if key not in renewed]
        _renew(tx, kept, reason, ttl)
        renew_restored_tokens(tx, kept)

    grants = [_as_grant(tx, lease.path, lease.token, lease.ttl) for lease in kept]
    if new:
        ttl = ttl or DEFAULT_TTL
        granted = LeaseGranted(new, reason, ttl, automatic, me.machine, me.checkout)
        token = record_grant(tx, granted)
        grants += [_as_grant(tx, path, token, ttl) for path in new]
    return Claimed(
        True, leases=grants, notes=[warning(lease) for lease in elsewhere[:MOST_WARNINGS]]
    )


def _renew(tx: WriteTransaction, leases: list[Lease], reason: str, ttl: int | None) -> None:
    """Without a new ttl or reason, each lease keeps its own."""
    changed: dict[int, list[str]] = {}
    for lease in leases:
        if (ttl and ttl != lease.ttl) or (reason and clip(reason, EXCERPT) != lease.reason):
            lease.ttl = ttl or lease.ttl
            changed.setdefault(lease.ttl, []).append(lease.path)
    for new_ttl, paths in changed.items():
        tx.record(LeaseRenewed(paths, reason, new_ttl))


def _as_grant(tx: WriteTransaction, path: str, token: int, ttl: int) -> Grant:
    expires_at = expiry(ttl, 0, 0, tx.me.seen_at)
    tx.me.look_again_by(expires_at)
    return Grant(path, token, rfc3339(expires_at))


def warning(lease: Lease) -> str:
    """A grant's warning of an automatic lease in another checkout."""
    branch = f" on branch {name(lease.branch)}" if lease.branch else ""
    return (
        f"{lease.handle} has been editing {name(lease.path)} in another checkout{branch}; "
        "your changes may clash when merged."
    )


def _as_obstacle(waiter: Waiter, now: int) -> Obstacle:
    return Obstacle(
        path=next(iter(waiter.paths.values()), ""),
        agent=waiter.session.agent if waiter.session else "",
        handle=waiter.handle,
        reason=clip(waiter.reason, EXCERPT),
        token=None,
        expires_at=rfc3339(waiter.until),
        expires_in=max(0, round((waiter.until - now) / 1000)),
    )


def _name_deadlock(refusal: Claimed, turn: Turn, obstacles: list[Lease]) -> None:
    if cycle := turn.deadlock({lease.handle for lease in obstacles if not lease.reserved_for}):
        refusal.cycle = cycle
        refusal.notes.append(
            f"Waiting would be a deadlock: {' waits for '.join(cycle)}. "
            "Release what you hold, then claim everything that you need in one call."
        )
