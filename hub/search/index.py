"""The whole index: a `ProjectIndex` for each log, in one file. One thread uses it at a time."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from hub.search import query
from hub.search.arrays import Ints, largest
from hub.search.excerpts import EXCERPT_LENGTH, excerpt
from hub.search.project_index import ProjectIndex
from hub.search.protocol import Document, Find, FindDuplicates, Found, Hit, Update
from hub.search.query import Question
from hub.search.store import Store, StoredLog
from hub.search.terms import NEAR_DUPLICATE, content_terms, likeness

# A near duplicate has most of any few words of a text. The longest are rare, so quick to look up.
_PROBES = 8


class Ranked(NamedTuple):
    score: float
    at: int
    slot: int
    log: str


class Index:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self.projects: dict[str, ProjectIndex] = {}

    def project(self, log: str) -> ProjectIndex:
        if log not in self.projects:
            self.projects[log] = ProjectIndex(log, StoredLog(self.store, log))
        return self.projects[log]

    def use_model(self, name: str) -> None:
        if self.store.use_model(name):
            for project in self.projects.values():
                project.vectors = None
                project.embedded[:] = False

    def update(self, update: Update) -> None:
        project = self.project(update.log)
        with self.store.db:
            if update.reset:
                for slot in np.flatnonzero(project.present).tolist():
                    project.remove_slot(slot)
            for document_id in update.drop:
                project.drop(document_id)
            for document in update.put:
                project.put(document)
            project.stored.move(update.position)
            if update.erase or update.reset:
                self.store.mark_for_scrubbing()

    def rank(self, find: Find, question: Question | None) -> tuple[list[Ranked], bool]:
        """The page that `find` asks for, and whether there is more."""
        count = find.offset + find.limit + 1
        ranked: list[Ranked] = []
        for project in map(self.project, find.logs):
            if not project.count:
                continue
            allowed = project.select(find.now, find.labels, find.since, find.until)
            if question:
                slots, scores = query.rank(project, question, allowed, count, find.now)
            else:
                slots = _newest(project, np.flatnonzero(allowed), count)
                scores = np.ones(len(slots))
            columns = scores.round(4).tolist(), project.at[slots].tolist(), slots.tolist()
            ranked += [Ranked(*row, project.name) for row in zip(*columns, strict=True)]
        kept = sorted((row for row in ranked if row.score >= find.min_score), reverse=True)
        return kept[find.offset : count - 1], len(kept) >= count

    def document(self, ranked: Ranked) -> Document | None:
        """None if it has been dropped or replaced since it was ranked."""
        project, slot = self.projects[ranked.log], ranked.slot
        is_same = project.present[slot] and project.at[slot] == ranked.at
        return project.stored.document(slot) if is_same else None

    def near_duplicates(self, request: FindDuplicates) -> Found:
        project, terms = self.project(request.log), content_terms(request.text)
        probes = sorted(terms, key=lambda term: (-len(term), term))[:_PROBES]
        shared = np.zeros(project.size, np.int8)
        for term in probes:
            shared[project.postings.slots(term)] += 1
        enough = (shared > len(probes) // 2) & project.select(request.now, request.labels)
        slots = np.flatnonzero(enough)
        # Prefer the documents that share most probes, and then those nearest in length.
        closeness = shared[slots] - np.abs(project.length[slots] - len(terms)) / (len(terms) + 1)
        hits = []
        for slot in slots[largest(closeness, 5)].tolist():
            document = project.stored.document(slot)
            score = likeness(terms, content_terms(document.text))
            if score >= NEAR_DUPLICATE:
                hits.append(as_hit(project.name, document, score, None))
        return Found(hits)


def as_hit(log: str, document: Document, score: float, question: Question | None) -> Hit:
    cut = len(document.text) > EXCERPT_LENGTH
    document.text = excerpt(document.text, question.weights if question else ())
    return Hit(log, document, score, cut)


def _newest(project: ProjectIndex, slots: Ints, count: int) -> Ints:
    return slots[largest(project.at[slots], count)]
