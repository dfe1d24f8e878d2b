"""Removes erased text from the index file in slices, so that searches go on meanwhile."""

import threading
import time
from pathlib import Path

from hub.search.store import Store
from hub.storage.pages import PageFile
from hub.storage.scrubbing import scrub

_PAGES_PER_MERGE = 32


class Scrubber:
    """`turn` guards the store."""

    def __init__(self, path: Path, store: Store, turn: threading.Condition) -> None:
        self._file = PageFile(path)
        self._store = store
        self._turn = turn

    def scrub_if_marked(self) -> None:
        with self._turn:
            mark = self._store.scrub_mark()
        if mark:
            self._merge_terms()
            scrub(self._file, lambda: self._turn, stopping=threading.Event())
            with self._turn:
                self._store.unmark(mark)

    def _merge_terms(self) -> None:
        """FTS5 keeps deleted terms until its segments merge."""
        pages = _PAGES_PER_MERGE
        while True:
            with self._turn:
                # The second tells that the first finished, before a new document can undo that.
                if not (self._store.merge_terms(pages) and self._store.merge_terms(pages)):
                    return
            pages += pages // 8  # Each new document restarts the merge, which must end anyway.
            time.sleep(0.001)  # Locks are not fair: let a waiting search have this one.
