"""Finds the entries that touch a file, a folder or a pattern."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, islice

from hub.audit import path_runs
from hub.audit.best import Best
from hub.audit.path_runs import SQL
from hub.audit.selection import END
from hub.leases.matching import Matcher

_MANY_RUNS = 8
_MOST_SIFTED = 4096

Pager = Callable[[int, int | None], list[int]]
"""Given how many and an index to go past, the next indexes."""


def offer(best: Best, key: str, kinds: tuple[str, ...], otherwise_wanted: Pager) -> None:
    within = path_runs.within(best.db, key)
    first = list(islice(within, _MANY_RUNS))
    # A large folder has too many runs to visit, but it is seldom left alone for long.
    if len(first) < _MANY_RUNS or not _sift(best, key, otherwise_wanted):
        _offer_runs(best, chain(first, within), kinds)
    _offer_runs(best, path_runs.around(best.db, key), kinds)


def _offer_runs(best: Best, runs: Iterable[tuple[str, str]], kinds: tuple[str, ...]) -> None:
    db = best.db

    @cache
    def makers_span(kind: str) -> tuple[int, int]:
        """So that a busy file's whole history is not read for one session's part in it."""
        if not (db.bound["agent"] or db.bound["handle"]):
            return 0, END
        [(first, last)] = db.rows(
            SQL.agent_span if db.bound["agent"] else SQL.session_span, kind=kind
        )
        return (END, 0) if first is None else (first, last)

    for key, kind in runs:
        if kind in kinds:
            low, high = makers_span(kind)
            best.offer(
                SQL.by_path, key=key, kind=kind, low=max(low, best.low), high=min(high, best.high)
            )


def _sift(best: Best, key: str, otherwise_wanted: Pager) -> bool:
    """Try the nearest entries that pass the other filters. Says whether that settled the page."""
    low_key, high_key = path_runs.range_within(key)
    overlaps = Matcher([key]).matches
    count, past = 8 * best.limit, None
    while count <= max(_MOST_SIFTED, 32 * best.limit):
        indexes = otherwise_wanted(count, past)
        rows = best.db.rows(SQL.paths_of, entries=indexes, low_key=low_key, high_key=high_key)
        best.add(index for index, other in rows if overlaps(other))
        if best.full or len(indexes) < count:
            return True
        count, past = 2 * count, indexes[-1]
    return False
