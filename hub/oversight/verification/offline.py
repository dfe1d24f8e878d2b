"""Verifies an exported ledger, or a receipt, with no hub."""

from collections.abc import Iterable, Iterator
from itertools import chain as concatenate

import msgspec

from hub.base.quoting import name
from hub.errors import Invalid
from hub.ledger import checkpoints, merkle
from hub.ledger.erasures.changes import ProseErased
from hub.ledger.merkle import HASH_SIZE, leaf_hash
from hub.oversight.history.lines import Line, line_of
from hub.oversight.verification.chain import Chain
from hub.oversight.verification.keys import ReadCheckpoint, checkpoints_in, objection, read_key
from hub.oversight.verification.verdict import Damage, Problem, Verdict

_decode_line = msgspec.json.Decoder(Line).decode


class OfflineVerifier:
    """A file alone proves only that it is consistent. Trust needs a key or a checkpoint too."""

    def __init__(self, kept: str = "", key: str = "") -> None:
        self.kept = checkpoints_in(kept) if kept else []
        self._named = {read_key(key)} if key else None
        self.signer: ReadCheckpoint | None = None
        """The file's own checkpoint."""
        self.leaf = ""
        """The entry that a receipt is for."""

    def verify(self, lines: Iterable[str]) -> Verdict:
        lines = (line for line in lines if not line.startswith("#"))
        first = next((line for line in lines if line.strip()), "")
        if first.strip() == checkpoints.PROOF_HEADER:
            return self._receipt("".join([first, *lines]))
        if not (first.lstrip().startswith("{") and '"leaf"' in first):
            raise Invalid(
                "That file is neither from `baton export --format jsonl` nor from `baton prove`. "
                "To check a checkpoint, give it as --checkpoint FILE."
            )
        return self._export(_log_of(first), concatenate([first], lines))

    def _export(self, log: str, lines: Iterator[str]) -> Verdict:
        kept = [signed for signed in self.kept if signed.log == log]
        if log and self.kept and not kept:
            raise Invalid(f"That is a checkpoint of {name(self.kept[0].log)}, not of {name(log)}.")
        self.kept = kept
        chain = Chain(log, [signed.tree for signed in self.kept if signed.authentic])
        try:
            for text in filter(str.strip, lines):
                self._entry(chain, text)
            if self.signer is None or self.signer.tree.size != chain.tree.size:
                raise Damage(
                    chain.tree.size,
                    "or the closing checkpoint is missing: the export was cut short or filtered",
                )
            chain.end()
        except Damage as damage:
            return chain.verdict([damage.problem])
        faults = [objection(signed, None) for signed in self.kept]
        faults.append(objection(self.signer, self._trusted()))
        return chain.verdict([Problem(index=0, message=fault) for fault in faults if fault])

    def _trusted(self) -> set[bytes] | None:
        """The keys that may sign the file: only the signature covers entries past a checkpoint."""
        return self._named or {signed.key.public for signed in self.kept} or None

    def _entry(self, chain: Chain, text: str) -> None:
        index = chain.tree.size
        try:
            line = _decode_line(text)
        except (ValueError, RecursionError) as error:
            raise Damage(index, f"cannot be read: {error}") from None
        chain.expect(line.index)
        stored = line.leaf.encode()
        if chain.tree.append(stored)[:HASH_SIZE] != line.hash:
            raise Damage(index, "was changed: it does not match its hash")
        leaf = chain.read(index, stored, line.salt, line.prose)
        if line.checkpoint:
            self.signer = _own_checkpoint(line.checkpoint, index)
            chain.witness(msgspec.structs.replace(self.signer.tree, witness="its own checkpoint"))
            line.checkpoint = ""
        if line != line_of(line):
            raise Damage(index, "was changed: its readable fields are not what was hashed")
        if leaf.kind == ProseErased.kind and isinstance(erased := leaf.body.get("entries"), list):
            chain.blank.difference_update(i for i in erased if isinstance(i, int))
        chain.compare()

    def _receipt(self, text: str) -> Verdict:
        if self.kept:
            raise Invalid(
                "A receipt has its own checkpoint. Check it with --key, not --checkpoint."
            )
        try:
            receipt = checkpoints.read_receipt(text)
        except ValueError as error:
            raise Invalid(f"That is not a receipt: {error}.") from None
        self.signer = signer = checkpoints_in(receipt.checkpoint)[0]
        self.leaf = receipt.extra.decode(errors="replace")
        size, root, index = signer.tree.size, signer.tree.root, receipt.index
        fault = objection(signer, self._named)
        if not merkle.includes(root, size, index, leaf_hash(receipt.extra), receipt.hashes):
            fault = f"Entry {index} is not in the receipt's checkpoint: the receipt was changed."
        problems = [Problem(index=index, message=fault)] if fault else []
        return Verdict(
            project=signer.log, ok=not fault, size=1, root=checkpoints.b64(root), problems=problems
        )


def _own_checkpoint(checkpoint: str, index: int) -> ReadCheckpoint:
    try:
        return checkpoints_in(checkpoint)[0]
    except Invalid:
        raise Damage(index, "has a checkpoint that cannot be read") from None


def _log_of(text: str) -> str:
    """Empty if the line is damaged, which checking it will then report."""
    try:
        return line_of(_decode_line(text)).project
    except (ValueError, RecursionError):
        return ""
