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
from hub.search.config import EmbeddingConfig
from hub.search.embedders import Embedder, LocalEmbedder, ServiceEmbedder
from hub.search.index import Index
from hub.search.project_index import ProjectIndex
from hub.search.query import Meaning
from hub.search.vectors import quantise

QUERY_TIMEOUT = 5.0
# A search waits this long for the model to load, and for a backlog of at most SHORT_BACKLOG.
LONGEST_WAIT = 5.0
SHORT_BACKLOG = 64
# Embedding pauses for this long after each write, to leave the processor to a burst of them.
PAUSE_AFTER_WRITE = 0.05
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 120.0

# Models differ in how alike they find unrelated texts. These measure it.
_UNRELATED = (
    "The migration adds an index.",
    "Apples ripen in autumn.",
    "Who won the match?",
    "A violin has four strings.",
)


class BackgroundEmbedding:
    """The model and its thread. `lock` guards the index, and is notified of work and progress."""

    def __init__(
        self,
        config: EmbeddingConfig,
        index: Index,
        lock: threading.Condition,
        check_index: Callable[[], None],
    ) -> None:
        self.state: Literal["ready", "loading", "offline", "off"] = "off"
        self.problem = ""
        self._config = config
        self._index = index
        self._lock = lock
        self._check_index = check_index
        self._embedder: Embedder | None = None
        self._downloading = False
        self._started = time.monotonic()
        self._unrelated = self._last_write = 0.0
        self._awaited = threading.Event()
        if config.source != "off":
            self.state = "loading"
            threading.Thread(target=self._run, daemon=True).start()

    def meaning_of(self, text: str, logs: list[str], may_wait: bool) -> Meaning | None:
        """The vector of a query, or None if the model is not available."""
        if may_wait:
            with self._lock:
                if self._is_worth_waiting(logs):
                    self._awaited.set()
                    self._lock.wait_for(lambda: not self._is_worth_waiting(logs), LONGEST_WAIT)
                    self._awaited.clear()
        elif self._config.source != "local":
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
        """Call it, holding the lock, when there are new documents."""
        self._last_write = time.monotonic()
        self._lock.notify_all()

    def pending(self, logs: list[str]) -> int:
        return sum(len(self._index.project(log).unembedded()) for log in logs)

    def _is_worth_waiting(self, logs: list[str]) -> bool:
        """Whether a short wait would bring the model, or the last missing vectors."""
        if self.state == "loading":
            return not self._downloading and time.monotonic() < self._started + LONGEST_WAIT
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
        with self._lock:
            self._index.use_model(f"{self._config.model}/{probes.shape[1]}")
            self._unrelated = float(np.clip(between.mean(), 0, 0.9))
            self._embedder, self.state, self.problem = embedder, "ready", ""
            self._lock.notify_all()
        return embedder

    def _open(self) -> Embedder:
        config = self._config
        if config.source != "local":
            return ServiceEmbedder(config.source, config.model, config.key)
        with suppress(FileNotFoundError):
            return LocalEmbedder(config.model, download=False)
        with self._lock:
            self._downloading = True
            self._lock.notify_all()
        return LocalEmbedder(config.model, download=True)

    def _embed_some(self, embedder: Embedder) -> bool:
        while (pause := self._last_write + PAUSE_AFTER_WRITE - time.monotonic()) > 0:
            if self._awaited.wait(pause):
                break
        with self._lock:
            work = self._next_batch(embedder.batch_size)
            if work is None:
                self._lock.wait()
                return False
            project, slots = work
            texts = [project.stored.document(slot).prose for slot in slots]
        self._store_vectors(project, slots, embedder.embed(texts))
        return True

    def _next_batch(self, count: int) -> tuple[ProjectIndex, list[int]] | None:
        """The newest slots of the shortest backlog, so that a big import delays no other log."""
        backlogs = [(project, project.unembedded()) for project in self._index.projects.values()]
        if waiting := [backlog for backlog in backlogs if len(backlog[1])]:
            project, slots = min(waiting, key=lambda backlog: len(backlog[1]))
            return project, slots[-count:].tolist()
        return None

    def _store_vectors(self, project: ProjectIndex, slots: list[int], vectors: Floats) -> None:
        codes = [quantise(vector) for vector in vectors]
        with self._lock, self._index.store.db:
            for slot, code in zip(slots, codes, strict=True):
                project.embed(slot, code)
            self._lock.notify_all()

    def _fail(self, error: Exception) -> None:
        with self._lock:
            self.state = "offline"
            self.problem = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
            self._lock.notify_all()
