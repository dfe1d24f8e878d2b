"""Writing a memory."""

from hub.base.quoting import name, quote
from hub.base.redaction.masking import MASK
from hub.base.times import rfc3339
from hub.brain import saving, table
from hub.brain.changes import MemorySaved
from hub.brain.drafts import Remember, draft_of
from hub.brain.memory import Memory, scope_of
from hub.brain.results import NearDuplicate
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.result import Result
from hub.engine.transaction import WriteTransaction
from hub.errors import NotFound, Refused


class Remembered(Result, kw_only=True):
    id: str
    revision: int
    """The revision in force. After a conflict it is the other text's, and the `base` to name."""
    conflict: str | None = None
    key: str = ""
    scope: str
    expires_at: str | None = None
    similar: NearDuplicate | None = None
    redacted: bool = False
    """Whether it is stored with `[redacted]` in it."""

    def for_model(self) -> str:
        if self.redacted:
            return f"{self._outcome()} What looked like a credential is stored as {MASK}."
        return self._outcome()

    def _outcome(self) -> str:
        if self.conflict:
            return (
                f"Conflict {self.conflict}: another session wrote revision {self.revision} of "
                f"{name(self.key or self.id)}, which stays in force. Your text is kept beside it. "
                f"Read both with recall id={name(self.id)}, then remember the right text with "
                f"base={self.revision}."
            )
        revision = f", revision {self.revision}" if self.key or self.revision > 1 else ""
        sentences = [f"Remembered as {name(self.id)}{revision}."]
        if self.scope == "personal":
            sentences.append("Only you can see it.")
        if self.expires_at:
            sentences.append(f"It expires at {self.expires_at}.")
        if similar := self.similar:
            sentences.append(
                f"It is a near duplicate of {name(similar.id)}: {quote(similar.text)}. Both are "
                "kept; forget one if it adds nothing."
            )
        return " ".join(sentences)


@runs(Remember, tool=True, positional=("text",))
async def remember(context: RequestContext, request: Remember) -> Remembered:
    import asyncio  # Commands import this module, and must not load asyncio.

    from hub.brain.hints import near_duplicates

    # The search process looks for duplicates while the disk takes the write.
    log = context.principal.personal_log if request.scope == "personal" else context.log
    duplicates = asyncio.create_task(near_duplicates(context.hub, log, request.text))
    try:
        result = await context.write(lambda tx: save(tx, request))
        if result.revision == 1 and not result.conflict:
            result.similar = next(
                (other for other in await duplicates if other.id != result.id), None
            )
    finally:
        duplicates.cancel()
    return result


def save(tx: WriteTransaction, request: Remember) -> Remembered:
    """Record a new memory, a revision or a conflicting text."""
    origin = tx.log
    tx, current = _target(tx, request)
    if current and current.erased and request.base:
        raise Refused(
            f"Memory {name(current.key or current.id)} was erased, and an edit could bring its "
            "text back. Write a new text that repeats none of it, without `base`.",
            "erased",
        )
    draft = draft_of(tx, request, current, "" if tx.log == origin else origin)
    if current is None:
        saving.start(tx, draft)
    elif _is_unseen(tx, current, draft, request.base):
        draft = saving.contest(tx, current, draft)
    else:
        draft = saving.revise(tx, current, draft, settle=request.base == current.depth)
    return Remembered(
        id=draft.id,
        revision=draft.depth,
        conflict=draft.rev if draft.yields else None,
        key=draft.key,
        scope=scope_of(tx.log),
        expires_at=rfc3339(draft.expires_at) if draft.expires_at else None,
        redacted=any(MASK in text for text in _texts(draft)),
    )


def _texts(draft: MemorySaved) -> list[str]:
    return [*(getattr(draft, field) for field in draft.prose), draft.key, *draft.topics]


def _target(tx: WriteTransaction, request: Remember) -> tuple[WriteTransaction, Memory | None]:
    """The log to write in, and the memory to revise there, if any."""
    if request.id:
        tx, current = table.locked(tx, request.id)
        if current.forgotten:
            raise NotFound(f"Memory {current.id} was forgotten. Leave `id` out to add a new one.")
        return tx, current
    if request.scope == "personal":
        tx = tx.in_log(tx.principal.personal_log)
    return tx, table.by_key(tx.db, request.key) if request.key.strip() else None


def _is_unseen(tx: WriteTransaction, current: Memory, draft: MemorySaved, base: int) -> bool:
    """Whether another session wrote `current`, and the caller has not shown that it read it."""
    me = tx.session
    is_own = (
        me is not None
        and current.handle == me.handle
        and current.project == draft.project
        and not current.origin
    )
    if is_own or current.forgotten or current.is_blank:
        return False
    if base or me is None:  # Without a session, only a stale `base` is a conflict.
        return base not in (0, current.depth)
    # `started` is an index in the project's log, so for a personal log compare times.
    return current.saved_at >= me.started_at if draft.project else current.saved > me.started
