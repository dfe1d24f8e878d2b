"""Writing a memory."""

from typing import Annotated, Literal

from hub.access.principal import PERSONAL
from hub.brain import saving, table
from hub.brain.changes import MemorySaved
from hub.brain.drafts import draft_of
from hub.brain.memory import Kind, Memory
from hub.brain.results import NearDuplicate
from hub.core.call import Call, Visit
from hub.core.operation import runs
from hub.core.request import MAX_ITEMS, InSession, doc
from hub.core.result import Result
from hub.errors import NotFound, Refused
from hub.text.quoting import name, quote
from hub.text.redaction import MASK
from hub.text.times import rfc3339

Title = Annotated[str, doc("A headline", max_length=1000)]
Topic = Annotated[str, doc("A topic", max_length=200)]
Topics = Annotated[list[Topic], doc("Words to filter by", max_length=100)]
Files = Annotated[
    list[str], doc("Shown to whoever claims these", hint=True, paths=True, max_length=MAX_ITEMS)
]
Importance = Annotated[float, doc("1 to 10, default 5", hint=True, ge=0, le=10)]


class Remember(InSession, kw_only=True):
    """Save what a later agent should know: a decision, bugfix, discovery or preference.

    A fact also takes a subject, predicate and object. Writing to a key adds a revision; what the
    call leaves out of kind, topics, files and importance stays as it was.
    """

    text: Annotated[str, doc("Best as What / Why / Where / Learned", hint=True)]
    title: Title = ""
    kind: Annotated[Kind, doc("By default, note")] | None = None
    key: Annotated[
        str, doc("Stable name; writing it again adds a revision", hint=True, max_length=200)
    ] = ""
    base: Annotated[int, doc("The revision that you read", hint=True, ge=0)] = 0
    scope: Annotated[
        Literal["project", "personal"], doc("personal: only this user, in every project", hint=True)
    ] = "project"
    topics: Topics | None = None
    files: Files | None = None
    importance: Importance | None = None
    ttl: Annotated[str | int, doc("Expire after: seconds, 7d, or never", hint=True)] = ""
    subject: Annotated[str, doc("Of a fact: what it is about", max_length=1000)] = ""
    predicate: Annotated[str, doc("Of a fact: the relation", max_length=1000)] = ""
    object: Annotated[str, doc("Of a fact: the value", max_length=1000)] = ""
    confidence: Annotated[float, doc("Of a fact: 0 to 1", hint=True, ge=0, le=1)] | None = None
    id: Annotated[str, doc("Revise this memory", hidden=True, max_length=200)] = ""

    def repeatable(self) -> bool:
        return True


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

    def tell(self) -> str:
        masked = f" What looked like a credential is stored as {MASK}."
        return self._outcome() + masked * self.redacted

    def _outcome(self) -> str:
        if self.conflict:
            return (
                f"Conflict {self.conflict}: another session wrote revision {self.revision} of "
                f"{name(self.key or self.id)}, which stays in force. Your text is kept beside it. "
                f"Read both with recall id={name(self.id)}, then remember the right text with "
                f"base={self.revision}."
            )
        revision = f", revision {self.revision}" if self.key or self.revision > 1 else ""
        told = [f"Remembered as {name(self.id)}{revision}."]
        told += ["Only you can see it."] * (self.scope == "personal")
        told += [f"It expires at {self.expires_at}."] * bool(self.expires_at)
        if similar := self.similar:
            told.append(
                f"It is a near duplicate of {name(similar.id)}: {quote(similar.text)}. Both are "
                "kept; forget one if it adds nothing."
            )
        return " ".join(told)


@runs(Remember, tool=True, positional=("text",))
async def remember(visit: Visit, request: Remember) -> Remembered:
    import asyncio

    from hub.brain.hints import near_duplicates

    # The search process looks for duplicates while the disk takes the write.
    log = visit.principal.personal_log if request.scope == "personal" else visit.log
    looking = asyncio.create_task(near_duplicates(visit.hub, log, request.text))
    try:
        result = await visit.write(lambda call: save(call, request))
        if result.revision == 1 and not result.conflict:
            result.similar = next((other for other in await looking if other.id != result.id), None)
    finally:
        looking.cancel()
    return result


def save(call: Call, request: Remember) -> Remembered:
    """Without a session, only a stale `base` is a conflict."""
    origin = call.log
    call, current = _target(call, request)
    if current and current.erased and request.base:
        raise Refused(
            f"Memory {name(current.key or current.id)} was erased, and an edit could bring its "
            "text back. Write a new text that repeats none of it, without `base`.",
            "erased",
        )
    draft = draft_of(call, request, current, "" if call.log == origin else origin)
    if current is None:
        saving.start(call, draft)
    elif _is_unseen(call, current, draft, request.base):
        draft = saving.contest(call, current, draft)
    else:
        draft = saving.revise(call, current, draft, settle=request.base == current.depth)
    return Remembered(
        id=draft.id,
        revision=draft.depth,
        conflict=draft.rev if draft.yields else None,
        key=draft.key,
        scope="personal" if call.log.startswith(PERSONAL) else "project",
        expires_at=rfc3339(draft.expires_at) if draft.expires_at else None,
        redacted=any(MASK in text for text in _texts(draft)),
    )


def _texts(draft: MemorySaved) -> list[str]:
    return [*(getattr(draft, field) for field in draft.prose), draft.key, *draft.topics]


def _target(call: Call, request: Remember) -> tuple[Call, Memory | None]:
    """The log to write in, and the memory to revise there, if any."""
    if request.id:
        call, current = table.locked(call, request.id)
        if current.forgotten:
            raise NotFound(f"Memory {current.id} was forgotten. Leave `id` out to add a new one.")
        return call, current
    if request.scope == "personal":
        call = call.in_log(call.principal.personal_log)
    return call, table.by_key(call.db, request.key) if request.key.strip() else None


def _is_unseen(call: Call, current: Memory, draft: MemorySaved, base: int) -> bool:
    """Whether another session wrote `current`, and the caller has not shown that it read it."""
    me = call.session
    is_own = me and (current.handle, current.project, current.origin) == (
        me.handle,
        draft.project,
        "",
    )
    if is_own or current.forgotten or current.is_blank:
        return False
    if base or me is None:
        return base not in (0, current.depth)
    # A session starts in its project's log, so in a personal one only the time can tell.
    return current.saved_at >= me.started_at if draft.project else current.saved > me.started
