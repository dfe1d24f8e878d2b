"""Entries that someone must be told of, and their delivery: each once, in order."""

from hub.base.names import EVERYONE, without_number
from hub.base.times import DAY, rfc3339
from hub.engine.result import Notice
from hub.engine.transaction import WriteTransaction
from hub.ledger.change import Change, Stamp, Table
from hub.ledger.entry import open_stored
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__)

NOTICES = Table("notices", key=("recipient", "entry"), live=("delivered",))

_PAGE = 50


class Announced(Change):
    def notice(self, stamp: Stamp) -> Notice:
        """What its recipient is told."""
        raise NotImplementedError

    def announce(self, db: Sql, stamp: Stamp, recipient: str, kept_for: str = "") -> None:
        """For `apply`: put it in the next result of a handle, of an agent, or of everyone.

        If nobody receives it, it goes to the next session of the agent that it is `kept_for`.
        """
        db.run(SQL.announce, recipient=recipient, sender=stamp.by.handle, kept_for=kept_for)

    def _notice(self, stamp: Stamp, about: str, text: str = "", advice: str = "") -> Notice:
        return Notice(
            kind=self.kind,
            at=rfc3339(stamp.at),
            agent=stamp.by.agent,
            handle=stamp.by.handle,
            about=about,
            text=text,
            advice=advice,
        )


def collect(tx: WriteTransaction, room: int = 4000, *, at_least_one: bool = True) -> list[Notice]:
    """The caller's waiting notices that fit in `room` characters, now marked as delivered.

    None is ever cut: what does not fit waits, and a last notice says so.
    """
    me = tx.session
    if me is None or not me.has_news:
        return []
    me.has_news = False
    tx.ledger.flush()
    # A newcomer gets the last day's broadcasts, not those of all time.
    newcomer_since = tx.db.value(SQL.first_boot, slug=me.slug, username=me.user) - DAY
    rows = tx.db.rows(
        SQL.unheard,
        handle=me.handle,
        slug=me.slug,
        own_agent=without_number(me.handle),
        heard=me.heard,
        started=me.started,
        heard_or_started=max(me.heard, me.started),
        broadcasts_since=newcomer_since,
        limit=_PAGE + 1,
    )
    notices: list[Notice] = []
    for place, (index, recipient, sender, leaf, prose) in enumerate(rows):
        entry = open_stored(index, leaf, prose)
        if sender != me.handle and isinstance(entry.change, Announced):  # Skips damaged entries.
            notice = entry.change.notice(entry.stamp)
            room -= len(notice.line()) + 3
            if place == _PAGE or (room < 0 and (notices or not at_least_one)):
                more = "More messages are waiting: call message with no text to read them"
                return [*notices, Notice(kind="more", at=rfc3339(tx.now), about=more)]
            notices.append(notice)
        if sender != me.handle and recipient != EVERYONE:
            tx.db.run(SQL.deliver, recipient=recipient, entry=index)
        me.heard = max(me.heard, index)
    if len(rows) <= _PAGE:
        me.heard = tx.ledger.tree.size - 1
    return notices
