"""Whose turn comes first, and who waits for whom. It is read from the tables, so never stale."""

from collections.abc import Iterator
from functools import cached_property

from hub.core.call import View
from hub.leases import table
from hub.leases.queue import Line, Waiter
from hub.leases.table import Lease


class Turn:
    """The place of one claim among the waiters."""

    def __init__(self, view: View, line: Line, claimant: Waiter) -> None:
        self._view, self._line, self._me = view, line, claimant

    def ahead(self, *, latest_first: bool = False) -> Iterator[Waiter]:
        """The earlier waiters for the same paths, whose turn comes first.

        One that waits for the claimant anyway is passed: to queue behind it would be a deadlock.
        """
        me, previous = self._me, None
        for rival in self._line.wanting(self._view, me.paths, latest_first=latest_first):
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

        Going backwards, it ends at once for a claimant that holds nothing that others want.
        """
        view, me = self._view, self._view.me
        # A reservation is as good as its recipient's, and its giver has no say in it.
        leases = {me.handle: table.held_by(view, [me.handle]) + table.reserved_for(view, me)}
        awaited: dict[str, str] = {}
        reached: list[Waiter] = []
        while leases:
            found = [(w, holder) for holder in leases for w in self._kept_off(leases[holder])]
            if through_queue:
                found += self._queued_behind(reached)
            reached = []
            for waiter, handle in found:
                if waiter.handle not in awaited:
                    awaited[waiter.handle] = handle
                    reached.append(waiter)
            leases = {waiter.handle: [] for waiter in reached}
            for lease in table.held_by(view, list(leases)):
                leases[lease.handle].append(lease)
        return awaited

    def _kept_off(self, leases: list[Lease]) -> Iterator[Waiter]:
        """The waiters that these leases of one session keep waiting."""
        groups: dict[tuple[object, ...], list[Lease]] = {}
        for lease in leases:
            groups.setdefault(lease.reach, []).append(lease)
        for group in groups.values():
            waiters = self._line.wanting(self._view, [lease.key for lease in group])
            yield from (waiter for waiter in waiters if group[0].excludes(waiter.session))

    def _queued_behind(self, waiters: list[Waiter]) -> Iterator[tuple[Waiter, str]]:
        first: dict[str, Waiter] = {}
        for waiter in sorted(waiters, key=lambda waiter: waiter.place or 0, reverse=True):
            first |= dict.fromkeys(waiter.paths, waiter)
        for earlier in dict.fromkeys(first.values()):
            keys = [key for key in earlier.paths if first[key] is earlier]
            for later in self._line.wanting(self._view, keys):
                if _came_before(earlier, later):
                    yield later, earlier.handle


def _came_before(one: Waiter, other: Waiter) -> bool:
    return other.place is None or (one.place is not None and one.place < other.place)
