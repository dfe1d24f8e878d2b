"""Finds a page of entries, at a cost that does not grow with the ledger.

Each filter is answered by a few sorted index scans, which are merged into one page.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from hub.base.batching import PAGE_BYTES
from hub.base.paths.matching import Matcher
from hub.ledger.entry import Opened, open_stored
from hub.oversight.history import overlapping_paths
from hub.oversight.history.overlapping_paths import SQL
from hub.oversight.history.selection import END, Selection, all_kinds
from hub.storage.sql import Sql

_ROWS_AT_ONCE = 100
_MANY_SCANS = 8
_MOST_FILTERED = 4096

NextIndexes = Callable[[int, int | None], list[int]]
"""Takes a count and an index, and returns that many indexes from beyond it."""


class Stored(NamedTuple):
    idx: int
    leaf: bytes
    salt: bytes | None
    prose: str | None
    hashes: bytes

    def opened(self) -> Opened:
        return open_stored(self.idx, self.leaf, self.prose)


class PageMerge:
    """The first `limit` indexes, in the reader's order, of all the scans so far."""

    def __init__(self, db: Sql, low: int, high: int, limit: int, newest_first: bool) -> None:
        self.db, self.limit, self.newest_first = db, limit, newest_first
        self.low, self.high = low, high
        self.found: list[int] = []

    @property
    def full(self) -> bool:
        return len(self.found) == self.limit

    def add(self, indexes: Iterable[int]) -> None:
        self.found = sorted({*self.found, *indexes}, reverse=self.newest_first)[: self.limit]
        # Later scans need only be read as far as they could still improve the page.
        if self.full and self.newest_first:
            self.low = self.found[-1]
        elif self.full:
            self.high = self.found[-1]

    def scan(self, query: str, **params: Any) -> None:
        """Merge in the first rows of an index scan. `query` ends with the column to order by."""
        ordered = f"{query} {'DESC' if self.newest_first else 'ASC'} LIMIT :limit"
        bounds = {"low": self.low, "high": self.high, "limit": self.limit}
        self.add(self.db.column(ordered, **bounds | params))


def page(
    db: Sql, wanted: Selection, limit: int, *, newest_first: bool = True, past: int | None = None
) -> tuple[list[Stored], bool]:
    """A page of stored entries, and whether more follow."""
    indexes = find(db, wanted, limit + 1, newest_first=newest_first, past=past)
    rows = fetch(db, indexes[:limit])
    return rows, len(rows) < len(indexes)


def find(
    db: Sql, wanted: Selection, limit: int, *, newest_first: bool = True, past: int | None = None
) -> list[int]:
    """The indexes of the first `limit` wanted entries that lie beyond the index `past`."""
    low, high = _index_bounds(db, wanted)
    if past is not None:
        low, high = (low, min(high, past - 1)) if newest_first else (max(low, past + 1), high)
    filters = {name: getattr(wanted, name) for name in ("since", "until", "agent", "handle")}
    kinds = wanted.kinds or all_kinds()
    bound = Sql(db.tx, **db.bound, **filters, kinds=list(kinds))
    merge = PageMerge(bound, low, high, limit, newest_first)
    if wanted.key:
        rest = replace(wanted, key="")

        def otherwise_wanted(count: int, last: int | None) -> list[int]:
            start = past if last is None else last
            return find(db, rest, count, newest_first=newest_first, past=start)

        _merge_path(merge, wanted.key, kinds, otherwise_wanted)
    elif wanted.handle:
        merge.scan(SQL.by_session)
    elif wanted.agent or wanted.kinds:
        for kind in kinds:
            merge.scan(SQL.by_agent if wanted.agent else SQL.by_kind, kind=kind)
    else:
        merge.scan(SQL.in_order)
    return merge.found


def fetch(db: Sql, indexes: list[int]) -> list[Stored]:
    """The entries at `indexes`, in that order: all of them, or as many as make a large page."""
    rows: list[Stored] = []
    size = 0
    for start in range(0, len(indexes), _ROWS_AT_ONCE):
        some = indexes[start : start + _ROWS_AT_ONCE]
        by_index = {row.idx: row for row in db.all(Stored, SQL.stored, indexes=some)}
        rows += [by_index[index] for index in some]
        size += sum(len(row.leaf) + len(row.prose or "") for row in by_index.values())
        if size > PAGE_BYTES:
            break
    return rows


def extent(db: Sql) -> int:
    """The size of a log, going by its entries. In a damaged one, the recorded size may differ."""
    last = db.value(SQL.last_index)
    return 0 if last is None else int(last) + 1


def _index_bounds(db: Sql, wanted: Selection) -> tuple[int, int]:
    """Indexes between which the wanted times lie, even where the hub's clock has stepped back."""
    low, high = 0, extent(db) - 1
    if wanted.since or wanted.until < END:
        skew = db.value(SQL.skew) or 0
        if (earlier := db.value(SQL.last_before, at=wanted.since - skew)) is not None:
            low = earlier + 1
        if (later := db.value(SQL.first_after, at=wanted.until + skew)) is not None:
            high = later - 1
    return low, high


def _merge_path(
    merge: PageMerge, key: str, kinds: tuple[str, ...], otherwise_wanted: NextIndexes
) -> None:
    within = overlapping_paths.within(merge.db, key)
    first = list(islice(within, _MANY_SCANS))
    # A large folder has too many paths to scan one by one. But it is touched often, so filtering
    # the nearest entries usually fills the page.
    if len(first) < _MANY_SCANS or not _filter_nearest(merge, key, otherwise_wanted):
        _scan_paths(merge, chain(first, within), kinds)
    _scan_paths(merge, overlapping_paths.around(merge.db, key), kinds)


def _scan_paths(merge: PageMerge, paths: Iterable[tuple[str, str]], kinds: tuple[str, ...]) -> None:
    db = merge.db

    @cache
    def authors_span(kind: str) -> tuple[int, int]:
        """The author's first and last entry, which bound the scan of a busy file's history."""
        if not (db.bound["agent"] or db.bound["handle"]):
            return 0, END
        [(first, last)] = db.rows(
            SQL.agent_span if db.bound["agent"] else SQL.session_span, kind=kind
        )
        return (END, 0) if first is None else (first, last)

    for key, kind in paths:
        if kind in kinds:
            low, high = authors_span(kind)
            merge.scan(
                SQL.by_path, key=key, kind=kind, low=max(low, merge.low), high=min(high, merge.high)
            )


def _filter_nearest(merge: PageMerge, key: str, otherwise_wanted: NextIndexes) -> bool:
    """Check the paths of the nearest entries. Returns whether that completed the page."""
    low_key, high_key = overlapping_paths.range_within(key)
    overlaps = Matcher([key]).matches
    count, past = 8 * merge.limit, None
    while count <= max(_MOST_FILTERED, 32 * merge.limit):
        indexes = otherwise_wanted(count, past)
        rows = merge.db.rows(SQL.paths_of, entries=indexes, low_key=low_key, high_key=high_key)
        merge.add(index for index, other in rows if overlaps(other))
        if merge.full or len(indexes) < count:
            return True
        count, past = 2 * count, indexes[-1]
    return False
