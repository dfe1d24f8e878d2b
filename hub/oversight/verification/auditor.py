"""Runs inspections for the hub, and keeps their verdicts."""

import asyncio
import logging
import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from subprocess import PIPE

import msgspec

from hub.base.quoting import name
from hub.base.times import rfc3339
from hub.brain.search_status import search_of
from hub.engine.hub import Hub
from hub.engine.principal import Principal
from hub.errors import NotFound, Unavailable
from hub.ledger.change import TABLES
from hub.oversight.history import pages
from hub.oversight.verification.inspection import Job, inspect
from hub.oversight.verification.keys import ensure_key
from hub.oversight.verification.verdict import Progress, Verdict
from hub.storage.sql import Queries, Sql
from hub.work import projects

SQL = Queries(__file__)

logger = logging.getLogger("baton")

LARGE_LOG = 5000
"""From this many entries on, a log is worth starting a process for."""

progress_listener: ContextVar[Callable[[Progress], None]] = ContextVar(
    "progress_listener", default=lambda _: None
)
"""Receives the progress of the current request."""


class Auditor:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._one_large_log = asyncio.Lock()

    async def run_all(
        self, project: str, principal: Principal, mend: bool = False
    ) -> list[Verdict]:
        """The named project, or every log. Only the hub's admin gets others' personal ones."""
        return [await self.run(Job(log, mend=mend)) for log in await self._logs(project, principal)]

    async def _logs(self, project: str, principal: Principal) -> list[str]:
        known = await self._hub.read("", _every_log)
        if not project:
            runs_hub = principal.has("admin") and not principal.projects
            return [log for log in known if runs_hub or principal.reaches(log)]
        project = await self._hub.log_of(project, principal)
        if project not in known:
            hint = await self._hub.read("", lambda db: projects.similar(db, principal, project))
            raise NotFound(f"This hub has no ledger of project {name(project)}. {hint}".strip())
        return [project]

    async def run(self, job: Job) -> Verdict:
        hub = self._hub
        size = await hub.read(job.log, pages.extent, quick=True)
        report = progress_listener.get()

        def progress(checked: int) -> None:
            report(Progress(job.log, checked, max(checked, size)))

        if size < LARGE_LOG:
            # Its thread cannot be stopped, so its scratch database must not be closed under it.
            verdict = await asyncio.shield(inspect(hub.database, job, progress))
        else:
            progress(0)
            async with self._one_large_log:
                verdict = await self._in_process(job, progress)
        await hub.database.write(lambda tx: _keep(Sql(tx, log=job.log, now=tx.now()), job, verdict))
        if verdict.mended:
            logger.warning("Rebuilt rows of %s from its ledger: %s", name(job.log), verdict.mended)
            await search_of(hub).rebuild(job.log)
        return verdict

    async def _in_process(self, job: Job, progress: Callable[[int], None]) -> Verdict:
        environment = {**os.environ, **self._hub.settings.environ}
        environment["BATON_HOME"] = str(self._hub.settings.home)
        command = sys.executable, "-P", "-m", "hub", "inspect-worker"
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=environment
        )
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(msgspec.json.encode(job))
            worker.stdin.close()
            outcome: int | str | Verdict = 0
            async for line in worker.stdout:
                if self._hub.stopping:
                    raise Unavailable("The hub is stopping. Try again when it is back.")
                outcome = msgspec.json.decode(line, type=int | str | Verdict)
                if isinstance(outcome, int):
                    progress(outcome)
        except BaseException:
            if worker.returncode is None:
                worker.kill()
            raise
        finally:
            await worker.communicate()
        if isinstance(outcome, Verdict):
            return outcome
        raise Unavailable(outcome if isinstance(outcome, str) else "The check failed: see hub.log.")


def _keep(db: Sql, job: Job, verdict: Verdict) -> None:
    """Store the verdict, unless it failed on a caller's checkpoint, which anyone could forge."""
    verdict.at = rfc3339(db.bound["now"])
    if verdict.ok or not job.witnessed:
        db.run(SQL.note_verdict, verdict=msgspec.json.encode(verdict).decode())


def _every_log(db: Sql) -> list[str]:
    """Every log that any table mentions, so that deleting its row in `logs` does not hide it."""
    logs: set[str] = set()
    for table in ("logs", "entries", "signed_trees", *TABLES):
        log = ""
        while log := db.value(f"SELECT min(log) FROM {table} WHERE log > :after", after=log):
            logs.add(log)
    return sorted(logs)


@asynccontextmanager
async def offer_auditor(hub: Hub) -> AsyncIterator[None]:
    await hub.database.write(ensure_key)
    hub.provide(Auditor(hub))
    yield
