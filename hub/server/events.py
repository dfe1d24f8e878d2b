"""`GET /api/events`: a project's ledger, live."""

import asyncio
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

import msgspec
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import Request
from starlette.responses import Response

from hub.engine.authentication import Access
from hub.engine.hub import Hub
from hub.engine.principal import Principal
from hub.errors import Invalid, Refused, Unauthorized, Unavailable
from hub.ledger.log import entries_from, size_of
from hub.server.metrics import Metrics
from hub.storage.signals import wait
from hub.storage.sql import Sql

_PAGE = 200
_GATHER_SECONDS = 0.025
_LOOK_AGAIN_SECONDS = 1.0
_STALLED_SECONDS = 30

Page = tuple[int, bytes]
"""The index to go on from, and the events before it."""


class Events:
    """Each reader keeps only its place in the ledger, so a slow one holds nothing up."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._pages: WeakValueDictionary[tuple[str, int, asyncio.Event], asyncio.Future[Page]] = (
            WeakValueDictionary()
        )

    async def endpoint(self, request: Request) -> Response:
        """Streams to `scope["principal"]`."""
        principal: Principal = request.scope["principal"]
        if "project" not in request.query_params:
            raise Invalid("Name the project: /api/events?project=NAME.", "missing_argument")
        log = await self._hub.log_of(request.query_params["project"], principal)
        size = await self._hub.read(log, size_of, quick=True)
        after = request.headers.get("last-event-id") or request.query_params.get("after")
        try:
            start = max(0, int(after) + 1) if after else size
        except ValueError:
            raise Invalid("Last-Event-ID and `after` must be the index of an entry.") from None
        if start > size:
            raise Refused(
                f"This ledger has only {size} entries, so it is not the one that you followed. "
                "Connect again without Last-Event-ID.",
                "ahead_of_ledger",
            )
        return EventSourceResponse(
            self._stream(log, start, principal), send_timeout=_STALLED_SECONDS
        )

    async def _stream(self, log: str, start: int, principal: Principal) -> AsyncIterator[bytes]:
        hub = self._hub
        with hub.service(Metrics).feeds.track_inprogress():
            # An id without data makes a browser resume from here even if nothing has come yet.
            yield ServerSentEvent(comment="connected", id=str(start - 1), retry=1000).encode()
            while not hub.stopping:
                grown = hub.signals.watch(log)
                try:
                    next_start, events = await asyncio.shield(self._page(log, start, grown))
                    await hub.service(Access).by_id(principal.token_id)
                except Unauthorized:
                    return
                except Unavailable:
                    next_start, events = start, b""
                if events:
                    yield events
                caught_up, start = next_start - start < _PAGE, next_start
                if caught_up and await wait(grown, _LOOK_AGAIN_SECONDS):
                    # All readers wake at the same moments, so that they can share each page.
                    now = asyncio.get_running_loop().time()
                    await asyncio.sleep(_GATHER_SECONDS - now % _GATHER_SECONDS)

    def _page(self, log: str, start: int, grown: asyncio.Event) -> asyncio.Future[Page]:
        """Readers at the same place, since the same commit, share one read while it lasts."""
        page = self._pages.get((log, start, grown))
        if page is None or page.done():
            page = asyncio.ensure_future(self._hub.read(log, lambda db: _read_page(db, start)))
            self._pages[log, start, grown] = page
        return page


def _read_page(db: Sql, start: int) -> Page:
    entries = entries_from(db, start, _PAGE)
    events = [
        ServerSentEvent(msgspec.json.encode(entry.public()).decode(), id=str(entry.stamp.index))
        for entry in entries
    ]
    next_start = entries[-1].stamp.index + 1 if entries else start
    return next_start, b"".join(event.encode() for event in events)
