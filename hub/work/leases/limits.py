"""How many paths one request may name and one session may hold.

Granting or ending leases is one transaction, for which other projects wait.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from hub.base.paths.patterns import expand_braces
from hub.base.paths.spelling import index_key, normalise
from hub.engine.transaction import ReadTransaction
from hub.errors import TooLarge
from hub.work.leases import table

MOST_IN_A_REQUEST = 1000
MOST_HELD = 2000
_CHARACTERS_OF_A_PATH = 128
_COUNTING = "counting each brace alternative, and a long path once for every 128 characters"
_SESSIONS_REMEMBERED = 10_000


def size_of(paths: Iterable[str]) -> int:
    return sum(
        1 + (len(spelling) - 1) // _CHARACTERS_OF_A_PATH if spelling else 1
        for path in paths
        for spelling in expand_braces(path)
    )


def fitting(paths: Iterable[str]) -> list[str]:
    """As many of the first of `paths` as one request may name."""
    paths = list(paths)
    sizes = accumulate(size_of([path]) for path in paths)
    return [path for path, size in zip(paths, sizes, strict=True) if size <= MOST_IN_A_REQUEST]


def by_key(paths: Sequence[str], checkout: str) -> dict[str, str]:
    """The distinct paths of a request, normalised, in order."""
    distinct: dict[str, str] = {}
    size = 0
    for path in paths:
        relative = normalise(path, checkout)
        if (size := size + size_of([relative])) > MOST_IN_A_REQUEST:
            raise TooLarge(
                f"A request may name {MOST_IN_A_REQUEST:,} paths, {_COUNTING}. Name folders.",
                "too_many_paths",
            )
        distinct.setdefault(index_key(relative), relative)
    return distinct


TOO_MANY_HELD = (
    f"A session may hold {MOST_HELD:,} paths, {_COUNTING}. Release some, or claim folders instead."
)


class Holdings:
    """An upper bound on what each session holds, so that a claim seldom has to count it."""

    def __init__(self) -> None:
        self._at_most: dict[tuple[str, str], int] = {}

    def make_room(self, tx: ReadTransaction, wanted: dict[str, str]) -> bool:
        """Count `wanted` as the caller's, unless it would then hold too much."""
        session = tx.log, tx.me.handle
        size = self._at_most.get(session, MOST_HELD) + size_of(wanted.values())
        if size > MOST_HELD:
            held = table.paths_of(tx, tx.me.handle)
            size = size_of((held | wanted).values())
            if size > MOST_HELD and not wanted.keys() <= held.keys():
                return False
        if len(self._at_most) > _SESSIONS_REMEMBERED:
            self._at_most.clear()
        self._at_most[session] = size
        return True
