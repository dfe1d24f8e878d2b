"""The history of a path: who held it, and what was decided and handed off about it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from hub.base.paths.matching import Matcher
from hub.base.paths.spelling import index_key, normalise
from hub.base.quoting import name, names
from hub.base.times import rfc3339
from hub.brain import table as memories
from hub.brain.changes import MemorySaved
from hub.engine.operation import reads
from hub.engine.request import MAX_ITEMS, InProject, doc
from hub.engine.result import Grid, Result
from hub.engine.transaction import ReadTransaction
from hub.ledger.change import Change, authorship
from hub.ledger.entry import Entry, Opened, author_of
from hub.oversight.history import pages
from hub.oversight.history.reading import credit, entry_grid, flagged, when
from hub.oversight.history.selection import Selection, kinds_named
from hub.storage.sql import Sql
from hub.work.handoffs import HandedOff
from hub.work.leases import table as leases
from hub.work.leases.changes import (
    LeaseEnded,
    LeaseExpired,
    LeaseGranted,
    LeaseReleased,
    LeaseRevoked,
)
from hub.work.leases.results import Holder, holder_grid, holder_of


class Holding(Struct):
    """One grant of a lease, and how it ended."""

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


class PathHistory:
    def __init__(self, db: Sql, key: str, limit: int) -> None:
        self.db, self.key, self.limit = db, key, limit

    def _entries(self, *kinds: type[Change], after: int | None = None) -> Iterator[Opened]:
        """Newest first or, from `after`, oldest first."""
        wanted = Selection(key=self.key, kinds=tuple(change.kind for change in kinds))
        past, more, limit = after, True, self.limit
        while more:
            rows, more = pages.page(self.db, wanted, limit, newest_first=after is None, past=past)
            yield from (row.opened() for row in rows)
            past, limit = rows[-1].idx if rows else None, min(2 * limit, MAX_ITEMS)

    def holdings(self) -> list[Holding]:
        holdings: list[Holding] = []
        unended: dict[tuple[str, str], list[Holding]] = {}
        overlaps = Matcher([self.key]).matches
        for entry in islice(self._entries(LeaseGranted), self.limit):
            if isinstance(grant := entry.change, LeaseGranted):
                stamp = entry.stamp
                paths = [path for path in grant.paths if overlaps(index_key(path))]
                holdings.append(
                    Holding(stamp.index, stamp.by.name, paths, grant.reason, rfc3339(stamp.at))
                )
                for path in paths:
                    unended.setdefault((stamp.by.name, index_key(path)), []).append(holdings[-1])
        if holdings:
            self._end(unended, after=holdings[-1].index)
        still_held = {holding.index for some in unended.values() for holding in some}
        return [replace(t, until=None, end="") if t.index in still_held else t for t in holdings]

    def _end(self, unended: dict[tuple[str, str], list[Holding]], after: int) -> None:
        for entry in self._entries(LeaseReleased, LeaseExpired, LeaseRevoked, after=after):
            if isinstance(ending := entry.change, LeaseEnded):
                for path in ending.paths:
                    newest_first = unended.get((ending.holder, index_key(path)))
                    if newest_first and newest_first[-1].index < entry.stamp.index:
                        holding = newest_first.pop()
                        holding.until, holding.end = rfc3339(entry.stamp.at), ending.cause

    def memories(self, *, decisions: bool) -> list[Mention]:
        """The decisions that still stand, or the memories of every other kind."""
        in_force = (
            _mention(entry, saved, saved.text, saved.type)
            for entry in self._entries(MemorySaved)
            if isinstance(saved := entry.change, MemorySaved)
            and (saved.type == "decision") == decisions
            and self._is_in_force(saved)
        )
        return [
            replace(mention, disputed=memories.is_disputed(self.db, mention.id))
            for mention in islice(in_force, self.limit)
        ]

    def _is_in_force(self, saved: MemorySaved) -> bool:
        if 0 < saved.expires_at <= self.db.bound["now"]:
            return False
        current = memories.by_id(self.db, saved.id)
        return current is not None and current.rev == saved.rev and not current.forgotten

    def events(self) -> list[Entry]:
        wanted = Selection(key=self.key, kinds=kinds_named("conflict.opened, files"))
        return [row.opened().public() for row in pages.page(self.db, wanted, self.limit)[0]]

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


class Why(InProject, kw_only=True):
    """Show who held a file or folder, and the decisions, memories and handoffs about it."""

    path: Annotated[str, doc("A file, folder or pattern", paths=True)]
    limit: Annotated[int, doc("At most this many of each", ge=1, le=MAX_ITEMS)] = 10


class PathStory(Result):
    path: str
    holders: list[Holder]
    """Who holds it now."""
    held: list[Holding]
    decisions: list[Mention]
    """Those that still stand. Every list is newest first."""
    memories: list[Mention]
    """Those of every other kind."""
    handoffs: list[Mention]
    events: list[Entry]
    """Conflicts over it, and edits that hooks saw."""

    def for_terminal(self) -> Sequence[str | Grid]:
        if not (self.held or self.decisions or self.memories or self.handoffs or self.events):
            return [f"No lease, memory or handoff has touched {name(self.path)}."]
        held = [
            (t.index, when(t.at), t.outcome(), t.handle, names(t.paths), t.reason)
            for t in self.held
        ]
        return [
            holder_grid(self.holders, "Held now", f"Nobody holds {name(self.path)} now."),
            _mentions("Decisions", self.decisions),
            _mentions("Memories", self.memories),
            _mentions("Handoffs", self.handoffs),
            Grid(("#", "From (UTC)", "Until", "Who", "Paths", "Reason"), held, "Held by"),
            entry_grid(self.events, "Edits and conflicts"),
        ]


def _mentions(title: str, mentions: list[Mention]) -> Grid:
    rows = [
        (
            m.index,
            when(m.at),
            credit(m.handle, m.origin),
            m.id,
            m.kind,
            flagged(m.text, m.disputed),
        )
        for m in mentions
    ]
    return Grid(("#", "UTC", "Who", "Id", "Kind", "Text"), rows, title)


@reads(Why, positional=("path",))
def why(tx: ReadTransaction, request: Why) -> PathStory:
    path = normalise(request.path, tx.session.checkout if tx.session else "")
    history = PathHistory(tx.db, index_key(path), request.limit)
    holders = [holder_of(lease, tx.now) for lease in leases.overlapping(tx, [history.key])]
    return PathStory(
        path=path,
        holders=holders[: request.limit],
        held=history.holdings(),
        decisions=history.memories(decisions=True),
        memories=history.memories(decisions=False),
        handoffs=history.handoffs(),
        events=history.events(),
    )
