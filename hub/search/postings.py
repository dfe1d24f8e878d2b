"""Which documents hold a term, read from FTS5 and kept in memory while there is room."""

from array import array
from collections.abc import Callable

import numpy as np

from hub.search.arrays import Floats, Ints
from hub.search.ranking import PART_WEIGHT
from hub.search.terms import Terms

_CACHE_LIMIT = 4_000_000
_OVERHEAD = 50  # What a cached term costs beyond its occurrences.


class Postings:
    """An occurrence is stored as its slot * 2, plus 1 if the term is part of an identifier.

    Removed documents stay listed. `ProjectIndex.present` hides them.
    """

    def __init__(self, read: Callable[[str], str]) -> None:
        self._read = read
        self._cache: dict[str, array[int]] = {}
        self._cache_size = 0

    def add(self, slot: int, terms: Terms) -> None:
        for is_part, column in enumerate(terms):
            for term in column:
                if (cached := self._cache.get(term)) is not None:
                    cached.append(slot * 2 + is_part)
                    self._cache_size += 1

    def slots(self, term: str) -> Ints:
        """Every slot that holds `term`, once for each occurrence."""
        return self._occurrences(term) >> 1

    def counts(self, term: str) -> tuple[Ints, Floats]:
        """The slots that hold `term`, and how often each does."""
        occurrences = self._occurrences(term)
        slots = occurrences >> 1
        first = np.ones(len(slots), np.bool_)
        np.not_equal(slots[1:], slots[:-1], out=first[1:])
        weights = np.where(occurrences & 1, np.float32(PART_WEIGHT), np.float32(1))
        starts = np.flatnonzero(first)
        return slots[starts], np.add.reduceat(weights, starts)

    def _occurrences(self, term: str) -> Ints:
        return np.array(self.cached(term), np.intp)

    def cached(self, term: str) -> "array[int]":
        """A term's occurrences, read into the cache if they are not there."""
        cached = self._cache.get(term)
        if cached is None:
            if self._cache_size > _CACHE_LIMIT:
                self._cache.clear()
                self._cache_size = 0
            read = np.sort(np.fromstring(self._read(term), np.intc, sep=","))
            cached = self._cache[term] = array("i", read.tobytes())
            self._cache_size += len(cached) + _OVERHEAD
        return cached
