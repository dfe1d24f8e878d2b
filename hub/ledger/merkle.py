"""RFC 6962 tree hashing and proofs, free of I/O: the caller fetches the hashes that they need."""

from collections.abc import Mapping, Sequence
from functools import reduce
from hashlib import sha256

HASH_SIZE = 32

Span = tuple[int, int]
"""The leaves from the first index up to, but not including, the second."""


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def split_hashes(packed: bytes) -> list[bytes]:
    return [packed[start : start + HASH_SIZE] for start in range(0, len(packed), HASH_SIZE)]


def fold(subtrees: Sequence[bytes]) -> bytes:
    """The root over adjacent complete subtrees, given largest first."""
    if not subtrees:
        return sha256().digest()
    return reduce(lambda right, left: node_hash(left, right), reversed(subtrees))


class Frontier:
    """All that appending needs of a tree: one complete subtree per set bit of its size."""

    def __init__(self, size: int = 0, packed: bytes = b"") -> None:
        self.size = size
        self.subtrees = split_hashes(packed)

    def append(self, leaf: bytes) -> bytes:
        """Add a leaf. Returns its hash and those of the subtrees that it completes, by level.

        So the subtree `(level, n)` is hash number `level` of leaf `((n + 1) << level) - 1`.
        """
        completed = [leaf_hash(leaf)]
        position = self.size
        while position & 1:
            completed.append(node_hash(self.subtrees.pop(), completed[-1]))
            position >>= 1
        self.subtrees.append(completed[-1])
        self.size += 1
        return b"".join(completed)

    def root(self) -> bytes:
        return fold(self.subtrees)

    def packed(self) -> bytes:
        return b"".join(self.subtrees)


def _split(start: int, end: int) -> int:
    return start + (1 << ((end - start - 1).bit_length() - 1))


def inclusion(index: int, size: int) -> list[Span]:
    """The spans whose roots lead from a leaf to the root, starting with its sibling."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        spans.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return spans[::-1]


def consistency(old_size: int, size: int) -> list[Span]:
    """The spans whose roots show that a tree extends a smaller one, which must not be empty."""
    spans, start, end = [], 0, size
    while end != old_size:
        middle = _split(start, end)
        spans.append((middle, end) if old_size <= middle else (start, middle))
        start, end = (start, middle) if old_size <= middle else (middle, end)
    return ([(start, end)] if start else []) + spans[::-1]


def subtrees(span: Span) -> list[tuple[int, int]]:
    """The complete subtrees of a span, largest first: the last leaf of each, and its level."""
    found, (start, end) = [], span
    while start < end:
        level = (end - start).bit_length() - 1
        start += 1 << level
        found.append((start - 1, level))
    return found


def root_of(span: Span, stored: Mapping[int, bytes]) -> bytes:
    """`stored` has what `Frontier.append` returned for the last leaf of each subtree."""
    return fold([stored[last][level * HASH_SIZE :][:HASH_SIZE] for last, level in subtrees(span)])


def includes(root: bytes, size: int, index: int, leaf_hash: bytes, proof: Sequence[bytes]) -> bool:
    spans = inclusion(index, size)
    if not (0 <= index < size and len(proof) == len(spans)):
        return False
    node = leaf_hash
    for (start, _), other in zip(spans, proof, strict=True):
        node = node_hash(node, other) if start > index else node_hash(other, node)
    return node == root


def extends(root: bytes, size: int, old_root: bytes, old_size: int, proof: Sequence[bytes]) -> bool:
    if not (0 < old_size <= size and len(proof) == len(spans := consistency(old_size, size))):
        return False
    steps = list(zip(spans, proof, strict=True))
    # An old tree that is complete is a node of the new one, and is left out of the proof.
    old = new = steps.pop(0)[1] if spans and spans[0][1] == old_size else old_root
    for (start, _), other in steps:
        if start >= old_size:
            new = node_hash(new, other)
        else:
            old, new = node_hash(other, old), node_hash(other, new)
    return (old, new) == (old_root, root)
