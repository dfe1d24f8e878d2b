"""The fixed text of a pattern, by which an index finds the few leases that it might overlap.

Two patterns can overlap only if one's head starts the other's and one's tail ends the other's,
and a name matches a pattern only if it contains the pattern's needle. These are stored, so a
change to them needs a migration.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from os.path import commonprefix
from typing import Any, NamedTuple

from hub.base.paths.patterns import ANY_DEPTH, Glob, globs, is_literal
from hub.base.paths.spelling import AFTER_EVERY_CHARACTER

# Each start of a path is one look-up. Past this length, only whole folders are looked up.
_ANY_CUT = 128
_MOST_SPANS = 16
_LONGEST_TAIL = 32


class Span(NamedTuple):
    head: str
    """The text before the first wildcard."""
    tail: str
    """The text after the last one, reversed."""
    needle: str
    """The longest text between wildcards and slashes."""
    literal: bool


@lru_cache(maxsize=4096)
def spans(key: str) -> Sequence[Span]:
    """One span for each distinct head. Alternatives with one head keep only what they agree in."""
    by_head: dict[str, Span] = {}
    for glob in globs(key):
        span = span_of(glob)
        if twin := by_head.get(span.head):
            needle = span.needle if span.needle == twin.needle else ""
            span = Span(span.head, span.tail if span.tail == twin.tail else "", needle, False)
        by_head[span.head] = span
    if len(by_head) > _MOST_SPANS:
        return [_vague(commonprefix(list(by_head)))]  # noqa: RUF071 - by character
    return list(by_head.values())


def searches(key: str) -> Sequence[Span]:
    """The spans to look up. A few alternatives are each looked up, since that filters better."""
    alternatives = globs(key)
    is_few = 1 < len(alternatives) <= _MOST_SPANS
    return [span_of(glob) for glob in alternatives] if is_few else spans(key)


def common_head(key: str) -> str:
    """The fixed text with which all of its alternatives start."""
    return commonprefix([span.head for span in spans(key)])  # noqa: RUF071 - by character


def _vague(head: str) -> Span:
    """A span that says only how a pattern starts, cut where look-ups will find it."""
    return Span(head[: max(_ANY_CUT, head.rfind("/"))], "", "", False)


def span_of(glob: Glob) -> Span:
    text = "/".join(glob)
    if is_literal(glob):
        return Span(text, text[::-1][:_LONGEST_TAIL], "", True)
    # `**` can stand for no segment at all, and then takes its slash with it.
    trimmed = text.removesuffix("/**") + "*" if glob[-1] == ANY_DEPTH else text
    runs = re.split(r"[*?]", re.sub(r"(?<![^/])\*\*/", "*", trimmed))
    if len(runs[0]) > _ANY_CUT:
        return _vague(runs[0])
    needle = max(re.split(r"[*?/]", text), key=len)[:_LONGEST_TAIL]
    return Span(runs[0], runs[-1][::-1][:_LONGEST_TAIL], needle, False)


def search_terms(span: Span) -> dict[str, Any]:
    """The parameters of the `near` query, which finds a superset of what overlaps `span`."""
    head = span.head
    heads = ["", *accumulate(head[:_ANY_CUT])]
    if len(head) > _ANY_CUT:
        heads += [head[:cut] for cut in range(_ANY_CUT + 1, len(head)) if head[cut] == "/"] + [head]
    return {
        "heads": heads,
        "name": head if span.literal else "",
        "tail": span.tail,
        "needle": span.needle,
        # Below a bare name lies everything that starts with it and a slash, whatever its tail.
        "low": head + "/" if span.literal else head,
        "high": head + "0" if span.literal else head + AFTER_EVERY_CHARACTER,
        "tail_below": "" if span.literal else span.tail,
    }
