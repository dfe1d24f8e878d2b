"""Destroys, hides or shows prose, a few entries a transaction, so that nobody else waits."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from hub.base.batching import slices
from hub.brain.search_status import search_of
from hub.engine.principal import Principal
from hub.engine.session import Session
from hub.engine.transaction import WriteTransaction
from hub.errors import Unavailable
from hub.ledger.erasures import changes as erasures
from hub.ledger.erasures import table
from hub.ledger.erasures.changes import ProseErased, ProseHidden, ProseShown
from hub.ledger.log import SQL as LEDGER_SQL
from hub.oversight.erasure.traces import Traces

if TYPE_CHECKING:
    from hub.engine.hub import Hub

T = TypeVar("T")

Sizes = Mapping[int, int]
"""The size of some entries, by index."""


def carrying_out(erasure: table.Erasure, subject: str, entries: list[int]) -> ProseErased:
    """The change that carries out an accepted erasure."""
    return ProseErased(entries, subject, erasure.source, erasure.generation, accepted=True)


class Eraser:
    """Every step may be repeated, so whatever is cut short is finished by asking again."""

    def __init__(
        self, hub: "Hub", log: str, principal: Principal, session: Session | None = None
    ) -> None:
        self._hub = hub
        self._log = log
        self._principal = principal
        self._session = session

    def require_right(self) -> None:
        if self._log != self._principal.personal_log:
            self._principal.require("admin", "Erasing a project's text")

    async def write(self, work: Callable[[WriteTransaction], T]) -> T:
        def as_caller(tx: WriteTransaction) -> T:
            tx.session = self._session
            return work(tx)

        return await self._hub.write(self._log, as_caller, self._principal)

    async def destroy(self, sizes: Sizes, erasure: ProseErased) -> dict[int, list[int]]:
        """Record `erasure` of these entries. Returns each new entry, with those that it erased."""
        traces = await self._hub.read(self._log, lambda db: Traces(db, list(sizes)))
        # Clear them first: once the text is gone, a retry after a crash could not find them.
        await traces.clear(self._hub)
        recorded: dict[int, list[int]] = {}
        for some in slices(sizes, sizes.__getitem__):
            recorded |= await self.write(partial(_destroy, erasure, some))
        await traces.clear(self._hub, since=traces.read_at)  # Those that were made meanwhile.
        return recorded

    async def scrub(self) -> None:
        """Remove destroyed text from the search index and from the database's own files."""
        try:
            await self._hub.database.scrub()
            await search_of(self._hub).catch_up(self._log)
        except Unavailable as error:
            raise Unavailable(
                f"The text is erased, but may linger in the hub's files. {error.message} "
                "Run `baton erase` on it to finish."
            ) from error

    async def carry_out(self, subjects: Iterable[str]) -> None:
        """Destroy what accepted erasures cover."""
        for subject in subjects:
            covered: dict[table.Erasure, dict[int, int]] = {}
            for text, erasure in await self._texts(subject):
                if erasure and erasure.state == "accepted":
                    covered.setdefault(erasure, {})[text.entry] = text.size
            for erasure, sizes in covered.items():
                await self.destroy(sizes, carrying_out(erasure, subject, []))
        await self.scrub()

    async def hide(self, subjects: Iterable[str]) -> None:
        """Set aside what any erasure covers."""
        for subject in subjects:
            texts = await self._texts(subject)
            shown = {
                text.entry: text.size for text, covering in texts if covering and not text.is_blank
            }
            for some in slices(shown, shown.__getitem__):
                await self.write(partial(_hide, subject, some))

    async def show(self, subjects: Iterable[str]) -> None:
        """Bring back what no erasure covers any more."""
        for subject in subjects:
            texts = await self._texts(subject)
            freed = {
                text.entry: text.size for text, covering in texts if text.is_hidden and not covering
            }
            for some in slices(freed, freed.__getitem__):
                await self.write(partial(_show, subject, some))

    async def _texts(self, subject: str) -> list[tuple[table.Text, table.Erasure | None]]:
        return await self._hub.read(self._log, partial(table.texts, subject=subject))


def _intact(tx: WriteTransaction, entries: list[int]) -> list[int]:
    tx.ledger.flush()
    return tx.db.column(LEDGER_SQL.with_prose, entries=entries)


def _destroy(
    erasure: ProseErased, entries: list[int], tx: WriteTransaction
) -> dict[int, list[int]]:
    if intact := _intact(tx, entries):
        return {tx.record(replace(erasure, entries=intact)).index: intact}
    return {}


def _hide(subject: str, entries: list[int], tx: WriteTransaction) -> None:
    hidden = tx.db.column(erasures.SQL.hidden, entries=entries)
    if shown := [entry for entry in _intact(tx, entries) if entry not in hidden]:
        tx.record(ProseHidden(shown, subject))


def _show(subject: str, entries: list[int], tx: WriteTransaction) -> None:
    if hidden := tx.db.column(erasures.SQL.hidden, entries=entries):
        tx.record(ProseShown(sorted(hidden), subject))
