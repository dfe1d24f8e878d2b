"""Replays a log into a scratch database, checking each entry on the way."""

import sqlite3
from typing import NamedTuple

from hub.base.names import slug
from hub.ledger.change import TABLES, Stamp
from hub.ledger.entry import open_stored, unseal
from hub.ledger.erasures.changes import ProseErased
from hub.ledger.log import SQL as LEDGER_SQL
from hub.ledger.log import apply
from hub.ledger.merkle import HASH_SIZE, split_hashes
from hub.oversight.history.selection import END
from hub.oversight.verification.chain import Chain, lost_text
from hub.oversight.verification.verdict import Damage
from hub.storage.schema import migrate
from hub.storage.sql import Queries, Sql
from hub.storage.sqlite.transaction import SqliteTx

SQL = Queries(__file__)

_ENTRIES_AT_ONCE = 500


class _Row(NamedTuple):
    idx: int
    leaf: bytes
    salt: bytes | None
    prose: str | None
    hashes: bytes
    at: int
    kind: str
    agent: str
    handle: str


class Replay:
    """Each step may read a newer snapshot, because only an erasure ever changes an entry."""

    def __init__(self, chain: Chain) -> None:
        # An unnamed database is kept in a small cache and a file that is deleted when closed.
        self.scratch = sqlite3.connect(
            "", isolation_level=None, check_same_thread=False, cached_statements=512
        )
        self.scratch.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; BEGIN")
        self._tx = SqliteTx(self.scratch)
        migrate(self._tx)
        self.chain = chain
        self.latest = self.skew = 0
        self.misfiled: dict[int, dict[str, object]] = {}
        """For each entry whose time, kind, agent or handle column is wrong, the right values."""

    def close(self) -> None:
        self.scratch.close()

    def step(self, db: Sql) -> bool:
        """Replay the next entries. Says whether there may be more."""
        start = self.chain.tree.size or -END
        rows = db.all(_Row, SQL.rows, start=start, limit=_ENTRIES_AT_ONCE)
        for row in rows:
            self._replay(db, row)
        return len(rows) == _ENTRIES_AT_ONCE

    def finish(self, db: Sql) -> None:
        """Replay all that this snapshot has, which must be all that the log says it has."""
        while self.step(db):
            pass
        tree = self.chain.tree
        size, frontier, *_ = next(iter(db.rows(SQL.head)), (0, b""))
        if not isinstance(size, int) or size < tree.size:
            first = max(0, size) if isinstance(size, int) else 0
            raise Damage(first, f"lies beyond the log's recorded size, {size!r}")
        if size > tree.size:
            raise Damage(tree.size, f"is missing: the log's recorded size is {size}")
        if frontier != tree.packed():
            raise Damage(max(0, size - 1), "does not lead to the log's recorded root")
        self.chain.end()

    def first_damage(self, db: Sql, found: Damage) -> Damage:
        """Text that went missing before `found` is damage too, unless a later erasure lists it."""
        start, kind = self.chain.tree.size - 1, ProseErased.kind
        for index, leaf in db.rows(LEDGER_SQL.leaves_of_kind, kind=kind, start=start, limit=END):
            if isinstance(erasure := open_stored(index, leaf, None).change, ProseErased):
                self.chain.blank.difference_update(erasure.entries)
        first = min(self.chain.blank, default=END)
        return lost_text(first) if first < found.problem.index else found

    def _replay(self, db: Sql, row: _Row) -> None:
        chain, index = self.chain, row.idx
        chain.expect(index)
        if not (isinstance(row.leaf, bytes) and isinstance(row.hashes, bytes)):
            raise Damage(index, "was changed: it is no longer stored as bytes")
        if (hashes := chain.tree.append(row.leaf)) != row.hashes:
            raise _wrong_hash(index, hashes, row.hashes)
        chain.read(index, row.leaf, row.salt, row.prose)
        chain.compare()
        try:
            entry = unseal(row.leaf, row.prose)
            if isinstance(entry.change, ProseErased):
                self._erase(db, entry.change, index)
            apply(self._tx, entry.change, entry.stamp)
        except (ValueError, OverflowError, sqlite3.IntegrityError) as error:
            raise Damage(index, f"cannot be replayed by this Baton: {error}") from None
        self._check_columns(row, entry.stamp, entry.change.kind)

    def _erase(self, db: Sql, erasure: ProseErased, index: int) -> None:
        for kept in db.column(LEDGER_SQL.with_prose, entries=erasure.entries):
            raise Damage(kept, f"has text that entry {index} erased")
        self.chain.blank.difference_update(erasure.entries)
        self._index_copies()

    def _index_copies(self) -> None:
        """Index the columns that an erasure searches, or each one would scan every table."""
        for table in TABLES.values():
            for column in table.prose.values():
                self.scratch.execute(
                    f"CREATE INDEX IF NOT EXISTS {table.name}_from_{column}"
                    f" ON {table.name} (log, {column})"
                )

    def _check_columns(self, row: _Row, stamp: Stamp, kind: str) -> None:
        self.latest = max(self.latest, stamp.at)
        self.skew = max(self.skew, self.latest - stamp.at)
        right = (stamp.at, kind, slug(stamp.by.agent), stamp.by.handle)
        if (row.at, row.kind, row.agent, row.handle) != right:
            self.misfiled[row.idx] = dict(zip(_Row._fields[5:9], right, strict=True))


def _wrong_hash(index: int, computed: bytes, stored: bytes) -> Damage:
    if stored[:HASH_SIZE] != computed[:HASH_SIZE] or len(stored) != len(computed):
        return Damage(index, "was changed: it does not match its hash")
    pairs = zip(split_hashes(computed), split_hashes(stored), strict=True)
    level = next(level for level, (ours, theirs) in enumerate(pairs) if ours != theirs)
    first = index + 1 - (1 << level)
    return Damage(index, f"has a hash over entries {first} to {index} that they do not match")
