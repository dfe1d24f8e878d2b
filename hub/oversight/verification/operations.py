"""Verifying ledgers, and rebuilding tables from them."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec

from hub.base.quoting import name, names, plural
from hub.engine.context import RequestContext
from hub.engine.operation import reads, runs
from hub.engine.request import Request, doc
from hub.engine.result import Result
from hub.engine.transaction import ReadTransaction
from hub.errors import Invalid
from hub.ledger.checkpoints import public_key
from hub.ledger.log import size_of
from hub.oversight.scope import InLog
from hub.oversight.verification.auditor import Auditor
from hub.oversight.verification.inspection import Job
from hub.oversight.verification.keys import checkpoints_in, objection, read_key, read_keys
from hub.oversight.verification.verdict import Problem, Verdict
from hub.storage.sql import Queries

SQL = Queries(__file__)

_Project = Annotated[str, doc("By default, every log that the token reaches", max_length=200)]


class Verify(Request):
    """Recompute every hash, and replay the ledger against the tables."""

    project: _Project = ""
    checkpoint: Annotated[
        str, doc("Checkpoints that the ledger must still extend", verbatim=True)
    ] = ""
    key: Annotated[str, doc("The key that they must be signed by", verbatim=True)] = ""


class Rebuild(Request):
    """Restore the tables from the ledger. Only wrong rows are written; the ledger never is."""

    project: _Project = ""


class Verification(Result):
    ok: bool
    first_bad: int | None
    """The index of the first bad entry, in the first log that has one."""
    logs: list[Verdict]
    checkpoints: int = 0
    """How many checkpoints from elsewhere were checked."""

    @classmethod
    def of(cls, logs: list[Verdict], checkpoints: int = 0) -> "Verification":
        first_bad = next((problem.index for log in logs for problem in log.problems), None)
        return cls(first_bad is None, first_bad, logs, checkpoints)

    def refused(self) -> bool:
        return not self.ok

    def for_model(self) -> str:
        lines = [line for log in self.logs for line in _lines(log)]
        problems = [problem for log in self.logs for problem in log.problems]
        if self.ok and self.checkpoints:
            lines.append(f"It extends {plural(self.checkpoints, 'checkpoint')}.")
        if any(problem.table for problem in problems):
            lines.append("`baton rebuild` restores the tables from the ledger.")
        return "\n".join(lines) or "This hub has no ledger yet, so there is nothing to verify."


def _lines(log: Verdict) -> Sequence[str]:
    title = name(log.project)
    mended = [f"  Restored {plural(n, 'row')} of table {table}." for table, n in log.mended.items()]
    if not log.ok:
        problems = [f"  {problem.message}" for problem in log.problems]
        return [f"{title}: FAILED at entry {log.problems[0].index}.", *problems, *mended]
    entries = f"{log.size:,} {'entry' if log.size == 1 else 'entries'}"
    erased = f", {log.erased:,} with erased text" if log.erased else ""
    return [f"{title}: OK, {entries} verified{erased}. Root {log.root}", *mended]


@runs(Verify, read_only=True)
async def verify(context: RequestContext, request: Verify) -> Verification:
    auditor = context.hub.service(Auditor)
    if request.checkpoint:
        found = await _verify_against(context, request.checkpoint, request.project, request.key)
        return Verification.of(*found)
    if request.key:
        raise Invalid("`key` is for checking a signature. Give a checkpoint too, or leave it out.")
    return Verification.of(await auditor.run_all(request.project, context.principal))


async def _verify_against(
    context: RequestContext, checkpoints: str, project: str, key: str
) -> tuple[list[Verdict], int]:
    """A verdict on `project`, or on each log that has a checkpoint; and how many were used."""
    given = checkpoints_in(checkpoints)
    logs = list(dict.fromkeys(signed.log for signed in given))
    named = project and await context.hub.log_of(project, context.principal)
    if named and named not in logs:
        raise Invalid(f"That is a checkpoint of {names(logs)}, not of {name(project)}.")
    logs = [named] if named else logs
    for log in logs:
        context.principal.require_log(log)
    keys = await context.hub.read("", read_keys, quick=True)
    trusted = {read_key(key)} if key else {public_key(keys.seed), *keys.retired}

    verdicts = []
    for log in logs:
        judged = [(c.tree, objection(c, trusted)) for c in given if c.log == log]
        job = Job(log, [tree for tree, fault in judged if not fault])
        verdict = await context.hub.service(Auditor).run(job)
        verdict.problems += [Problem(index=0, message=fault) for _, fault in judged if fault]
        verdict.ok = not verdict.problems
        verdicts.append(verdict)
    return verdicts, sum(signed.log in logs for signed in given)


@runs(Rebuild, role="admin", idempotent=True)
async def rebuild(context: RequestContext, request: Rebuild) -> Verification:
    auditor = context.hub.service(Auditor)
    return Verification.of(await auditor.run_all(request.project, context.principal, mend=True))


class LastVerified(InLog):
    """What the last `verify` of this ledger found. It checks nothing itself, so it is cheap."""


class VerifiedState(Result):
    state: Literal["verified", "damaged", "unverified"]
    size: int
    """How many entries the ledger has now."""
    checked: int = 0
    """How many of them that verification checked."""
    at: str | None = None
    root: str | None = None
    problems: list[Problem] = []


@reads(LastVerified, quick=True)
def last_verified(tx: ReadTransaction, request: LastVerified) -> VerifiedState:
    db = request.db(tx)
    if (kept := db.value(SQL.verdict)) is None:
        return VerifiedState("unverified", size_of(db))
    last = msgspec.json.decode(kept, type=Verdict)
    state: Literal["verified", "damaged"] = "verified" if last.ok else "damaged"
    return VerifiedState(state, size_of(db), last.size, last.at, last.root, last.problems)
