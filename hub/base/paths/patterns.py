"""Whether two paths or patterns overlap: exactly, and in polynomial time."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from hub.errors import Invalid

T = TypeVar("T")
Glob = tuple[str, ...]
"""The segments of a path or pattern that has no braces."""

MAX_EXPANSIONS = 256
ANY_DEPTH = "**"


def expand_braces(pattern: str) -> list[str]:
    """As a shell does: braces that are unmatched, or hold no comma, are plain characters."""
    if "," not in pattern:
        return [pattern]
    tokens = re.split(r"([{},])", pattern)
    opened: list[int] = []
    paired: set[int] = set()
    for place, token in enumerate(tokens):
        if token == "{":
            opened.append(place)
        elif token == "}" and opened:
            paired |= {opened.pop(), place}

    # For each open group: its options so far, each with every spelling that it has.
    groups: list[list[list[str]]] = [[[""]]]
    for place, token in enumerate(tokens):
        if token == "{" and place in paired:
            groups.append([[""]])
        elif token == "," and len(groups) > 1:
            groups[-1].append([""])
        elif token:
            endings = _spellings(groups.pop()) if place in paired else [token]
            beginnings = groups[-1][-1]
            if len(beginnings) * len(endings) > MAX_EXPANSIONS:
                raise Invalid(
                    f"{pattern[:80]!r} has more than {MAX_EXPANSIONS} brace expansions. "
                    "Use a wildcard or a folder."
                )
            groups[-1][-1] = [start + end for start in beginnings for end in endings]
    return groups[0][0]


def _spellings(options: list[list[str]]) -> list[str]:
    if len(options) == 1:
        return [f"{{{spelling}}}" for spelling in options[0]]
    return [spelling for option in options for spelling in option]


@lru_cache(maxsize=4096)
def globs(key: str) -> tuple[Glob, ...]:
    """Each brace expansion of a normalised path, in segments."""
    return tuple(dict.fromkeys(map(_segments, expand_braces(key))))


def _segments(spelling: str) -> Glob:
    segments: list[str] = []
    for segment in (spelling + ANY_DEPTH if spelling.endswith("/") else spelling).split("/"):
        is_repeat = segment == ANY_DEPTH and segments[-1:] == [ANY_DEPTH]
        if segment not in ("", ".") and not is_repeat:
            segments.append(segment)
    return tuple(segments) or (ANY_DEPTH,)


@lru_cache(maxsize=4096)
def is_literal(glob: Glob) -> bool:
    text = "".join(glob)
    return "*" not in text and "?" not in text


def is_plain(key: str) -> bool:
    """Whether it names one file or bare folder."""
    return len(spellings := globs(key)) == 1 and is_literal(spellings[0])


def _lies_under(folder: Glob, glob: Glob) -> bool:
    return glob[: len(folder)] == folder


def globs_overlap(a: Glob, b: Glob) -> bool:
    """Whether some path matches both, or one is a bare name that the other lies under."""
    a_is_literal, b_is_literal = is_literal(a), is_literal(b)
    if (a_is_literal and _lies_under(a, b)) or (b_is_literal and _lies_under(b, a)):
        return True
    return not (a_is_literal and b_is_literal) and _paths_meet(a, b)


def glob_covers(wide: Glob, narrow: Glob) -> bool:
    """Whether `narrow` plainly lies within `wide`: the same, under its folder, or a match."""
    if wide[-1] == ANY_DEPTH and _lies_under(wide[:-1], narrow):
        return True
    if is_literal(wide):
        return _lies_under(wide, narrow)
    return wide == narrow or (is_literal(narrow) and _paths_meet(wide, narrow))


def _paths_meet(a: Glob, b: Glob) -> bool:
    return _meet(_split_at_any_depth(a), _split_at_any_depth(b), _names_meet)


@lru_cache(maxsize=4096)
def _split_at_any_depth(glob: Glob) -> list[Glob]:
    cuts = [-1, *(place for place, name in enumerate(glob) if name == ANY_DEPTH), len(glob)]
    return [glob[start + 1 : end] for start, end in pairwise(cuts)]


@lru_cache(maxsize=4096)
def _names_meet(a: str, b: str) -> bool:
    return _meet(a.split("*"), b.split("*"), _characters_meet)


def _characters_meet(a: str, b: str) -> bool:
    return a == b or a == "?" or b == "?"


@lru_cache(maxsize=4096)
def _finder(run: str) -> re.Pattern[str]:
    return re.compile("".join("." if c == "?" else f"[?{re.escape(c)}]" for c in run))


def _meet(
    a: Sequence[Sequence[T]], b: Sequence[Sequence[T]], items_meet: Callable[[T, T], bool]
) -> bool:
    """Whether some sequence matches both, each given as the runs between its stars.

    It serves characters around `*` and segments around `**` alike.
    """
    if len(a) < len(b):
        a, b = b, a
    starts_agree = all(map(items_meet, a[0], b[0]))
    if len(a) == 1:
        return starts_agree and len(a[0]) == len(b[0])
    if not (starts_agree and all(map(items_meet, a[-1][::-1], b[-1][::-1]))):
        return False
    if len(b) > 1:
        return True  # Each one's stars can swallow the other's middle.
    # `b` has a fixed length. The earliest place for each run leaves most room for the rest.
    fixed = b[0]
    place, end = len(a[0]), len(fixed) - len(a[-1])
    for run in filter(None, a[1:-1]):  # Two stars in a row are as good as one.
        if isinstance(run, str) and isinstance(fixed, str):  # The same search, at the speed of C.
            found = _finder(run).search(fixed, place)
            place = found.start() if found else end + 1
        while place + len(run) <= end and not all(map(items_meet, run, fixed[place:])):
            place += 1
        place += len(run)
    return place <= end
