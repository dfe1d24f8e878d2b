"""The stored form of an entry: a hashed leaf, and beside it prose that can be erased."""

import os
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from hub.base.names import is_handle
from hub.base.quoting import name
from hub.base.times import rfc3339
from hub.ledger.change import ERASED, KINDS, Actor, Change, Stamp

FORMAT = 1

# With ASCII keys and no floats, sorted compact JSON is RFC 8785's canonical form.
_canonical = msgspec.json.Encoder(order="sorted").encode


class Leaf(Struct):
    v: int
    log: str
    index: int
    at: int
    kind: str
    user: str
    agent: str
    handle: str
    body: dict[str, Any]
    prose: str | None
    """SHA-256 of the salt followed by the prose, or null if the entry has none."""


class Entry(Struct):
    """An entry as callers see it."""

    index: int
    at: str
    kind: str
    user: str
    agent: str
    handle: str
    body: dict[str, Any]
    line: str
    """What happened, in words that follow the maker's name."""


class Opened(Struct):
    """An entry as the hub reads it."""

    stamp: Stamp
    change: Change
    erased: bool

    def public(self) -> Entry:
        stamp, change = self.stamp, self.change
        line = change.describe()
        if (source := getattr(change, "source", None)) and source.origin:
            line += (
                f" (by {name(author_of(source.handle, source.agent))} via {name(source.origin)})"
            )
        return Entry(
            index=stamp.index,
            at=rfc3339(stamp.at),
            kind=change.kind,
            user=stamp.by.user,
            agent=stamp.by.agent,
            handle=stamp.by.handle,
            body=msgspec.to_builtins(change),
            line=line,
        )


def author_of(handle: str, agent: str) -> str:
    """A session's handle or, where another tool named the session, its agent."""
    return handle if is_handle(handle) else agent or handle


def prose_hash(salt: bytes, prose: str) -> str:
    return sha256(salt + prose.encode()).hexdigest()


def seal(change: Change, stamp: Stamp) -> tuple[bytes, bytes | None, str | None]:
    """The leaf, salt and prose that store `change`."""
    assert change.kind in KINDS, f"hub.app does not list {change.kind}, so it could not be read."
    body = msgspec.to_builtins(change)
    texts = {field: body.pop(field) for field in change.prose}
    salt = prose = digest = None
    if any(texts.values()):
        # The salt keeps erased prose from being confirmed by guessing it.
        salt, prose = os.urandom(16), _canonical(texts).decode()
        digest = prose_hash(salt, prose)
    by = stamp.by
    leaf = Leaf(
        FORMAT,
        stamp.log,
        stamp.index,
        stamp.at,
        change.kind,
        by.user,
        by.agent,
        by.handle,
        body,
        digest,
    )
    return _canonical(leaf), salt, prose


def unseal(stored_leaf: bytes, prose: str | None) -> Opened:
    """Read an entry. A damaged one raises `msgspec.DecodeError`."""
    assert KINDS, "Call hub.app.register_ledger first."
    leaf = msgspec.json.decode(stored_leaf, type=Leaf)
    if leaf.v != FORMAT or leaf.kind not in KINDS:
        raise msgspec.DecodeError(f"unknown kind {leaf.kind!r} of format {leaf.v}")
    kind = KINDS[leaf.kind]
    erased = prose is None and leaf.prose is not None
    texts = dict.fromkeys(kind.prose, ERASED if erased else "")
    if prose is not None:
        texts |= msgspec.json.decode(prose, type=dict[str, str])
    stamp = Stamp(leaf.log, leaf.index, leaf.at, Actor(leaf.user, leaf.agent, leaf.handle))
    return Opened(stamp, msgspec.convert(leaf.body | texts, kind), erased)


class Unreadable(Change):
    """Stands in for an entry that cannot be read. It is never stored."""

    kind = "damaged"

    def describe(self) -> str:
        return "cannot be read: it is damaged, or from a newer Baton. Run `baton verify`."


class _Readable(Opened):
    """Keeps the public form that `open_stored` has already made."""

    shown: Entry

    def public(self) -> Entry:
        return self.shown


def open_stored(index: int, leaf: bytes, prose: str | None) -> Opened:
    """The entry that is stored at `index`, or a stand-in for it."""
    try:
        opened = unseal(leaf, prose)
        if opened.stamp.index == index:
            # Describing it now catches a field that has the right type but a bad value.
            return _Readable(opened.stamp, opened.change, opened.erased, opened.public())
    except (ValueError, TypeError, LookupError, OverflowError):
        pass
    return Opened(Stamp("", index, 0, Actor("", "unknown")), Unreadable(), erased=False)
