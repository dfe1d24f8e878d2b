"""Compares sets of paths for an operation, in slices if that takes long."""

from collections.abc import Collection, Iterable

from hub.base.paths.matching import Matcher, Relation
from hub.base.paths.patterns import glob_covers, globs_overlap
from hub.engine.transaction import ReadTransaction


def overlapping(
    tx: ReadTransaction, others: Iterable[str], keys: Collection[str]
) -> dict[str, str]:
    """Those of `others` that overlap one of `keys`, each with such a key."""
    return _related(tx, others, keys, globs_overlap, wholly=False)


def covered(tx: ReadTransaction, others: Iterable[str], keys: Collection[str]) -> dict[str, str]:
    """Those of `others` that plainly lie within `keys`: the same, in a folder, or a match."""
    return _related(tx, others, keys, glob_covers, wholly=True)


def _related(
    tx: ReadTransaction,
    others: Iterable[str],
    keys: Collection[str],
    related: Relation,
    *,
    wholly: bool,
) -> dict[str, str]:
    if not keys or not (others := list(others)):
        return {}
    own = tuple(keys)
    matcher = tx.workspace.keep((related, own), lambda: Matcher(own, related, wholly=wholly))
    partners = matcher.partners
    if unknown := [other for other in others if other not in partners]:
        tx.workspace.compute(matcher.compare(unknown))
    return {other: partners[other] for other in others if partners[other]}
