"""The key that signs checkpoints, and the origins that name it and a log."""

import os
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from hub.errors import Invalid
from hub.ledger.checkpoints import Checkpoint, Verifier, public_key, read_checkpoints
from hub.oversight.verification.verdict import Tree
from hub.storage.sql import Queries, Sql, Tx

SQL = Queries(__file__)

_ORIGIN = r"baton/([\w-]{43})/(.+)"


class Keys(Struct, kw_only=True):
    v: int = 1
    seed: bytes
    retired: list[bytes] = []
    """The public halves of the keys before it."""


def _new_keys(retired: list[bytes]) -> str:
    return msgspec.json.encode(Keys(seed=os.urandom(32), retired=retired)).decode()


def ensure_key(tx: Tx) -> None:
    """Done at start, not on first use, so that every backup has the key."""
    Sql(tx).run(SQL.first_keys, keys=_new_keys([]))


def read_keys(db: Sql) -> Keys:
    return msgspec.json.decode(db.value(SQL.keys), type=Keys)


def retire_key(tx: Tx) -> None:
    """Call after a restore. Checkpoints that the old key signed are still recognised.

    It may have signed entries that the backup lacks, and must never sign others in their place.
    """
    ensure_key(tx)
    db = Sql(tx)
    old = read_keys(db)
    db.run(SQL.replace_keys, keys=_new_keys([*old.retired, public_key(old.seed)]))
    db.run(SQL.forget_signed)


def verifier_of(public: bytes, log: str) -> Verifier:
    key = urlsafe_b64encode(public).decode().rstrip("=")
    return Verifier(f"baton/{key}/{quote(log)}", public)


class ReadCheckpoint(Struct):
    """What a checkpoint says, and whether its signature is valid."""

    log: str
    tree: Tree
    key: Verifier
    authentic: bool


def checkpoints_in(text: str) -> list[ReadCheckpoint]:
    try:
        return [_interpret(checkpoint) for checkpoint in read_checkpoints(text)]
    except ValueError as error:
        raise Invalid(
            f"That is not a checkpoint: {error}. Give a file that `baton checkpoint` wrote.",
            "malformed_checkpoint",
        ) from None


def _interpret(checkpoint: Checkpoint) -> ReadCheckpoint:
    if not (origin := re.fullmatch(_ORIGIN, checkpoint.origin, re.ASCII)) or not checkpoint.size:
        raise ValueError("no Baton hub would sign it")
    key = Verifier(checkpoint.origin, urlsafe_b64decode(origin[1] + "="))
    tree = Tree(checkpoint.size, checkpoint.root)
    return ReadCheckpoint(unquote(origin[2]), tree, key, checkpoint.is_signed_by(key))


def objection(signed: ReadCheckpoint, trusted: set[bytes] | None) -> str:
    """Why a checkpoint cannot be trusted, or "". If `trusted` is None, any key will do."""
    size = signed.tree.size
    if not signed.authentic:
        return f"The checkpoint of {size} entries has a bad signature: it was changed."
    if trusted is not None and signed.key.public not in trusted:
        return (
            f"The checkpoint of {size} entries was signed by an unknown key. If you trust that "
            f"key, add --key {signed.key}"
        )
    return ""


def read_key(text: str) -> bytes:
    """The public key in a verifier key, which must be one that Baton made."""
    if origin := re.fullmatch(_ORIGIN, text.strip().partition("+")[0], re.ASCII):
        public = urlsafe_b64decode(origin[1] + "=")
        if str(Verifier(origin[0], public)) == text.strip():
            return public
    raise Invalid("`key` is not a verifier key. `baton checkpoint --show-key` prints one.")
