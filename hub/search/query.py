"""Ranks one shelf's documents for a question: gather candidates, then score those."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

import numpy as np

from hub.base.times import DAY, WEEK
from hub.search import ranking
from hub.search.arrays import Floats, Ints, Mask, largest
from hub.search.project_index import Shelf
from hub.search.terms import STOP_WORDS, author_term, terms_of

MOST_TERMS = 64
CANDIDATES = 100
_COMPARED_WHOLE = 10

# These tell something beside other words, so they are no stop words, but nothing by themselves.
_SLIGHT = """
above against below between down ever every few many may more most much must now off ok okay one
only out over own please same still through under until up upon without yes yet
"""
_COMMON = STOP_WORDS | set(terms_of(_SLIGHT).words)

# Work is often written up a few days after it was done, and authors live in other time zones.
_BEFORE, _AFTER = DAY, 4 * DAY

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_SPELLINGS = [
    re.compile(rf"\b{spelling}")
    for spelling in (
        rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
        rf"{_DAY} (?:of )?{_MONTH},? ?{_YEAR}",
        rf"{_MONTH} {_DAY},? ?{_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"on {_DAY} (?:of )?{_MONTH}",
        rf"on {_MONTH} {_DAY}",
        rf"(?:in|of|during|last) {_MONTH}",
    )
]
_RECENT = {"today": DAY, "yesterday": 2 * DAY, "this week": WEEK, "last week": 2 * WEEK}
_RECENT_WORDS = re.compile(rf"\b(?:{'|'.join(_RECENT)})\b")


class Meaning(NamedTuple):
    vector: Floats
    unrelated: float
    """The cosine that its model finds between unrelated texts."""


class Question:
    def __init__(self, text: str, meaning: Meaning | None = None) -> None:
        self.text = text
        self.meaning = meaning
        terms = terms_of(text)
        self.words, self.length = terms.words, terms.length
        weights = dict.fromkeys(terms.words, 1.0)
        for part in terms.parts:
            weights.setdefault(part, ranking.PART_WEIGHT)
        telling = {term: weight for term, weight in weights.items() if term not in STOP_WORDS}
        self.weights = dict(islice((telling or weights).items(), MOST_TERMS))
        self.is_vague = _COMMON.issuperset(weights)


def match_words(shelf: Shelf, question: Question) -> Floats:
    """For every slot, how much of the question its words cover, from 0 to 1."""
    scores = np.zeros(shelf.size, np.float32)
    mean_length = max(shelf.total_length, 1) / max(shelf.count, 1)
    whole = 0.0
    for term, weight in question.weights.items():
        slots, counts = shelf.postings.counts(term)
        worth = weight * ranking.rarity(int(np.count_nonzero(shelf.present[slots])), shelf.count)
        whole += worth
        if len(slots):
            # A part of a name in the question is matched in full by a part in the document.
            counts /= weight
            match = ranking.term_match(counts, shelf.length[slots], question.length, mean_length)
            scores[slots] += worth * match
    return scores / (whole or 1)


def best_by(scores: Floats, allowed: Mask, count: int) -> Ints:
    slots = np.flatnonzero((scores > 0) & allowed)
    return slots[largest(scores[slots], count)]


def rank(
    shelf: Shelf, question: Question, allowed: Mask, count: int, now: int
) -> tuple[Ints, Floats]:
    """The best `count` of the `allowed` slots, and their scores, in no order."""
    words = match_words(shelf, question)
    period = period_in(question.text, now, shelf.latest)
    slots = _candidates(shelf, question, words, allowed, period, max(CANDIDATES, count))
    scores: Floats = words[slots].astype(np.float64)
    if question.meaning and shelf.vectors:
        known = shelf.embedded[slots]
        cosines = shelf.vectors.cosines(question.meaning.vector, slots[known])
        meanings = ranking.meaning(cosines, question.meaning.unrelated)
        scores[known] = ranking.fuse(scores[known], meanings)
    if question.is_vague:
        scores = _only_whole_texts(shelf, question, slots, scores)
    scores = _with_context(shelf, slots, scores)
    by_named_author = shelf.holding([author_term(term) for term in question.weights])[slots]
    if by_named_author.any():
        scores = ranking.discount(scores, ~by_named_author, ranking.OTHER_AUTHOR)
    if period and (in_period := _within(shelf.at[slots], period)).any():
        scores = ranking.discount(scores, ~in_period, ranking.OTHER_TIME)
    best = best_by(scores, allowed[slots], count)
    return slots[best], ranking.calibrate(scores[best])


def _candidates(
    shelf: Shelf,
    question: Question,
    words: Floats,
    allowed: Mask,
    period: tuple[int, int] | None,
    count: int,
) -> Ints:
    """The best by words and by meaning, and their neighbours, in ascending order."""
    found = [best_by(words, allowed, count)]
    if period:
        found.append(best_by(words, allowed & _within(shelf.at[: shelf.size], period), count))
    if question.meaning and shelf.vectors:
        embedded = allowed & shelf.embedded[: shelf.size]
        found.append(shelf.vectors.nearest(question.meaning.vector, embedded, count))
    best = np.concatenate(found)
    chosen = np.zeros(shelf.size, np.bool_)
    chosen[best] = chosen[shelf.before[best]] = chosen[shelf.after[best]] = True
    return np.flatnonzero(chosen & allowed)


def _only_whole_texts(shelf: Shelf, question: Question, slots: Ints, scores: Floats) -> Floats:
    """Common words say nothing of a document, unless they are all that it says."""
    weights = np.full(len(slots), ranking.VAGUE_WEIGHT)
    for place in largest(scores, _COMPARED_WHOLE).tolist() if question.words else ():
        if terms_of(shelf.stored.document(int(slots[place])).text).words == question.words:
            weights[place] = 1
    weighted: Floats = scores * weights
    return weighted


def _within(times: Ints, period: tuple[int, int]) -> Mask:
    return (times >= period[0]) & (times < period[1])


def _with_context(shelf: Shelf, slots: Ints, own: Floats) -> Floats:
    by_slot = np.zeros(shelf.size)
    by_slot[slots] = own
    neighbour = np.zeros(len(slots))
    for distance, weight in ranking.NEIGHBOURS.items():
        others = slots
        for _ in range(abs(distance)):
            others = (shelf.before if distance < 0 else shelf.after)[others]
        np.maximum(neighbour, weight * by_slot[others], out=neighbour)
    sittings = shelf.sitting[slots]
    best_of_sitting = np.zeros(shelf.size)
    np.maximum.at(best_of_sitting, sittings, own)
    return ranking.in_context(own, neighbour, best_of_sitting[sittings])


def period_in(query: str, now: int, latest: int) -> tuple[int, int] | None:
    """When an answer was probably written. A date with no year is the last before `latest`."""
    text = query[:1000].lower()
    for spelling in _SPELLINGS:
        if match := spelling.search(text):
            with suppress(ValueError):  # Such as 30 February, or a version that looks like a date.
                return _around(match.groupdict(), latest)
    if match := _RECENT_WORDS.search(text):
        return now - _RECENT[match[0]], now + DAY
    return None


def _around(date: dict[str, str], latest: int) -> tuple[int, int]:
    name = date["month"]
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    day = int(date.get("day") or 1)
    last = datetime.fromtimestamp(latest // 1000, UTC)
    year = int(date.get("year") or last.year - ((month, day) > (last.month, last.day)))
    start = int(datetime(year, month, day, tzinfo=UTC).timestamp()) * 1000
    return start - _BEFORE, start + (1 if date.get("day") else 31) * DAY + _AFTER
