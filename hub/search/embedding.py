"""Loads the model and gives every document a vector, in the background."""

import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import msgspec
import numpy as np

from hub.search.arrays import Floats
from hub.search.choice import Choice
from hub.search.embedders import Embedder, LocalEmbedder, ServiceEmbedder
from hub.search.index import Index
from hub.search.project_index import Shelf
from hub.search.query import Meaning
from hub.search.vectors import quantise

QUERY_TIMEOUT = 5.0
# A search waits this long for the model to load, and for a backlog of at most SHORT_BACKLOG.
PATIENCE, SHORT_BACKLOG = 5.0, 64
# Writes that follow each other more closely than this have the processor to themselves.
LULL = 0.05
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 120.0

# Models differ in how alike they find unrelated texts. These measure it.
_UNRELATED = (
    "The migration adds an index.",
    "Apples ripen in autumn.",
    "Who won the match?",
    "A violin has four strings.",
)


class Embedding:
    """`turn` guards the index, and is notified when there is new work or progress."""

    def __init__(
        self,
        choice: Choice,
        index: Index,
        turn: threading.Condition,
        check_index: Callable[[], None],
    ) -> None:
        self.state: Literal["ready", "loading", "offline", "off"] = "off"
        self.problem = ""
        self._choice = choice
        self._index = index
        self._turn = turn
        self._check_index = check_index
        self._embedder: Embedder | None = None
        self._downloading = False
        self._started = time.monotonic()
        self._unrelated = self._last_write = 0.0
        self._awaited = threading.Event()
        if choice.source != "off":
            self.state = "loading"
            threading.Thread(target=self._run, daemon=True).start()

    def meaning_of(self, text: str, logs: list[str], patient: bool) -> Meaning | None:
        """The vector of a query, or None while search has to do with words."""
        if patient:
            with self._turn:
                if self._nearly_done(logs):
                    self._awaited.set()
                    self._turn.wait_for(lambda: not self._nearly_done(logs), PATIENCE)
                    self._awaited.clear()
        elif self._choice.source != "local":
            return None
        if self.state != "ready" or self._embedder is None:
            return None
        try:
            [vector] = self._embedder.embed([text], QUERY_TIMEOUT)
        except Exception as error:
            self._fail(error)
            return None
        return Meaning(vector, self._unrelated) if vector.any() else None

    def note_write(self) -> None:
        """Call it, holding the turn, when there are new documents."""
        self._last_write = time.monotonic()
        self._turn.notify_all()

    def pending(self, logs: list[str]) -> int:
        return sum(len(self._index.shelf(log).unembedded()) for log in logs)

    def _nearly_done(self, logs: list[str]) -> bool:
        if self.state == "loading":
            return not self._downloading and time.monotonic() < self._started + PATIENCE
        return self.state == "ready" and 0 < self.pending(logs) <= SHORT_BACKLOG

    def _run(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            try:
                embedder = self._load()
                while self.state == "ready":
                    if self._embed_some(embedder):
                        pause = _FIRST_PAUSE
            except Exception as error:  # Downloads, services and runtimes fail in many ways.
                self._fail(error)
                if isinstance(error, sqlite3.Error | msgspec.DecodeError):
                    self._check_index()
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _load(self) -> Embedder:
        embedder = self._embedder or self._open()
        probes = embedder.embed(_UNRELATED)
        between = (probes @ probes.T)[np.triu_indices(len(probes), 1)]
        with self._turn:
            self._index.use_model(f"{self._choice.model}/{probes.shape[1]}")
            self._unrelated = float(np.clip(between.mean(), 0, 0.9))
            self._embedder, self.state, self.problem = embedder, "ready", ""
            self._turn.notify_all()
        return embedder

    def _open(self) -> Embedder:
        choice = self._choice
        if choice.source != "local":
            return ServiceEmbedder(choice.source, choice.model, choice.key)
        with suppress(FileNotFoundError):
            return LocalEmbedder(choice.model, download=False)
        with self._turn:
            self._downloading = True
            self._turn.notify_all()
        return LocalEmbedder(choice.model, download=True)

    def _embed_some(self, embedder: Embedder) -> bool:
        while (pause := self._last_write + LULL - time.monotonic()) > 0:
            if self._awaited.wait(pause):
                break
        with self._turn:
            work = self._next(embedder.batch_size)
            if work is None:
                self._turn.wait()
                return False
            shelf, slots = work
            texts = [shelf.stored.document(slot).prose for slot in slots]
        self._keep(shelf, slots, embedder.embed(texts))
        return True

    def _next(self, count: int) -> tuple[Shelf, list[int]] | None:
        """The newest of the shortest backlog, so that an import holds up nobody's latest note."""
        backlogs = [(shelf, shelf.unembedded()) for shelf in self._index.shelves.values()]
        if waiting := [backlog for backlog in backlogs if len(backlog[1])]:
            shelf, slots = min(waiting, key=lambda backlog: len(backlog[1]))
            return shelf, slots[-count:].tolist()
        return None

    def _keep(self, shelf: Shelf, slots: list[int], vectors: Floats) -> None:
        codes = [quantise(vector) for vector in vectors]
        with self._turn, self._index.store.db:
            for slot, code in zip(slots, codes, strict=True):
                shelf.embed(slot, code)
            self._turn.notify_all()

    def _fail(self, error: Exception) -> None:
        with self._turn:
            self.state = "offline"
            self.problem = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
            self._turn.notify_all()
