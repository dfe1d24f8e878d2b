"""Makes retries safe: a write that was already done returns its first result."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import msgspec

from hub.access.principal import OWNER
from hub.core.call import Call
from hub.core.operation import AnyOperation
from hub.core.request import Request
from hub.core.result import Result
from hub.errors import Refused
from hub.storage.sql import Queries, Sql
from hub.text.times import DAY, MINUTE

SQL = Queries(__file__, "retries")

KEPT_FOR = DAY


class Retry:
    """A write, known by its `Idempotency-Key` or else as a repeat of its session's last one."""

    def __init__(self, operation: AnyOperation, request: Request, key: str) -> None:
        self._operation = operation
        self._request = request
        self._key = key
        self._by_content = not key and request.repeatable()

    @cached_property
    def _digest(self) -> str:
        content = self._operation.name.encode() + msgspec.json.encode(self._request)
        return sha256(content).hexdigest()[:32]

    def _stored_key(self, call: Call) -> str:
        return f"{call.principal.token_id} {self._key}" if self._key else call.me.id

    def first_result(self, call: Call) -> Result | None:
        last_write = call.session.last_write if call.session else ""
        repeated = self._by_content and last_write == self._operation.name
        if not (self._key or repeated):
            return None
        since = call.now - (KEPT_FOR if self._key else MINUTE)
        for digest, result in call.db.rows(SQL.find, key=self._stored_key(call), since=since):
            if digest != self._digest and not self._key:
                return None
            if digest and digest != self._digest:
                raise Refused(
                    "This Idempotency-Key was used for a different request. Use a new key.",
                    "idempotency_key_reused",
                )
            if not result:
                raise Refused("This request was already carried out.", "already_done")
            first: Result = msgspec.json.decode(result, type=self._operation.result)
            return first
        return None

    def remember(self, call: Call, result: Result, recorded: bool) -> None:
        if call.session and (recorded or self._by_content):
            call.session.last_write = self._operation.name if self._by_content else ""
        if self._key or (self._by_content and call.session):
            encoded = msgspec.json.encode(result)
            call.db.run(SQL.keep, key=self._stored_key(call), request=self._digest, result=encoded)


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


def forget(call: Call, kept: Sequence[Kept]) -> None:
    """Drop the result, and the digest that would confirm a guess. The key stays used."""
    call.db.run_each(SQL.blank, ({"key": each.key, "at": each.at} for each in kept), nothing=b"")


def purge(db: Sql) -> None:
    db.run(SQL.purge, before=db.bound["now"] - KEPT_FOR)
