"""Verifies one log, or rebuilds its tables, while agents go on writing to it."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hub.ledger.change import TABLES
from hub.oversight.verification.chain import Chain
from hub.oversight.verification.replay import Replay
from hub.oversight.verification.table_comparison import Row, TableComparison
from hub.oversight.verification.verdict import MOST_PROBLEMS, Damage, Problem, Tree, Verdict
from hub.storage.database import Database
from hub.storage.sql import Queries, Sql, Tx

SQL = Queries(__file__)

T = TypeVar("T")

_MENDED_AT_ONCE = 100
_MENDING_ROUNDS = 3


class Job(Struct):
    log: str
    witnessed: list[Tree] = []
    mend: bool = False


async def inspect(database: Database, job: Job, progress: Callable[[int], None]) -> Verdict:
    """`progress` is told how many entries have been checked."""
    signed = await database.read(lambda tx: Sql(tx, log=job.log).rows(SQL.signed), quick=True)
    own = [Tree(size, root, "the last checkpoint that this hub signed") for size, root in signed]
    with closing(Replay(Chain(job.log, [*job.witnessed, *own]))) as replay:
        return await _Inspection(database, replay).run(job.mend, progress)


class _Inspection:
    def __init__(self, database: Database, replay: Replay) -> None:
        self._database = database
        self._replay = replay
        self._log = replay.chain.log
        self._tables = [TableComparison(table, replay.scratch) for table in TABLES.values()]
        self._mended: Counter[str] = Counter()

    async def run(self, mend: bool, progress: Callable[[int], None]) -> Verdict:
        chain = self._replay.chain
        try:
            while await self._read(self._replay.step):
                progress(chain.tree.size)
            problems = await self._read(self._compare)
            # A write that was decided on a wrong row can leave another one wrong.
            for _ in range(_MENDING_ROUNDS if mend else 0):
                if problems:
                    await self._mend()
                    problems = await self._read(self._compare)
        except Damage as damage:
            problems = [
                (await self._read(partial(self._replay.first_damage, found=damage))).problem
            ]
        return replace(chain.verdict(problems), mended=dict(self._mended))

    async def _read(self, work: Callable[[Sql], T]) -> T:
        return await self._database.read(lambda tx: work(Sql(tx, log=self._log)))

    def _compare(self, db: Sql) -> list[Problem]:
        """The last entries and all tables come from one snapshot, so they must agree."""
        self._replay.finish(db)
        return heapq.nsmallest(MOST_PROBLEMS, self._problems(db), key=lambda p: p.index)

    def _problems(self, db: Sql) -> Iterator[Problem]:
        replay = self._replay
        for index in replay.misfiled:
            message = f"Entry {index} is filed under a time, kind or maker that is not its own."
            yield Problem(index=index, message=message, table="entries")
        for *_, latest, skew in db.rows(SQL.head):
            if (latest, skew) != (replay.latest, replay.skew):
                last = replay.chain.tree.size - 1
                message = f"Entry {last} left other times in table logs than it has."
                yield Problem(index=last, message=message, table="logs")
        for table in self._tables:
            yield from map(table.problem, table.differences(db))

    async def _mend(self) -> None:
        """Rewrite only the wrong rows, a few at a time, so that no valid lease is ever missing."""
        wrong = await self._read(self._wrong_keys)
        for table, keys in wrong:
            for start in range(0, len(keys), _MENDED_AT_ONCE):
                await self._write(partial(table.mend, keys=keys[start : start + _MENDED_AT_ONCE]))
            self._mended += Counter({table.name: len(keys)})
        while self._replay.misfiled:
            await self._write(self._refile)
        await self._write(self._settle)

    def _wrong_keys(self, db: Sql) -> list[tuple[TableComparison, list[Row]]]:
        self._replay.finish(db)
        return [(table, table.wrong_keys(db)) for table in self._tables]

    async def _write(self, work: Callable[[Sql], None]) -> None:
        def caught_up(tx: Tx) -> None:
            tx.lock(self._log)
            db = Sql(tx, log=self._log, now=tx.now())
            self._replay.finish(db)
            work(db)

        await self._read(self._replay.finish)  # So that little is left to do under the lock.
        await self._database.write(caught_up)

    def _refile(self, db: Sql) -> None:
        misfiled = self._replay.misfiled
        some = [misfiled.popitem() for _ in range(min(len(misfiled), _MENDED_AT_ONCE))]
        db.run_each(SQL.mend_entry, ({"idx": index, **right} for index, right in some))
        self._mended["entries"] += len(some)

    def _settle(self, db: Sql) -> None:
        right = self._replay.latest, self._replay.skew
        if any(row[2:] != right for row in db.rows(SQL.head)):
            db.run(SQL.mend_times, latest=right[0], skew=right[1])
            self._mended["logs"] += 1
        db.run(SQL.look_again)
