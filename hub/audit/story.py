"""Reads the story of a path out of the ledger."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from hub.audit import finding
from hub.audit.operations.reading import when
from hub.audit.selection import Selection, kinds_named
from hub.brain import table as memories
from hub.brain.changes import MemorySaved
from hub.core.request import MAX_ITEMS
from hub.handoffs.changes import HandedOff
from hub.leases.changes import LeaseEnded, LeaseExpired, LeaseGranted, LeaseReleased, LeaseRevoked
from hub.leases.matching import Matcher
from hub.leases.paths import index_key
from hub.ledger.change import Change, authorship
from hub.ledger.entry import Entry, Opened, author_of
from hub.storage.sql import Sql
from hub.text.times import rfc3339


class Tenure(Struct):
    index: int
    handle: str
    paths: list[str]
    reason: str
    at: str
    until: str | None = None
    """When the last of these paths was given up; null while any is held."""
    end: str = ""

    def outcome(self) -> str:
        return f"{when(self.until)} ({self.end})" if self.until else "now"


class Mention(Struct):
    index: int
    id: str
    at: str
    handle: str
    text: str
    kind: str
    origin: str
    disputed: bool = False


class Story:
    def __init__(self, db: Sql, key: str, limit: int) -> None:
        self.db, self.key, self.limit = db, key, limit

    def _entries(self, *kinds: type[Change], after: int | None = None) -> Iterator[Opened]:
        """Newest first or, from `after`, oldest first."""
        wanted = Selection(key=self.key, kinds=tuple(change.kind for change in kinds))
        past, more, limit = after, True, self.limit
        while more:
            rows, more = finding.page(self.db, wanted, limit, newest_first=after is None, past=past)
            yield from (row.opened() for row in rows)
            past, limit = rows[-1].idx if rows else None, min(2 * limit, MAX_ITEMS)

    def tenures(self) -> list[Tenure]:
        tenures: list[Tenure] = []
        unended: dict[tuple[str, str], list[Tenure]] = {}
        overlaps = Matcher([self.key]).matches
        for entry in islice(self._entries(LeaseGranted), self.limit):
            if isinstance(grant := entry.change, LeaseGranted):
                stamp = entry.stamp
                paths = [path for path in grant.paths if overlaps(index_key(path))]
                tenures.append(
                    Tenure(stamp.index, stamp.by.name, paths, grant.reason, rfc3339(stamp.at))
                )
                for path in paths:
                    unended.setdefault((stamp.by.name, index_key(path)), []).append(tenures[-1])
        if tenures:
            self._end(unended, after=tenures[-1].index)
        still_held = {tenure.index for some in unended.values() for tenure in some}
        return [replace(t, until=None, end="") if t.index in still_held else t for t in tenures]

    def _end(self, unended: dict[tuple[str, str], list[Tenure]], after: int) -> None:
        for entry in self._entries(LeaseReleased, LeaseExpired, LeaseRevoked, after=after):
            if isinstance(ending := entry.change, LeaseEnded):
                for path in ending.paths:
                    newest_first = unended.get((ending.holder, index_key(path)))
                    if newest_first and newest_first[-1].index < entry.stamp.index:
                        tenure = newest_first.pop()
                        tenure.until, tenure.end = rfc3339(entry.stamp.at), ending.cause

    def memories(self, *, decisions: bool) -> list[Mention]:
        """The decisions that still stand, or the memories of every other kind."""
        standing = (
            _mention(entry, saved, saved.text, saved.type)
            for entry in self._entries(MemorySaved)
            if isinstance(saved := entry.change, MemorySaved)
            and (saved.type == "decision") == decisions
            and self._stands(saved)
        )
        return [
            replace(mention, disputed=memories.is_disputed(self.db, mention.id))
            for mention in islice(standing, self.limit)
        ]

    def _stands(self, saved: MemorySaved) -> bool:
        if 0 < saved.expires_at <= self.db.bound["now"]:
            return False
        current = memories.by_id(self.db, saved.id)
        return current is not None and current.rev == saved.rev and not current.forgotten

    def events(self) -> list[Entry]:
        wanted = Selection(key=self.key, kinds=kinds_named("conflict.opened, files"))
        return [row.opened().public() for row in finding.page(self.db, wanted, self.limit)[0]]

    def handoffs(self) -> list[Mention]:
        return [
            _mention(entry, entry.change, entry.change.summary, "handoff")
            for entry in islice(self._entries(HandedOff), self.limit)
            if isinstance(entry.change, HandedOff)
        ]


def _mention(entry: Opened, change: MemorySaved | HandedOff, text: str, kind: str) -> Mention:
    author = authorship(entry.stamp, change.source)
    said = "\n".join(dict.fromkeys(filter(None, [change.title, text])))
    who = author_of(author.handle, author.agent)
    return Mention(entry.stamp.index, change.id, rfc3339(author.at), who, said, kind, author.origin)
