"""Compares sets of paths for an operation, in slices if that takes long."""

from collections.abc import Collection, Iterable

from hub.core.call import View
from hub.leases.matching import Matcher, Relation
from hub.leases.patterns import glob_covers, globs_overlap


def overlapping(view: View, others: Iterable[str], keys: Collection[str]) -> dict[str, str]:
    """Those of `others` that overlap one of `keys`, each with such a key."""
    return _related(view, others, keys, globs_overlap, wholly=False)


def covered(view: View, others: Iterable[str], keys: Collection[str]) -> dict[str, str]:
    """Those of `others` that plainly lie within `keys`: the same, in a folder, or a match."""
    return _related(view, others, keys, glob_covers, wholly=True)


def _related(
    view: View, others: Iterable[str], keys: Collection[str], related: Relation, *, wholly: bool
) -> dict[str, str]:
    if not keys or not (others := list(others)):
        return {}
    own = tuple(keys)
    matcher = view.workspace.keep((related, own), lambda: Matcher(own, related, wholly=wholly))
    partners = matcher.partners
    if unknown := [other for other in others if other not in partners]:
        view.workspace.compute(matcher.compare(unknown))
    return {other: partners[other] for other in others if partners[other]}
