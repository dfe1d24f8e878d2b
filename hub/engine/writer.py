"""Group commit: the writes that are waiting run in one transaction, and share its sync."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from hub.engine import project_names
from hub.engine.keeper import SessionKeeper
from hub.engine.principal import Principal
from hub.engine.transaction import Batch, WriteTransaction
from hub.engine.workspace import Unfinished
from hub.errors import BatonError, Unavailable
from hub.storage.database import Database
from hub.storage.sql import Tx

T = TypeVar("T")

_LARGEST_BATCH = 64


class _Job(NamedTuple):
    log: str
    principal: Principal
    work: Callable[[WriteTransaction], Any]
    done: asyncio.Future[Any]


class _Lane:
    """The jobs that wait for one writer. Logs take turns, so a busy one delays no other."""

    def __init__(self) -> None:
        self._by_log: dict[str, deque[_Job]] = {}
        self.size = 0

    def add(self, job: _Job) -> None:
        self._by_log.setdefault(job.log, deque()).append(job)
        self.size += 1

    def take(self) -> _Job:
        log = next(iter(self._by_log))
        jobs = self._by_log.pop(log)
        if len(jobs) > 1:
            self._by_log[log] = jobs
        self.size -= 1
        return jobs.popleft()

    def put_back(self, jobs: list[_Job], served: list[_Job]) -> None:
        """Return `jobs` to the front of their logs' queues. The logs of `served` go last."""
        for job in reversed(jobs):
            self._by_log.setdefault(job.log, deque()).appendleft(job)
        self.size += len(jobs)
        for job in served:
            if job.log in self._by_log:
                self._by_log[job.log] = self._by_log.pop(job.log)


class Writer:
    def __init__(
        self, database: Database, sessions: SessionKeeper, services: Mapping[type, object]
    ) -> None:
        self._database, self._sessions, self._services = database, sessions, services
        self._lanes: dict[str, tuple[_Lane, asyncio.Task[None]]] = {}
        # On a shared database each log has its own writer, so a long batch delays no other.
        self._batch_seconds = 1.0 if database.shared else 0.008

    def submit(
        self, log: str, principal: Principal, work: Callable[[WriteTransaction], T]
    ) -> asyncio.Future[T]:
        """Queue `work`. The future is done once its writes are on disk."""
        name = self._database.lane(log)
        if name not in self._lanes:
            self._lanes[name] = _Lane(), asyncio.create_task(self._drain(name))
        job = _Job(log, principal, work, asyncio.get_running_loop().create_future())
        self._lanes[name][0].add(job)
        return job.done

    async def settled(self) -> None:
        while self._lanes:
            await asyncio.wait([task for _, task in self._lanes.values()])

    async def _drain(self, name: str) -> None:
        lane, _ = self._lanes[name]
        try:
            while lane.size:
                # Taking half leaves work to do while this batch waits for the disk.
                size = max(self._database.min_batch_size, lane.size // 2)
                jobs = [lane.take() for _ in range(min(size, lane.size, _LARGEST_BATCH))]
                if left := await self._commit(jobs):
                    lane.put_back(left, served=jobs[: max(1, len(jobs) - len(left))])
                if lane.size:
                    await asyncio.sleep(0)  # A small commit awaits nothing, so let requests in.
        finally:
            del self._lanes[name]

    async def _commit(self, jobs: list[_Job]) -> list[_Job]:
        """Returns the jobs for which the transaction had no time."""
        outcomes: list[Any] = []
        try:
            topics = await self._database.write(partial(self._run, jobs, outcomes))
        except Exception as error:
            if len(jobs) > 1 and not isinstance(error, Unavailable):
                # One job failed, and all were rolled back. Each that had run now gets its own
                # transaction. That is rare, so it costs less than a savepoint for every job.
                ran = len(outcomes) + 1
                postponed = [left for job in jobs[:ran] for left in await self._commit([job])]
                return postponed + jobs[ran:]
            outcomes, topics = [error] * len(jobs), set()
        self._database.announce(topics)
        for job, outcome in zip(jobs, outcomes, strict=False):
            if job.done.cancelled():
                continue
            if isinstance(outcome, Exception):
                job.done.set_exception(outcome)
            else:
                job.done.set_result(outcome)
        return jobs[len(outcomes) :]

    def _run(self, jobs: list[_Job], outcomes: list[Any], tx: Tx) -> set[str]:
        """Add to `outcomes` for as many jobs as there is time. Returns the topics to signal."""
        outcomes.clear()
        batch = Batch(tx, self._batch_seconds, self._sessions.expire, self._services)
        for job in jobs:
            if outcomes and batch.is_full():
                break
            jobs_tx = WriteTransaction(batch, batch.open(job.log), job.principal)
            if job.log in batch.unfinished:
                break
            writes_before = tx.writes
            try:
                project_names.require_still_free(jobs_tx.ledger)
                outcomes.append(None if job.done.cancelled() else job.work(jobs_tx))
            except (BatonError, Unfinished, project_names.NameJustGiven) as refusal:
                if tx.writes != writes_before:
                    raise
                outcomes.append(refusal)
        batch.flush()
        for log, handles in batch.unfinished.items():
            self._sessions.make_due(batch.open(log).db, handles)
        return batch.topics
