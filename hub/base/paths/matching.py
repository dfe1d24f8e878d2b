"""Compares many paths with many others, without trying every pair. It does no I/O."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from hub.base.paths.patterns import Glob, globs, globs_overlap
from hub.base.paths.spans import Span, span_of
from hub.base.paths.spelling import AFTER_EVERY_CHARACTER

T = TypeVar("T")

Relation = Callable[[Glob, Glob], bool]


class HeadIndex(Generic[T]):
    """Things filed under a text, such as the fixed start of their path."""

    def __init__(self) -> None:
        self._filed: dict[str, dict[T, None]] = {}
        self._heads: list[str] = []
        self._lengths: set[int] = set()

    def add(self, head: str, thing: T) -> None:
        if head not in self._filed:
            self._filed[head] = {}
            insort(self._heads, head)
            self._lengths.add(len(head))
        self._filed[head][thing] = None

    def remove(self, head: str, thing: T) -> None:
        del self._filed[head][thing]
        if not self._filed[head]:
            del self._filed[head], self._heads[bisect_left(self._heads, head)]

    def near(self, head: str) -> Iterator[T]:
        """Whatever has a head that starts `head`, or that starts with it."""
        for length in self._lengths:
            if length < len(head):
                yield from self._filed.get(head[:length], ())
        first = bisect_left(self._heads, head)
        for other in self._heads[first : bisect_left(self._heads, head + AFTER_EVERY_CHARACTER)]:
            yield from self._filed[other]


class _Alternative(NamedTuple):
    key: str
    glob: Glob
    span: Span


class _Alternatives:
    """The brace alternatives of some keys, by head and then by tail."""

    def __init__(self) -> None:
        self._heads = HeadIndex[str]()
        self._by_head: dict[str, HeadIndex[_Alternative]] = {}

    def add(self, alternative: _Alternative) -> None:
        head = alternative.span.head
        if head not in self._by_head:
            self._by_head[head] = HeadIndex()
            self._heads.add(head, head)
        self._by_head[head].add(alternative.span.tail, alternative)

    def near(self, span: Span) -> Iterator[_Alternative]:
        """Every one that may overlap `span`."""
        for head in self._heads.near(span.head):
            # Below a bare name lies everything that starts with it and a slash, whatever its tail.
            if (span.literal and head.startswith(f"{span.head}/")) or span.head.startswith(
                f"{head}/"
            ):
                yield from self._by_head[head].near("")
            elif span.literal:
                found = self._by_head[head].near(span.tail)
                yield from [one for one in found if one.span.needle in span.head]
            else:
                yield from self._by_head[head].near(span.tail)


class Matcher:
    """Finds, for other keys, one of its own keys to which they are related.

    It works in steps that can be paused, and remembers every answer.
    """

    def __init__(
        self, keys: Collection[str], related: Relation = globs_overlap, *, wholly: bool = False
    ) -> None:
        """With `wholly`, every alternative of the other key must be related, and not just one."""
        self.partners: dict[str, str] = {key: key for key in keys}
        """For each key that was compared, one of this matcher's, or an empty text."""
        self._keys, self._related, self._wholly = keys, related, wholly
        self._own: _Alternatives | None = None

    def matches(self, other: str) -> bool:
        """The answer for one key, without a pause."""
        if other not in self.partners:
            deque(self.compare([other]), maxlen=0)
        return bool(self.partners[other])

    def compare(self, others: Iterable[str]) -> Iterator[None]:
        """Fill in `partners` for `others`."""
        if self._own is None:
            own = _Alternatives()
            for key in self._keys:
                for glob in globs(key):
                    own.add(_Alternative(key, glob, span_of(glob)))
                    yield
            self._own = own
        for other in others:
            partner = ""
            for glob in globs(other):
                partner = ""
                for candidate in self._own.near(span_of(glob)):
                    if self._related(candidate.glob, glob):
                        partner = candidate.key
                        break
                    yield
                if bool(partner) != self._wholly:
                    break
                yield
            self.partners[other] = partner
            yield
