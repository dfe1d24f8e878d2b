"""The sessions that wait for paths on this replica, in the order in which they came."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from heapq import merge
from itertools import count
from operator import attrgetter

from msgspec import Struct

from hub.core.call import View
from hub.leases import comparing
from hub.leases.limits import Holdings
from hub.leases.matching import HeadIndex
from hub.leases.spans import common_head
from hub.leases.table import Lease
from hub.sessions.session import Session

_FEW_KEYS = 16


class Waiter(Struct, eq=False):
    """One claim that may wait. It is in line only from its first refusal on."""

    session: Session | None = None
    paths: dict[str, str] = {}
    """Each wanted path, by its key."""
    reason: str = ""
    will_wait: bool = False
    """Whether a refusal of the present attempt is not yet the answer."""
    obstacle: "Waiter | Lease | None" = None
    """One thing that must go before the next attempt can succeed."""
    until: int = 0
    place: int | None = None
    answered: bool = False
    """Whether the last attempt, which may not be committed yet, gave its answer."""
    gone: bool = False
    """Whether it has sent that answer, or has hung up."""

    @property
    def handle(self) -> str:
        return self.session.handle if self.session else ""

    @property
    def topic(self) -> str:
        """What is signalled when it leaves the line."""
        return f"!left {id(self)}"


class Line:
    """One project's waiters. Only that project's transactions, which take turns, change it."""

    def __init__(self) -> None:
        self._waiters: dict[Waiter, Collection[str]] = {}
        self._by_key: dict[str, dict[Waiter, None]] = {}
        self._keys = HeadIndex[str]()
        self._places = count()
        self._departed: deque[Waiter] = deque()

    def waiters(self) -> list[Waiter]:
        return [waiter for waiter in list(self._waiters) if not waiter.gone]

    def join(self, waiter: Waiter) -> None:
        """A waiter stays filed under the paths with which it joined."""
        if waiter.place is not None:
            return
        waiter.place, self._waiters[waiter] = next(self._places), list(waiter.paths)
        for key in waiter.paths:
            if key not in self._by_key:
                self._by_key[key] = {}
                self._keys.add(common_head(key), key)
            self._by_key[key][waiter] = None
        if waiter.gone:  # A cancelled claim's last attempt can end after the claim did.
            self.leave(waiter)

    def leave(self, waiter: Waiter) -> None:
        """Safe while a transaction reads the line in a thread: the next one takes it out."""
        waiter.gone, waiter.obstacle = True, None
        self._departed.append(waiter)

    def wanting(
        self, view: View, keys: Collection[str], *, latest_first: bool = False
    ) -> Iterator[Waiter]:
        """The waiters for anything that overlaps `keys`, in order. One may come several times."""
        near: Iterable[str] = self._by_key
        if len(keys) <= _FEW_KEYS < len(self._by_key):
            near = {other for key in keys for other in self._keys.near(common_head(key))}
        order = reversed if latest_first else iter
        lines = [order(self._by_key[key]) for key in comparing.overlapping(view, near, keys)]
        merged = merge(*lines, key=attrgetter("place"), reverse=latest_first)
        return (waiter for waiter in merged if not (waiter.gone or waiter.answered))

    def is_empty(self) -> bool:
        return not self._waiters

    def sweep(self) -> None:
        """Take out those who have left. Never call it while the line is being read."""
        while self._departed:
            waiter = self._departed.popleft()
            for key in self._waiters.pop(waiter, ()):
                del self._by_key[key][waiter]
                if not self._by_key[key]:
                    del self._by_key[key]
                    self._keys.remove(common_head(key), key)


class Queue:
    """What the hub keeps in memory about claims."""

    def __init__(self) -> None:
        self._lines: dict[str, Line] = {}
        self.holdings = Holdings()

    def line(self, log: str) -> Line:
        return self._lines.get(log) or self._lines.setdefault(log, Line())
