"""Checks entries in order against their own hashes and any checkpoints. It needs no database."""

from base64 import b64encode
from bisect import insort
from collections.abc import Iterable

import msgspec

from hub.base.quoting import name
from hub.ledger.entry import Leaf, prose_hash
from hub.ledger.merkle import Frontier
from hub.oversight.verification.verdict import Damage, Problem, Tree, Verdict

_SALT_SIZE = 16  # If it could vary, text could be moved into the salt unnoticed.
_decode_leaf = msgspec.json.Decoder(Leaf).decode


def _largest_first(tree: Tree) -> int:
    return -tree.size


def lost_text(index: int) -> Damage:
    return Damage(index, "has lost its text, and no erasure accounts for that")


class Chain:
    """Raises `Damage` at the first thing that is wrong."""

    def __init__(self, log: str, witnessed: Iterable[Tree] = ()) -> None:
        self.log = log
        self.tree = Frontier()
        self.erased = 0
        self.blank: set[int] = set()
        """The entries without their text that no erasure has listed yet."""
        self._ahead = sorted(witnessed, key=_largest_first)
        self._vouched = 0

    def witness(self, tree: Tree) -> None:
        """Add a checkpoint to compare with, once that many entries have been read."""
        insort(self._ahead, tree, key=_largest_first)

    def expect(self, index: int) -> None:
        if index > self.tree.size:
            raise Damage(self.tree.size, f"is missing: the next one is entry {index}")
        if index < self.tree.size:
            raise Damage(index, f"is out of place: entry {self.tree.size} belongs there")

    def read(self, index: int, stored: bytes, salt: bytes | None, prose: str | None) -> Leaf:
        """The leaf, if it belongs here and the prose is its own."""
        try:
            leaf = _decode_leaf(stored)
        except ValueError as error:
            raise Damage(index, f"cannot be read: {error}") from None
        if (leaf.log, leaf.index) != (self.log, index):
            raise Damage(index, f"was replaced by entry {leaf.index} of {name(leaf.log)}")
        if prose is None and salt is None:
            if leaf.prose is not None:
                self.blank.add(index)
                self.erased += 1
        elif prose is None:
            raise lost_text(index)
        elif not (isinstance(salt, bytes) and isinstance(prose, str)) or (
            len(salt) != _SALT_SIZE or prose_hash(salt, prose) != leaf.prose
        ):
            raise Damage(index, "was changed: its text does not match its hash")
        return leaf

    def compare(self) -> None:
        """Compare the root so far with every checkpoint of this size."""
        size = self.tree.size
        while self._ahead and self._ahead[-1].size <= size:
            if (witnessed := self._ahead.pop()).root != self.tree.root():
                raise Damage(
                    self._vouched,
                    f"are not those in {witnessed.witness}: the history was rewritten, or it "
                    "is another hub's",
                    f"Entries {self._vouched} to {size - 1}",
                )
            self._vouched = size

    def verdict(self, problems: list[Problem]) -> Verdict:
        root = b64encode(self.tree.root()).decode()
        size, ok = self.tree.size, not problems
        return Verdict(
            project=self.log, ok=ok, size=size, root=root, erased=self.erased, problems=problems
        )

    def end(self) -> None:
        if self.blank:
            raise lost_text(min(self.blank))
        if self._ahead:
            furthest = self._ahead[0]
            raise Damage(
                self.tree.size,
                f"is missing: the ledger has {self.tree.size} entries, but {furthest.witness} "
                f"has {furthest.size}. It was cut short or rolled back",
            )
