"""The whole index: a shelf for each log, over one file. One thread uses it at a time."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hub.search import query
from hub.search.arrays import Ints, largest
from hub.search.project_index import Shelf
from hub.search.protocol import Document, Find, Found, Hit, Resemble, Update
from hub.search.query import Question
from hub.search.store import Store, StoredLog
from hub.search.terms import NEAR_DUPLICATE, likeness, telling_terms, terms_of

# A near duplicate has most of any few words of a text. The longest are rare, so quick to look up.
_PROBES = 8

EXCERPT_LENGTH = 500

# Up to a sentence, a line, or 200 characters that end at a space if there is one.
_PASSAGE = re.compile(r"\S.{0,200}?(?:[.!?]\s|[。\n]|$)|\S.{0,200}\s|\S.{0,200}")


class Ranked(NamedTuple):
    score: float
    at: int
    slot: int
    log: str


class Index:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self.shelves: dict[str, Shelf] = {}

    def shelf(self, log: str) -> Shelf:
        if log not in self.shelves:
            self.shelves[log] = Shelf(log, StoredLog(self.store, log))
        return self.shelves[log]

    def use_model(self, name: str) -> None:
        if self.store.use_model(name):
            for shelf in self.shelves.values():
                shelf.vectors = None
                shelf.embedded[:] = False

    def update(self, update: Update) -> None:
        shelf = self.shelf(update.log)
        with self.store.db:
            if update.reset:
                for slot in np.flatnonzero(shelf.present).tolist():
                    shelf.vacate(slot)
            for document_id in update.drop:
                shelf.drop(document_id)
            for document in update.put:
                shelf.put(document)
            shelf.stored.move(update.position)
            if update.erase or update.reset:
                self.store.mark_for_scrubbing()

    def rank(self, find: Find, question: Question | None) -> tuple[list[Ranked], bool]:
        """The page that `find` asks for, and whether there is more."""
        count = find.offset + find.limit + 1
        ranked: list[Ranked] = []
        for shelf in map(self.shelf, find.logs):
            if not shelf.count:
                continue
            allowed = shelf.select(find.now, find.labels, find.since, find.until)
            if question:
                slots, scores = query.rank(shelf, question, allowed, count, find.now)
            else:
                slots = _newest(shelf, np.flatnonzero(allowed), count)
                scores = np.ones(len(slots))
            columns = scores.round(4).tolist(), shelf.at[slots].tolist(), slots.tolist()
            ranked += [Ranked(*row, shelf.name) for row in zip(*columns, strict=True)]
        kept = sorted((row for row in ranked if row.score >= find.min_score), reverse=True)
        return kept[find.offset : count - 1], len(kept) >= count

    def document(self, ranked: Ranked) -> Document | None:
        """None if it has been dropped or replaced since it was ranked."""
        shelf, slot = self.shelves[ranked.log], ranked.slot
        is_same = shelf.present[slot] and shelf.at[slot] == ranked.at
        return shelf.stored.document(slot) if is_same else None

    def resemble(self, request: Resemble) -> Found:
        shelf, terms = self.shelf(request.log), telling_terms(request.text)
        probes = sorted(terms, key=lambda term: (-len(term), term))[:_PROBES]
        shared = np.zeros(shelf.size, np.int8)
        for term in probes:
            shared[shelf.postings.slots(term)] += 1
        enough = (shared > len(probes) // 2) & shelf.select(request.now, request.labels)
        slots = np.flatnonzero(enough)
        # Of those with equally many, the nearest in length.
        closeness = shared[slots] - np.abs(shelf.length[slots] - len(terms)) / (len(terms) + 1)
        hits = []
        for slot in slots[largest(closeness, 5)].tolist():
            document = shelf.stored.document(slot)
            score = likeness(terms, telling_terms(document.text))
            if score >= NEAR_DUPLICATE:
                hits.append(as_hit(shelf.name, document, score, None))
        return Found(hits)


def as_hit(log: str, document: Document, score: float, question: Question | None) -> Hit:
    cut = len(document.text) > EXCERPT_LENGTH
    document.text = excerpt(document.text, question.weights if question else ())
    return Hit(log, document, score, cut)


def _newest(shelf: Shelf, slots: Ints, count: int) -> Ints:
    return slots[largest(shelf.at[slots], count)]


def excerpt(text: str, wanted: Collection[str]) -> str:
    if len(text) <= EXCERPT_LENGTH:
        return text
    start = _best_passage(text, wanted) if wanted else 0
    room = EXCERPT_LENGTH - 2
    start = min(start, len(text) - room)
    shown = text[start : start + room].strip()
    return ("…" if start else "") + shown + ("…" if start + room < len(text) else "")


def _best_passage(text: str, wanted: Collection[str]) -> int:
    # Stemming every passage is slow, so only those that hold the start of a term are read.
    beginnings = [term[:3] for term in wanted]
    best, start = 0, 0
    for passage in _PASSAGE.finditer(text):
        lowered = passage[0].casefold()
        if sum(beginning in lowered for beginning in beginnings) > best:
            terms = terms_of(passage[0])
            matches = len({*terms.words, *terms.parts}.intersection(wanted))
            if matches > best:
                best, start = matches, passage.start()
    return start if start > EXCERPT_LENGTH // 2 else 0
