"""Makes retries safe: a write that was already done returns its first result."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import msgspec

from hub.base.times import DAY, MINUTE
from hub.engine.principal import OWNER
from hub.engine.request import Request
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__, "retries")

KEPT_FOR = DAY


class Retry:
    """A write, known by its `Idempotency-Key` or else as a repeat of its session's last one."""

    def __init__(self, operation: str, request: Request, result: type[Result], key: str) -> None:
        self._operation = operation
        self._request = request
        self._result = result
        self._key = key
        self._by_content = not key and request.repeatable()

    @cached_property
    def _digest(self) -> str:
        content = self._operation.encode() + msgspec.json.encode(self._request)
        return sha256(content).hexdigest()[:32]

    def _stored_key(self, tx: WriteTransaction) -> str:
        return f"{tx.principal.token_id} {self._key}" if self._key else tx.me.id

    def first_result(self, tx: WriteTransaction) -> Result | None:
        last_write = tx.session.last_write if tx.session else ""
        repeated = self._by_content and last_write == self._operation
        if not (self._key or repeated):
            return None
        since = tx.now - (KEPT_FOR if self._key else MINUTE)
        for digest, result in tx.db.rows(SQL.find, key=self._stored_key(tx), since=since):
            if digest != self._digest and not self._key:
                return None
            if digest and digest != self._digest:
                raise Refused(
                    "This Idempotency-Key was used for a different request. Use a new key.",
                    "idempotency_key_reused",
                )
            if not result:
                raise Refused("This request was already carried out.", "already_done")
            first: Result = msgspec.json.decode(result, type=self._result)
            return first
        return None

    def remember(self, tx: WriteTransaction, result: Result, recorded: bool) -> None:
        if tx.session and (recorded or self._by_content):
            tx.session.last_write = self._operation if self._by_content else ""
        if self._key or (self._by_content and tx.session):
            encoded = msgspec.json.encode(result)
            tx.db.run(SQL.keep, key=self._stored_key(tx), request=self._digest, result=encoded)


class Kept(NamedTuple):
    log: str
    key: str
    at: int
    result: bytes


def kept_since(db: Sql, since: int, user: str = "") -> list[Kept]:
    """What is kept for `db`'s project or, given a user, for that user in every project."""
    if not user:
        return db.all(Kept, SQL.of_project, since=since)
    tokens = set(db.column(SQL.tokens_of, user=user))
    if user == OWNER.user:
        tokens.add(OWNER.token_id)
    return [
        Kept(log, key, at, result)
        for log, key, at, result, sessions_token in db.rows(SQL.of_everyone, since=since)
        if (sessions_token or key.partition(" ")[0]) in tokens
    ]


def forget(tx: WriteTransaction, kept: Sequence[Kept]) -> None:
    """Drop the result, and the digest, with which erased text could be guessed. The key stays."""
    tx.db.run_each(SQL.blank, ({"key": each.key, "at": each.at} for each in kept), nothing=b"")


def purge(db: Sql) -> None:
    db.run(SQL.purge, before=db.bound["now"] - KEPT_FOR)
