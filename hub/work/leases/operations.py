"""Claiming, releasing and checking paths."""

from functools import partial
from typing import Annotated

from hub.base.batching import slices
from hub.base.paths.patterns import ANY_DEPTH, is_plain
from hub.base.quoting import names
from hub.base.times import DAY, SECOND, rfc3339
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs, writes
from hub.engine.request import MAX_ITEMS, InProject, InSession, doc
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import NotFound
from hub.work.leases import claiming, comparing, ending, limits, table
from hub.work.leases.results import Checked, Claimed, Grant, Released, holder_of

Paths = Annotated[
    list[str], doc("Files, folders or patterns", paths=True, min_length=1, max_length=MAX_ITEMS)
]
Ttl = Annotated[
    int, doc("Seconds after your last call; default 900", hint=True, ge=1, le=365 * DAY // SECOND)
]


def _keys(tx: ReadTransaction, paths: list[str]) -> list[str]:
    checkout = tx.session.checkout if tx.session else ""
    return tx.workspace.keep("keys", lambda: list(limits.by_key(paths, checkout)))


class Claim(InSession):
    """Lease files before you edit them: all or nothing. Takes paths, folders (src/), globs
    (**/*.sql) or names (@port/3000). If refused, do not edit.

    Claiming again renews. A refusal opens a conflict, which the holder hears of.
    """

    paths: Paths
    reason: Annotated[str, doc("Shown to others", hint=True)] = ""
    ttl: Ttl | None = None
    wait: Annotated[float, doc("Seconds to queue, up to 50", hint=True, ge=0, le=50)] = 0
    automatic: Annotated[
        bool, doc("Exclusive only in this session's checkout, as for an edit hook", hidden=True)
    ] = False


@runs(Claim, tool=True, positional=("paths",), idempotent=True)
async def claim(context: RequestContext, request: Claim) -> Claimed:
    attempt = partial(
        claiming.attempt,
        paths=request.paths,
        reason=request.reason,
        ttl=request.ttl,
        automatic=request.automatic,
    )
    if not request.wait:
        return await context.write(attempt)
    from hub.work.leases.waiting import wait_for  # It needs asyncio, which commands do without.

    return await wait_for(context, request.wait, attempt)


class Release(InSession):
    """Free your leases when you are done. ["**"] frees all.

    A folder or pattern frees your leases within it. What you reserved for another agent is
    freed only by its exact name.
    """

    paths: Paths
    exact: Annotated[bool, doc("Free only the leases with these very names", hidden=True)] = False


@writes(Release, tool=True, positional=("paths",), idempotent=True)
def release(tx: WriteTransaction, request: Release) -> Released:
    keys, handle = _keys(tx, request.paths), tx.me.handle
    freed, wider = table.by_keys(tx, handle, keys), list[table.Lease]()
    named = {lease.key for lease in freed}
    # A plain name that is held is just that lease. Any other path frees what lies within it.
    loose = [key for key in keys if key not in named or not is_plain(key)]
    if loose and not request.exact:
        rest = [key for key in table.paths_of(tx, handle) if key not in named]
        near = rest if ANY_DEPTH in loose else comparing.overlapping(tx, rest, loose)
        covered = near if ANY_DEPTH in loose else comparing.covered(tx, near, loose)
        within = set(covered)
        for lease in table.by_keys(tx, handle, near):
            if lease.is_held_by(tx.me):
                (freed if lease.key in within else wider).append(lease)
    ending.end(tx, freed, "released")
    return Released([lease.path for lease in freed], [lease.path for lease in wider])


class Check(InProject):
    """See who holds paths, without claiming them."""

    paths: Paths


@reads(Check, quick=True, tool=True, positional=("paths",))
def check(tx: ReadTransaction, request: Check) -> Checked:
    result = Checked(True, [])
    for lease in table.overlapping(tx, _keys(tx, request.paths)):
        if len(result.holders) == MAX_ITEMS:
            break
        if lease.excludes(tx.session):
            result.free = False
            result.holders.append(holder_of(lease, tx.now))
        elif lease.is_held_by(tx.me):
            result.yours.append(Grant(lease.path, lease.token, rfc3339(lease.expires_at)))
        elif lease.automatic:
            result.notes.append(claiming.warning(lease))
    return result


class BreakLease(InProject):
    """End whichever leases overlap the paths. Their holders are told who did it, and why."""

    paths: Paths
    holder: Annotated[str, doc("Only this session's, by its handle", max_length=200)] = ""
    note: Annotated[str, doc("Why")] = ""


@runs(BreakLease, role="admin", positional=("paths",))
async def break_lease(context: RequestContext, request: BreakLease) -> Released:
    def find(tx: ReadTransaction) -> list[table.Lease]:
        near = table.overlapping(tx, _keys(tx, request.paths))
        return [lease for lease in near if request.holder in ("", lease.handle)]

    def end(leases: list[table.Lease], tx: WriteTransaction) -> list[str]:
        """Any that has ended or been granted anew since it was found is left alone."""
        current = table.unchanged(tx, leases)
        ending.end(tx, current, "broken", note=request.note)
        return [lease.path for lease in current]

    def finish(tx: WriteTransaction) -> Released:
        if not found:
            raise NotFound(f"No lease covers {names(request.paths)}. `baton status` lists them.")
        return Released(broken + end(rounds[-1], tx))

    found, broken = await context.read(find), list[str]()
    rounds = list(slices(found, lambda lease: len(lease.key), most=500))
    if len(rounds) > 1 and isinstance(first := await context.first_result(), Released):
        return first
    for leases in rounds[:-1]:
        broken += await context.write_step(partial(end, leases))
    return await context.write(finish)
