"""Ranks one log's documents for a question: gathers candidates, then scores them."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from hub.search import ranking
from hub.search.arrays import Floats, Ints, Mask, largest
from hub.search.periods import period_in
from hub.search.project_index import ProjectIndex
from hub.search.terms import STOP_WORDS, author_term, terms_of

MOST_TERMS = 64
CANDIDATES = 100
_COMPARED_WHOLE = 10

# These matter beside other words, so they are not stop words. A query of only these is vague.
_WEAK_WORDS = """
above against below between down ever every few many may more most much must now off ok okay one
only out over own please same still through under until up upon without yes yet
"""
_COMMON_WORDS = STOP_WORDS | set(terms_of(_WEAK_WORDS).words)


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
        content = {term: weight for term, weight in weights.items() if term not in STOP_WORDS}
        self.weights = dict(islice((content or weights).items(), MOST_TERMS))
        self.is_vague = _COMMON_WORDS.issuperset(weights)


def match_words(project: ProjectIndex, question: Question) -> Floats:
    """For every slot, how much of the question its words cover, from 0 to 1."""
    scores = np.zeros(project.size, np.float32)
    mean_length = max(project.total_length, 1) / max(project.count, 1)
    whole = 0.0
    for term, weight in question.weights.items():
        slots, counts = project.postings.counts(term)
        worth = weight * ranking.rarity(
            int(np.count_nonzero(project.present[slots])), project.count
        )
        whole += worth
        if len(slots):
            # A part of a name in the question is matched in full by a part in the document.
            counts /= weight
            match = ranking.term_match(counts, project.length[slots], question.length, mean_length)
            scores[slots] += worth * match
    return scores / (whole or 1)


def highest(scores: Floats, allowed: Mask, count: int) -> Ints:
    """The places of the `count` highest allowed scores above zero, in no order."""
    slots = np.flatnonzero((scores > 0) & allowed)
    return slots[largest(scores[slots], count)]


def rank(
    project: ProjectIndex, question: Question, allowed: Mask, count: int, now: int
) -> tuple[Ints, Floats]:
    """The best `count` of the `allowed` slots, and their scores, in no order."""
    words = match_words(project, question)
    period = period_in(question.text, now, project.latest)
    slots = _candidates(project, question, words, allowed, period, max(CANDIDATES, count))
    scores: Floats = words[slots].astype(np.float64)
    if question.meaning and project.vectors:
        known = project.embedded[slots]
        cosines = project.vectors.cosines(question.meaning.vector, slots[known])
        meanings = ranking.meaning(cosines, question.meaning.unrelated)
        scores[known] = ranking.fuse(scores[known], meanings)
    if question.is_vague:
        scores = _discount_vague(project, question, slots, scores)
    scores = _with_context(project, slots, scores)
    by_named_author = project.holding([author_term(term) for term in question.weights])[slots]
    if by_named_author.any():
        scores = ranking.discount(scores, ~by_named_author, ranking.OTHER_AUTHOR)
    if period and (in_period := _within(project.at[slots], period)).any():
        scores = ranking.discount(scores, ~in_period, ranking.OTHER_TIME)
    best = highest(scores, allowed[slots], count)
    return slots[best], ranking.calibrate(scores[best])


def _candidates(
    project: ProjectIndex,
    question: Question,
    words: Floats,
    allowed: Mask,
    period: tuple[int, int] | None,
    count: int,
) -> Ints:
    """The best by words and by meaning, and their neighbours, in ascending order."""
    found = [highest(words, allowed, count)]
    if period:
        found.append(highest(words, allowed & _within(project.at[: project.size], period), count))
    if question.meaning and project.vectors:
        embedded = allowed & project.embedded[: project.size]
        found.append(project.vectors.nearest(question.meaning.vector, embedded, count))
    best = np.concatenate(found)
    chosen = np.zeros(project.size, np.bool_)
    chosen[best] = chosen[project.before[best]] = chosen[project.after[best]] = True
    return np.flatnonzero(chosen & allowed)


def _discount_vague(
    project: ProjectIndex, question: Question, slots: Ints, scores: Floats
) -> Floats:
    """Lower the scores for a vague question, except where it is a document's whole text."""
    weights = np.full(len(slots), ranking.VAGUE_WEIGHT)
    for place in largest(scores, _COMPARED_WHOLE).tolist() if question.words else ():
        if terms_of(project.stored.document(int(slots[place])).text).words == question.words:
            weights[place] = 1
    weighted: Floats = scores * weights
    return weighted


def _within(times: Ints, period: tuple[int, int]) -> Mask:
    return (times >= period[0]) & (times < period[1])


def _with_context(project: ProjectIndex, slots: Ints, own: Floats) -> Floats:
    """Raise each score towards those of its neighbours, and the best of its burst."""
    by_slot = np.zeros(project.size)
    by_slot[slots] = own
    neighbour = np.zeros(len(slots))
    for distance, weight in ranking.NEIGHBOURS.items():
        others = slots
        for _ in range(abs(distance)):
            others = (project.before if distance < 0 else project.after)[others]
        np.maximum(neighbour, weight * by_slot[others], out=neighbour)
    bursts = project.burst[slots]
    best_of_burst = np.zeros(project.size)
    np.maximum.at(best_of_burst, bursts, own)
    return ranking.in_context(own, neighbour, best_of_burst[bursts])
