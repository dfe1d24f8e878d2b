"""Merges Engram's rows, so that each thing appears once, in its latest state."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from msgspec import Struct

from adapters.importers.dates import parse_time
from adapters.importers.engram.formats import Dump, Mutation, Row
from adapters.importers.files import converted, parse_json


class Item(Struct, kw_only=True):
    project: str = ""
    sync_id: str = ""
    deleted_at: str = ""

    def identity(self, where: str) -> tuple[Hashable, ...]:
        """What it is known by in all three formats. Numeric ids differ between databases."""
        raise NotImplementedError

    def changed_at(self) -> str:
        raise NotImplementedError


class Session(Item, kw_only=True):
    id: str
    started_at: str = ""
    ended_at: str = ""
    summary: str = ""

    def identity(self, where: str) -> tuple[Hashable, ...]:
        return (self.id,)

    def changed_at(self) -> str:
        return self.ended_at or self.started_at


class Prompt(Item, kw_only=True):
    session_id: str = ""
    content: str
    created_at: str

    def identity(self, where: str) -> tuple[Hashable, ...]:
        return self.session_id, parse_time(self.created_at, where), self.content

    def changed_at(self) -> str:
        return self.created_at


class Observation(Prompt, kw_only=True):
    type: str = ""
    title: str = ""
    scope: str = ""
    topic_key: str = ""
    tool_name: str = ""
    pinned: bool = False
    updated_at: str = ""

    def identity(self, where: str) -> tuple[Hashable, ...]:
        return self.session_id, parse_time(self.created_at, where), self.topic_key or self.title

    def changed_at(self) -> str:
        return self.updated_at or self.created_at


T = TypeVar("T", bound=Item)


class Found(Struct, Generic[T]):
    item: T
    identity: tuple[Hashable, ...]
    at: int
    author: str
    where: str


class LatestRows(Generic[T]):
    """All the sessions, observations or prompts of a source."""

    def __init__(self, shape: type[T]) -> None:
        self._shape = shape
        self._noun = shape.__name__.lower()
        self._found: dict[Hashable, Found[T]] = {}
        self._synced: dict[str, tuple[Row, tuple[Hashable, ...]]] = {}

    def oldest_first(self) -> list[Found[T]]:
        return sorted(self._found.values(), key=lambda found: found.at)

    def add(self, rows: Iterable[Row], dump: Dump) -> None:
        lookalikes: Counter[Hashable] = Counter()
        for number, row in enumerate(rows, 1):
            self._add(row, dump, f"{dump.path}, {self._noun} {number}", lookalikes)
        for number, mutation in enumerate(dump.contents.mutations, 1):
            if mutation.entity == self._noun:
                self._mutate(mutation, dump, f"{dump.path}, mutation {number}", lookalikes)

    def _mutate(
        self, mutation: Mutation, dump: Dump, where: str, lookalikes: Counter[Hashable]
    ) -> None:
        change = converted(parse_json(mutation.payload or "{}", where), Row, where)
        before = self._synced.get(mutation.entity_key, ({}, ()))[0]
        if mutation.op == "delete" or change.get("deleted"):
            if not before:
                return
            when = (
                change.get("deleted_at") or dump.at or self._converted(before, where).changed_at()
            )
            row = before | {"deleted_at": when}
        else:
            times = dict.fromkeys(("created_at", "started_at"), dump.at)
            row = times | before | {"updated_at": dump.at} | change
        self._add(row | {"sync_id": mutation.entity_key}, dump, where, lookalikes)

    def _add(self, row: Row, dump: Dump, where: str, lookalikes: Counter[Hashable]) -> None:
        item = self._converted(row, where)
        sync_id = item.id if isinstance(item, Session) else item.sync_id
        if sync_id in self._synced:
            identity = self._synced[sync_id][1]
        else:
            # One file can hold two things that look alike: one title, saved twice in a second.
            lookalikes[alike := item.identity(where)] += 1
            identity = (*alike, lookalikes[alike])
        at = parse_time(item.changed_at(), where)
        known = self._found.get(identity)
        if known is None or item.deleted_at or (at >= known.at and not known.item.deleted_at):
            self._found[identity] = Found(item, identity, at, dump.author, where)
            if sync_id:
                self._synced[sync_id] = row, identity

    def _converted(self, row: Row, where: str) -> T:
        return converted(row, self._shape, where)
