"""A reader's place in a project's live feed. It does no I/O, so both clients use it."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import msgspec

from hub.client.wire import Lines
from hub.errors import Unavailable

RECONNECT_SECONDS = 1.0


class Feed:
    def __init__(self, project: str, after: int | None) -> None:
        self._project, self._after = project, after
        self._lines = Lines()
        self.may_start_hub = True
        """Only at first. A reader that is left open must not undo `baton stop`."""

    @property
    def path(self) -> str:
        """What to request, to go on from the last entry that was read."""
        place = {} if self._after is None else {"after": self._after}
        return f"/api/events?{urlencode({'project': self._project, **place})}"

    def read(self, chunk: bytes) -> Iterator[dict[str, Any]]:
        """The entries that this piece of the response completes."""
        for line in self._lines.add(chunk):
            if line.startswith(b"id:") and self._after is None:  # The hub says where "now" is.
                self._after = int(line[3:])
            elif line.startswith(b"data:"):
                entry = msgspec.json.decode(line[5:])
                self._after = entry["index"]
                yield entry

    def pause_after(self, error: Unavailable | None) -> float:
        """Seconds until reconnecting. With no place to resume from, `error` is raised instead."""
        if error and self._after is None:
            raise error
        self._lines, self.may_start_hub = Lines(), False
        return RECONNECT_SECONDS
