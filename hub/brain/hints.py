"""The searches that `boot` and `remember` make: memories for a task, and near duplicates.

Neither may be slow. While the index is starting or busy, they compare the latest memories instead.
"""

from contextlib import suppress
from typing import get_args

from hub.base.quoting import clip
from hub.brain import documents
from hub.brain.memory import SQL, Kind, Memory
from hub.brain.results import NearDuplicate
from hub.brain.search_service import Search
from hub.engine.hub import Hub
from hub.errors import Unavailable
from hub.search.protocol import Find, FindDuplicates
from hub.search.terms import NEAR_DUPLICATE, content_terms, likeness
from hub.storage.sql import Sql

_MEMORIES = [documents.labels(kinds=get_args(Kind))]
_LATEST_FOR_TASK, _LATEST_FOR_DUPLICATE = 200, 20
_CHARACTERS = 600


async def for_task(hub: Hub, logs: list[str], task: str, min_score: float, limit: int) -> list[str]:
    """The ids of the memories that suit `task`, best first."""

    def ask(now: int) -> Find:
        return Find(
            logs=logs,
            now=now,
            query=task,
            labels=_MEMORIES,
            min_score=min_score,
            limit=limit,
            may_wait=False,
        )

    def compare(db: Sql) -> list[str]:
        terms = content_terms(task[:_CHARACTERS])
        shared = {
            m.id: len(terms & content_terms(f"{m.topics} {m.headline[:_CHARACTERS]}"))
            for log in logs
            for m in db.all(Memory, SQL.latest, log=log, limit=_LATEST_FOR_TASK)
        }
        enough = [each for each in shared if shared[each] > min_score * len(terms) / 2]
        return sorted(enough, key=lambda each: -shared[each])[:limit]

    if found := await hub.service(Search).find_if_ready(logs, ask):
        return [hit.document.id for hit in found.hits]
    return await hub.read(logs[0], compare)


async def near_duplicates(hub: Hub, log: str, text: str) -> list[NearDuplicate]:
    """The memories that say `text` in nearly the same words, nearest first."""

    def compare(db: Sql) -> list[tuple[float, str, str]]:
        terms = content_terms(text[:_CHARACTERS])
        return [
            (likeness(terms, content_terms(m.text[:_CHARACTERS])), m.id, m.text)
            for m in db.all(Memory, SQL.latest, limit=_LATEST_FOR_DUPLICATE)
        ]

    alike = []
    if found := await hub.service(Search).find_if_ready(
        [log], lambda now: FindDuplicates(log, text, now, _MEMORIES)
    ):
        alike = [(hit.score, hit.document.id, hit.document.text) for hit in found.hits]
    else:
        with suppress(Unavailable):  # A missing hint must not make a saved memory look lost.
            alike = await hub.read(log, compare)
    return [
        NearDuplicate(other_id, clip(other_text, 200), round(score, 2))
        for score, other_id, other_text in sorted(alike, reverse=True)
        if score >= NEAR_DUPLICATE
    ]
