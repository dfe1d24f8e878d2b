"""The sessions that wait for paths on this replica, in the order in which they came."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import count
from operator import attrgetter

from msgspec import Struct

from hub.base.paths.matching import HeadIndex
from hub.base.paths.spans import common_head
from hub.engine.session import Session
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.work.leases import comparing, table
from hub.work.leases.limits import Holdings
from hub.work.leases.table import Lease

_FEW_KEYS = 16


class Waiter(Struct, eq=False):
    """One claim that may wait. It is in line only from its first refusal on."""

    session: Session | None = None
    paths: dict[str, str] = {}
    """Each wanted path, by its key."""
    reason: str = ""
    will_wait: bool = False
    """Whether it goes on waiting if the present attempt is refused."""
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
        """Only marks it, since a thread may be reading the line. `sweep` takes it out later."""
        waiter.gone, waiter.obstacle = True, None
        self._departed.append(waiter)

    def wanting(
        self, tx: ReadTransaction, keys: Collection[str], *, latest_first: bool = False
    ) -> Iterator[Waiter]:
        """The waiters for anything that overlaps `keys`, in order. One may come several times."""
        near: Iterable[str] = self._by_key
        if len(keys) <= _FEW_KEYS < len(self._by_key):
            near = {other for key in keys for other in self._keys.near(common_head(key))}
        order = reversed if latest_first else iter
        lines = [order(self._by_key[key]) for key in comparing.overlapping(tx, near, keys)]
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


Notes = Callable[[WriteTransaction, dict[str, str], Sequence[Lease], bool], list[str]]
"""Given the granted paths by key, the leases near them, and whether the claim is automatic."""


class Claims:
    """What the hub keeps in memory about claims, and what adds notes to a grant."""

    def __init__(self, notes: Sequence[Notes]) -> None:
        self.notes = notes
        self.holdings = Holdings()
        self._lines: dict[str, Line] = {}

    def line(self, log: str) -> Line:
        return self._lines.get(log) or self._lines.setdefault(log, Line())


class Turn:
    """The place of one claim among the waiters."""

    def __init__(self, tx: ReadTransaction, line: Line, claimant: Waiter) -> None:
        self._tx, self._line, self._me = tx, line, claimant

    def ahead(self, *, latest_first: bool = False) -> Iterator[Waiter]:
        """The earlier waiters for the same paths, whose turn comes first.

        One that waits for the claimant anyway is passed: to queue behind it would be a deadlock.
        """
        me, previous = self._me, None
        for rival in self._line.wanting(self._tx, me.paths, latest_first=latest_first):
            if not _came_before(rival, me):
                if latest_first:
                    continue
                return
            is_new, previous = rival is not previous, rival
            if is_new and rival.handle != me.handle and rival.handle not in self._waiting_for_me:
                yield rival

    def deadlock(self, holders: set[str]) -> list[str]:
        """The sessions that would each wait for a lease of the next, if the claimant waited."""
        me = self._me.handle
        awaited = self._trace(through_queue=False)
        if (holder := next((handle for handle in awaited if handle in holders), None)) is None:
            return []
        cycle = [me, holder]
        while cycle[-1] != me:
            cycle.append(awaited[cycle[-1]])
        return cycle

    @cached_property
    def _waiting_for_me(self) -> dict[str, str]:
        return self._trace(through_queue=True)

    def _trace(self, *, through_queue: bool) -> dict[str, str]:
        """The sessions that wait for the claimant, nearest first, each with whom it waits for.

        It searches from the claimant's leases, so it ends at once if nobody wants any of them.
        """
        tx, me = self._tx, self._tx.me
        # Whoever waits for a reservation waits for its recipient, and not for its giver.
        leases = {me.handle: table.held_by(tx, [me.handle]) + table.reserved_for(tx, me)}
        awaited: dict[str, str] = {}
        reached: list[Waiter] = []
        while leases:
            found = [(w, holder) for holder in leases for w in self._excluded_by(leases[holder])]
            if through_queue:
                found += self._queued_behind(reached)
            reached = []
            for waiter, handle in found:
                if waiter.handle not in awaited:
                    awaited[waiter.handle] = handle
                    reached.append(waiter)
            leases = {waiter.handle: [] for waiter in reached}
            for lease in table.held_by(tx, list(leases)):
                leases[lease.handle].append(lease)
        return awaited

    def _excluded_by(self, leases: list[Lease]) -> Iterator[Waiter]:
        """The waiters that these leases of one session keep waiting."""
        groups: dict[tuple[object, ...], list[Lease]] = {}
        for lease in leases:
            groups.setdefault(lease.reach, []).append(lease)
        for group in groups.values():
            waiters = self._line.wanting(self._tx, [lease.key for lease in group])
            yield from (waiter for waiter in waiters if group[0].excludes(waiter.session))

    def _queued_behind(self, waiters: list[Waiter]) -> Iterator[tuple[Waiter, str]]:
        first: dict[str, Waiter] = {}
        for waiter in sorted(waiters, key=lambda waiter: waiter.place or 0, reverse=True):
            first |= dict.fromkeys(waiter.paths, waiter)
        for earlier in dict.fromkeys(first.values()):
            keys = [key for key in earlier.paths if first[key] is earlier]
            for later in self._line.wanting(self._tx, keys):
                if _came_before(earlier, later):
                    yield later, earlier.handle


def _came_before(one: Waiter, other: Waiter) -> bool:
    return other.place is None or (one.place is not None and one.place < other.place)
