"""Scores from 0 to 1 that mean the same for every query. Pure functions.

Nothing is scaled by the best hit. A match is measured against the best possible one: a document
that says exactly what the query says.
"""

import math

import numpy as np

from hub.search.arrays import Floats, Ints, Mask

# Words: BM25's saturation and length penalty, and what merely containing a term is worth.
K1, B, PRESENCE = 1.2, 0.5, 0.4
# How much a part of an identifier counts, and a word of the title, against a word of the text.
PART_WEIGHT = 0.5
TITLE_WEIGHT = 2

MEANING_WEIGHT = 0.5
# Less similarity than this, without a shared word, is noise.
FAINTEST_MEANING = 0.15

# Context: how far a hit moves towards the best of its neighbours, and of its burst.
NEIGHBOUR_PULL, BURST_PULL = 0.4, 0.25
# An answer follows its question more often than it precedes it.
NEIGHBOURS = {-2: 0.8, -1: 1.0, 1: 0.7, 2: 0.55}
MOST_LIFT = 1.5
# Context lifts no hit past this, so only a hit's own text can make it "already known".
CONTEXT_CEILING = 0.5

# What remains of a hit's odds when the query names another author, or another time.
OTHER_AUTHOR, OTHER_TIME = 0.5, 0.3

# What remains of a hit when the query has only common words, and is not the hit's whole text.
VAGUE_WEIGHT = 0.1

# In a young log, pretend there are more documents: three are no measure of a word's rarity.
_PRIOR_DOCUMENTS = 30
_CURVE = 1.5


def rarity(holders: int, documents: int) -> float:
    return math.log(1 + (documents + _PRIOR_DOCUMENTS - holders) / (holders + 1))


def term_match(counts: Floats, lengths: Ints, query_length: int, mean_length: float) -> Floats:
    """Each document's BM25 for one term, as a share of what the query itself would earn."""
    fixed, per_word = K1 * (1 - B), K1 * B / mean_length
    ideal = 1 / (1 + fixed + per_word * query_length)
    earned = counts / (counts + fixed + per_word * lengths)
    return PRESENCE + (1 - PRESENCE) * np.minimum(earned / ideal, 1)


def meaning(cosines: Floats, unrelated: float) -> Floats:
    """Similarity from 0 to 1, given the cosine that the model finds between unrelated texts."""
    return np.clip((cosines - unrelated) / (1 - unrelated), 0, 1)


def fuse(words: Floats, meanings: Floats) -> Floats:
    fused = (1 - MEANING_WEIGHT) * words + MEANING_WEIGHT * meanings
    return np.where((words > 0) | (meanings >= FAINTEST_MEANING), fused, 0)


def in_context(own: Floats, neighbour: Floats, burst: Floats) -> Floats:
    """Lift a hit towards better ones written around it, but not past them. Zero stays zero."""
    lift = NEIGHBOUR_PULL * np.maximum(np.minimum(neighbour, CONTEXT_CEILING) - own, 0)
    lift += BURST_PULL * np.maximum(np.minimum(burst, CONTEXT_CEILING) - own - lift, 0)
    lifted: Floats = own + np.minimum(lift, MOST_LIFT * own)
    return lifted


def discount(scores: Floats, where: Mask, odds: float) -> Floats:
    """Multiply the odds of some hits, which leaves a perfect match perfect."""
    return np.where(where, scores * odds / (scores * odds + 1 - scores), scores)


def calibrate(scores: Floats) -> Floats:
    """Stretch the scale so that a restatement in other words passes 0.75. Keeps the order."""
    return 1 - (1 - np.clip(scores, 0, 1)) ** _CURVE
