"""Fills a project with a team's history, straight into the database of a hub that is stopped."""

import asyncio
import random
from collections import Counter, deque
from collections.abc import Iterator
from itertools import accumulate, islice

from hub.base.ids import id_from
from hub.base.names import make_handle
from hub.base.settings import Settings
from hub.base.times import SECOND, system_clock
from hub.brain.changes import MemorySaved
from hub.ledger.change import Actor, Change
from hub.ledger.log import Log
from hub.storage.database import choose_database
from hub.storage.sql import Tx
from hub.work.handoffs import HandedOff
from hub.work.leases.changes import LeaseGranted, LeaseReleased
from hub.work.messages.operations import MessageSent
from hub.work.sessions.changes import SessionEnded, SessionStarted
from hub.work.todos.changes import TodoAdded, TodoDone, TodoTaken

AGENTS = ("claude", "codex", "gemini", "opencode", "rose")
FILES = [
    f"{top}/{area}/{module}{number}.py"
    for number in range(10)
    for module in ("models", "views", "service", "tasks", "schema")
    for top in ("src", "tests")
    for area in ("auth", "cart", "billing", "search", "orders", "mail", "admin", "stock")
]
"""The busiest first."""
SPACING = 20 * SECOND

_POPULARITY = list(accumulate(1 / rank for rank in range(1, len(FILES) + 1)))
_WORDS = """retry timeout invoice token cache index queue webhook refund locale migration rounding
session upload limit the after before with without fix add move drop keep test""".split()  # noqa: SIM905
_PER_TRANSACTION = 5000
_PER_INSTANT = 5

Step = tuple[Change, Actor]


class _Team:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.sessions: Counter[str] = Counter()
        self.todos: deque[str] = deque()

    def history(self, entries: int) -> Iterator[Step]:
        """Whole chats, so that no lease is left, and then messages up to the exact count."""
        while len(chat := list(self._chat())) <= entries:
            entries -= len(chat)
            yield from chat
        for _ in range(entries):
            yield MessageSent(self._id("msg"), "rose", self._words(8)), Actor("owner", "owner")

    def _words(self, count: int) -> str:
        return " ".join(self.random.choices(_WORDS, k=count))

    def _id(self, prefix: str) -> str:
        return id_from(prefix, self.random.randbytes(10))

    def _chat(self) -> Iterator[Step]:
        agent = self.random.choice(AGENTS)
        self.sessions[agent] += 1
        me = Actor("owner", agent, make_handle("owner", agent, self.sessions[agent]))
        return ((change, me) for change in self._work(me.handle, self.sessions[agent]))

    def _work(self, handle: str, number: int) -> Iterator[Change]:
        chance, place = self.random.random, ("laptop", "/home/dev/shop")
        yield SessionStarted(self._words(6), "main", *place, number)
        done = [self.todos.popleft()] if self.todos else []
        yield from map(TodoTaken, done)
        drawn = self.random.choices(FILES, cum_weights=_POPULARITY, k=self.random.randint(3, 10))
        files = list(dict.fromkeys(drawn))
        for file in files:
            paths = [file.rpartition("/")[0] + "/" if chance() < 0.03 else file]
            yield LeaseGranted(paths, self._words(5), 900, False, *place)
            yield LeaseReleased(paths, handle, "released", False, "")
        yield from map(TodoDone, done)
        handoff, todo, memory = self._id("h"), self._id("t"), self._id("m")
        yield TodoAdded(todo, self._words(9), handoff=handoff)
        self.todos.append(todo)
        kind = "decision" if chance() < 0.7 else "discovery"
        yield MemorySaved(id=memory, rev=memory, type=kind, text=self._words(25), files=files)
        decisions = [memory] * (kind == "decision")
        yield HandedOff(
            handoff, self._words(40), files=files, todos=[todo], done=done, decisions=decisions
        )
        yield SessionEnded(handle, silent=False)


def fill(settings: Settings, project: str, entries: int, seed: int = 0) -> None:
    """Give a new project exactly `entries` entries, `SPACING` apart on average, that end now."""
    now = system_clock() - entries * SPACING
    steps = _Team(seed).history(entries)

    def write_some(tx: Tx) -> None:
        nonlocal now
        for _ in range(_PER_TRANSACTION // _PER_INSTANT):
            log = Log(tx, project)
            for step in islice(steps, _PER_INSTANT):
                log.append(*step)
            log.flush()
            now += _PER_INSTANT * SPACING

    async def write_all() -> None:
        database = choose_database(settings, lambda: now)
        async with database.opened(migrate=True):
            for _ in range(0, entries, _PER_TRANSACTION):
                await database.write(write_some)

    asyncio.run(write_all())
