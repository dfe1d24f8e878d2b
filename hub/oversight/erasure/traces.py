"""Clears what the hub keeps of erased text outside the ledger: retries, and chats' digests."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from hub.base.batching import slices
from hub.base.names import PERSONAL
from hub.engine import retries
from hub.engine.transaction import WriteTransaction
from hub.ledger.erasures.changes import SQL
from hub.ledger.log import entries_from
from hub.storage.sql import Sql

if TYPE_CHECKING:
    from hub.engine.hub import Hub

_SHORTEST_EXCERPT = 20


class Traces:
    """Finds copies of some entries' text. Make it before the text is destroyed."""

    def __init__(self, db: Sql, indexes: Sequence[int]) -> None:
        self.log: str = db.bound["log"]
        self.read_at: int = db.bound["now"]
        self._times: set[int] = set()
        self._words: set[bytes] = set()
        for index in indexes:
            [entry] = entries_from(db, index, 1)
            change = entry.change
            texts = filter(None, (getattr(change, field) for field in change.prose))
            self._times.add(entry.stamp.at)
            self._words.update(_opening_word(text).encode() for text in texts)
            self._words.update(filter(None, [getattr(change, "id", "").encode()]))

    async def clear(self, hub: "Hub", since: int = 0) -> None:
        found = await hub.read(self.log, partial(self._retries, since=since))
        for log, of_log in groupby(found, key=lambda kept: kept.log):
            for some in slices(of_log, lambda kept: len(kept.result)):
                await hub.write(log, partial(retries.forget, kept=some))
        since = max(since, min(self._times))
        for handle in await hub.read(self.log, lambda db: db.column(SQL.chats, since=since)):
            await hub.write(self.log, partial(_forget_digests, handle, since))

    def _retries(self, db: Sql, since: int) -> list[retries.Kept]:
        """The kept results of the requests that wrote the entries, and any that quote them."""
        user = self.log.removeprefix(PERSONAL) if self.log.startswith(PERSONAL) else ""
        return [
            kept
            for kept in retries.kept_since(db, since, user)
            if (kept.log == self.log and kept.at in self._times)
            or any(word in kept.result for word in self._words)
        ]


def _opening_word(text: str) -> str:
    """A word that any quote of `text` has, however it is cut and escaped."""
    return max(re.findall(r"[^\W_]+", text.strip()[:_SHORTEST_EXCERPT]), key=len, default="")


def _forget_digests(handle: str, since: int, tx: WriteTransaction) -> None:
    """A digest does not say which note it is of, so all go, and some notes may be repeated."""
    tx.db.run(SQL.forget_digests, handle=handle, since=since)
