"""Signs checkpoints and builds proofs, but only for a ledger that has not been rewritten."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hub.base.quoting import name
from hub.engine.hub import Hub
from hub.errors import NotFound, Refused
from hub.ledger import checkpoints, merkle
from hub.ledger.log import SQL as LEDGER_SQL
from hub.ledger.merkle import fold, leaf_hash, split_hashes
from hub.oversight.verification.keys import read_keys, verifier_of
from hub.oversight.verification.verdict import Tree
from hub.storage.sql import Queries, Sql, Tx

SQL = Queries(__file__)

T = TypeVar("T")


class Signer:
    """Signs a log's current tree, after checking that it extends all that was signed before."""

    def __init__(self, db: Sql) -> None:
        self.db = db
        log = db.bound["log"]
        signed = db.one(Tree, SQL.signed)
        size, frontier, *_ = next(iter(db.rows(SQL.head)), (0, b""))
        if not (size or signed):
            raise NotFound(f"Nothing has been recorded in {name(log)} yet. Check the name.")
        self.tree = Tree(size, _roots(db, [(0, size)])[0])
        if self.tree.root != fold(split_hashes(frontier)):
            raise _damaged()
        if signed and signed != self.tree:
            _growth_proof(db, signed, self.tree)
        self.signed_size = signed.size if signed else 0
        self._seed = read_keys(db).seed
        self.key = verifier_of(checkpoints.public_key(self._seed), log)

    def sign(self, tree: Tree) -> str:
        return checkpoints.sign(self._seed, self.key.name, tree.size, tree.root)

    def checkpoint(self, size: int | None) -> tuple[str, int, str, str]:
        """The note, its size and root, and the verifier key."""
        tree = self._earlier(size)[0] if size else self.tree
        return self.sign(tree), tree.size, checkpoints.b64(tree.root), str(self.key)

    def growth(self, size: int) -> list[bytes]:
        return self._earlier(size)[1]

    def _earlier(self, size: int) -> tuple[Tree, list[bytes]]:
        if size > self.tree.size:
            raise NotFound(f"This ledger has only {self.tree.size} entries, not {size}.")
        tree = Tree(size, _roots(self.db, [(0, size)])[0])
        return tree, _growth_proof(self.db, tree, self.tree)

    def receipt(self, index: int) -> str:
        size, root = self.tree.size, self.tree.root
        if index >= size:
            raise NotFound(f"There is no entry {index}: this ledger has entries 0 to {size - 1}.")
        leaf = self.db.value(SQL.leaf, index=index)
        path = _roots(self.db, merkle.inclusion(index, size))
        if not (
            isinstance(leaf, bytes) and merkle.includes(root, size, index, leaf_hash(leaf), path)
        ):
            raise _damaged()
        return str(checkpoints.Receipt(index, path, self.sign(self.tree), leaf))


async def with_signer(hub: Hub, log: str, work: Callable[[Signer], T]) -> T:
    """Run `work`. Its signature is returned only after the hub has stored what it signed."""

    def look(db: Sql) -> tuple[T, Tree, bool]:
        signer = Signer(db)
        return work(signer), signer.tree, signer.tree.size > signer.signed_size

    def note(tx: Tx) -> None:
        Sql(tx, log=log).run(SQL.note_signed, size=tree.size, root=tree.root)

    outcome, tree, is_new = await hub.read(log, look)
    if is_new:
        await hub.database.write(note)
    return outcome


def _roots(db: Sql, spans: Sequence[merkle.Span]) -> list[bytes]:
    needed = {last for span in spans for last, _ in merkle.subtrees(span)}
    stored = {
        i: h for i, h in db.rows(LEDGER_SQL.hashes, entries=sorted(needed)) if isinstance(h, bytes)
    }
    if len(stored) < len(needed):
        raise _damaged()
    return [merkle.root_of(span, stored) for span in spans]


def _growth_proof(db: Sql, old: Tree, new: Tree) -> list[bytes]:
    """The proof that `new` extends `old`."""
    proof = _roots(db, merkle.consistency(old.size, new.size)) if old.size <= new.size else []
    if not merkle.extends(new.root, new.size, old.root, old.size, proof):
        raise _damaged()
    return proof


def _damaged() -> Refused:
    return Refused(
        "This ledger is damaged, so the hub will not vouch for it. Run `baton verify`.",
        "ledger_damaged",
    )
