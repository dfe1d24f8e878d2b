"""Overlap by trying every pair of alternatives, for checking the indexes that avoid that."""

from hub.base.paths.patterns import globs, globs_overlap


def overlap(one, other):
    return any(globs_overlap(a, b) for a in globs(one) for b in globs(other))
