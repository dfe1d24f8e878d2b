"""Memories, handoffs and todos as the search index holds them, and as `recall` shows them."""

from collections.abc import Sequence

from hub.base.names import agent_of, fold, is_handle, slug
from hub.base.times import rfc3339
from hub.brain.memory import Memory, confidence_of, scope_of
from hub.brain.results import Recollection, Triple
from hub.search.protocol import Document
from hub.storage.sql import Queries, Sql, unpack

SQL = Queries(__file__, "documents")


def of_memory(memory: Memory, state: str) -> Document:
    is_fact = memory.subject and not memory.is_blank
    return Document(
        id=memory.id,
        kind=memory.kind,
        text=memory.text,
        at=memory.at,
        title=memory.title,
        key=memory.key,
        user=memory.user,
        agent=memory.agent,
        session=memory.handle,
        revision=memory.depth,
        topics=unpack(memory.topics),
        files=unpack(memory.files),
        branch=memory.branch,
        importance=memory.importance,
        expires_at=memory.expires_at,
        fact=[memory.subject, memory.predicate, memory.object] if is_fact else [],
        confidence=memory.confidence,
        state=state,
        origin=memory.origin,
    )


def of_handoff(
    handoff_id: str,
    at: int,
    agent: str,
    handle: str,
    title: str,
    summary: str,
    branch: str,
    files: str,
    origin: str,
) -> Document:
    return Document(
        id=handoff_id,
        kind="handoff",
        text=summary,
        at=at,
        title=title,
        user=_user_of(handle),
        agent=agent,
        session=handle,
        files=unpack(files),
        branch=branch,
        origin=origin,
    )


def of_todo(todo_id: str, at: int, author: str, text: str, state: str, origin: str) -> Document:
    return Document(
        id=todo_id,
        kind="todo",
        text=text,
        at=at,
        user=_user_of(author),
        agent=agent_of(author) if is_handle(author) else author,
        session=author,
        state=state,
        origin=origin,
    )


def handoff_or_todo(db: Sql, document_id: str) -> Document | None:
    for _, *row in db.rows(SQL.handoff, id=document_id):
        return of_handoff(*row)
    for _, *row in db.rows(SQL.todo, id=document_id):
        return of_todo(*row)
    return None


def _user_of(handle: str) -> str:
    return handle.partition("/")[0] if is_handle(handle) else ""


def labels(
    *,
    kinds: Sequence[str] = (),
    topics: Sequence[str] = (),
    agents: Sequence[str] = (),
    sessions: Sequence[str] = (),
) -> list[str]:
    """Labels such as `kind:decision`. Documents carry them, and filters select by them."""
    return [
        *(f"kind:{kind}" for kind in kinds),
        *(f"topic:{fold(topic.strip())}" for topic in topics),
        *(f"agent:{slug(agent)}" for agent in agents),
        *(f"session:{fold(session.strip())}" for session in sessions),
    ]


def for_index(document: Document) -> Document:
    """Fill in the fields that only the index uses."""
    # An import without a session has its agent's name as `session`, and belongs to no thread.
    document.thread = "" if document.session == slug(document.agent) else document.session
    document.labels = labels(
        kinds=[document.kind],
        topics=document.topics,
        agents=[document.agent],
        sessions=[document.session],
    )
    return document


def shown(log: str, document: Document, score: float = 1.0, cut: bool = False) -> Recollection:
    fact = None
    if document.fact:
        subject, predicate, target = document.fact
        fact = Triple(subject, predicate, target, confidence_of(document.confidence))
    return Recollection(
        id=document.id,
        key=document.key,
        title=document.title,
        text=document.text,
        kind=document.kind,
        agent=document.agent,
        at=rfc3339(document.at),
        revision=document.revision,
        score=score,
        excerpt=cut,
        scope=scope_of(log),
        user=document.user,
        session=document.session,
        topics=document.topics,
        files=document.files,
        branch=document.branch,
        importance=document.importance or None,
        expires_at=rfc3339(document.expires_at) if document.expires_at else None,
        fact=fact,
        state=document.state,
        origin=document.origin,
    )
