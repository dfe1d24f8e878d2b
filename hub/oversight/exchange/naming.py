"""Ids for imported texts that are the same at every import, and give no text away.

An importer knows a text by a digest. As an id, that would confirm a guess at an erased text to
anyone who reads the ledger or a sync folder. So the id is the digest under a key of this hub's.
"""

import hmac
import secrets

from hub.base.ids import id_from
from hub.engine.transaction import WriteTransaction
from hub.oversight.exchange.plans import SQL
from hub.storage.sql import Sql

_MARK, _KEYED = 2, 11
"""An id has a mark, which says which hub made it, and then a keyed hash of the text."""


def make_key(tx: WriteTransaction) -> None:
    tx.db.run(SQL.first_naming_key, key=secrets.token_hex(32))


def ids_for(db: Sql, digests: list[str]) -> tuple[list[str], str]:
    """The ids, and the mark that this hub's ids start with."""
    key = f"{db.value(SQL.naming_key)} {db.bound['log']}".encode()
    mark = hmac.digest(key, b"", "sha256")[:_MARK]

    def id_for(digest: str) -> str:
        if db.rows(SQL.is_used, id=digest):  # Baton 0.1 stored the digest itself.
            return digest
        keyed = hmac.digest(key, digest.encode(), "sha256")[:_KEYED]
        return id_from(digest.partition("-")[0], mark + keyed)

    return [id_for(digest) for digest in digests], id_from("", mark).removeprefix("-")


def is_from_another_hub(record_id: str, own_mark: str) -> bool:
    """Whether an id has the form that `ids_for` gives, but not this hub's mark."""
    characters = record_id.partition("-")[2]
    return len(characters) == _MARK + _KEYED and not characters.startswith(own_mark)
