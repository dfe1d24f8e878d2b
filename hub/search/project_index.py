"""One log's documents, each in a numbered slot, with what ranking needs of them in arrays."""

from collections.abc import Sequence

import numpy as np

from hub.base.times import HOUR
from hub.search.arrays import Ints, Mask, grown
from hub.search.postings import Postings
from hub.search.protocol import Document
from hub.search.ranking import TITLE_WEIGHT
from hub.search.store import NEVER, StoredLog
from hub.search.terms import Terms, author_term, label_term, terms_of
from hub.search.vectors import Vectors

# A burst is a thread's documents with no longer pause between them. They share a context.
LONGEST_PAUSE = HOUR


class ProjectIndex:
    """Slot 0 stays empty, and stands for no document. A new revision takes a new slot."""

    def __init__(self, name: str, stored: StoredLog) -> None:
        self.name = name
        self.stored = stored
        self.postings = Postings(stored.postings)
        self.vectors: Vectors | None = None
        self.size = 1
        """The number of slots, including empty ones."""
        self.count = 0
        """The number of documents."""
        self.total_length = 0
        self.latest = 0
        # Each of these arrays has one value for each slot.
        self.present = np.zeros(1, np.bool_)
        self.embedded = np.zeros(1, np.bool_)
        self.at = np.zeros(1, np.int64)
        self.expires_at = np.zeros(1, np.int64)
        self.length = np.zeros(1, np.int32)
        # The first, previous and next slots of the document's burst.
        self.burst = np.zeros(1, np.int32)
        self.before = np.zeros(1, np.int32)
        self.after = np.zeros(1, np.int32)
        self._last_of_thread: dict[str, int] = {}
        for outline in stored.outlines():
            self._place(*outline)
        for slots, vectors in stored.vectors():
            self._load_vectors(slots, vectors)

    def put(self, document: Document) -> None:
        self.drop(document.id)
        title = terms_of(document.title)
        text = terms_of(document.text)
        # These are left out of the length, so that listing many files does not lower a score.
        extras = terms_of(
            " ".join([document.key, *document.topics, *document.files, *document.fact])
        )
        author = terms_of(document.agent).words
        words = title.words * TITLE_WEIGHT + text.words + extras.words + author
        words += map(author_term, author[:1])
        words += map(label_term, document.labels)
        terms = Terms(words, title.parts + text.parts + extras.parts)
        slot, length = self.size, title.length + text.length
        self.stored.add(slot, document, terms, length)
        self.postings.add(slot, terms)
        self._place(slot, document.thread, document.at, document.expires_at or NEVER, length)

    def drop(self, document_id: str) -> None:
        if slot := self.stored.slot_of(document_id):
            self.remove_slot(slot)

    def remove_slot(self, slot: int) -> None:
        self.stored.remove(slot)
        self.present[slot] = False
        self.expires_at[slot] = 0
        self.count -= 1
        self.total_length -= int(self.length[slot])

    def embed(self, slot: int, vector: bytes) -> None:
        if self.present[slot]:  # It may have been erased while the model was reading it.
            self.stored.add_vector(slot, vector)
            self._load_vectors([slot], [vector])

    def unembedded(self) -> Ints:
        return np.flatnonzero(self.present > self.embedded)

    def select(
        self, now: int, labels: list[list[str]], since: int | None = None, until: int | None = None
    ) -> Mask:
        """Which slots hold a live document that passes the filters."""
        chosen = self.expires_at[: self.size] > now
        for group in labels:
            chosen &= self.holding([label_term(label) for label in group])
        if since is not None:
            chosen &= self.at[: self.size] >= since
        if until is not None:
            chosen &= self.at[: self.size] <= until
        return chosen

    def holding(self, terms: Sequence[str]) -> Mask:
        """Which slots hold any of `terms`."""
        holds = np.zeros(self.size, np.bool_)
        for term in terms:
            holds[self.postings.slots(term)] = True
        return holds

    def _place(self, slot: int, thread: str, at: int, expires_at: int, length: int) -> None:
        self.size = slot + 1
        if self.size > len(self.at):
            for column, values in list(vars(self).items()):
                if isinstance(values, np.ndarray):
                    setattr(self, column, grown(values, self.size))
        self.at[slot], self.expires_at[slot], self.length[slot] = at, expires_at, length
        self.present[slot] = True
        self.count += 1
        self.total_length += length
        self.latest = max(self.latest, at)
        self.burst[slot] = slot
        previous = self._last_of_thread.get(thread)
        if previous and abs(at - self.at[previous]) <= LONGEST_PAUSE:
            self.burst[slot] = self.burst[previous]
            self.before[slot], self.after[previous] = previous, slot
        if thread:
            self._last_of_thread[thread] = slot

    def _load_vectors(self, slots: Sequence[int], vectors: Sequence[bytes]) -> None:
        self.vectors = self.vectors or Vectors(len(vectors[0]))
        self.vectors.put(slots, vectors)
        self.embedded[slots] = True
