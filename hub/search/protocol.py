"""What the hub and its search process say to each other. Times are milliseconds since 1970."""

import struct
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct


class Document(Struct, kw_only=True, omit_defaults=True):
    """The current state of a memory, handoff or todo."""

    id: str
    kind: str
    text: str
    at: int
    title: str = ""
    key: str = ""
    user: str = ""
    agent: str = ""
    session: str = ""
    revision: int = 1
    topics: list[str] = []
    files: list[str] = []
    branch: str = ""
    importance: int = 0
    expires_at: int = 0
    fact: list[str] = []
    confidence: int | None = None
    state: str = ""
    origin: str = ""
    thread: str = ""
    """Documents of one thread that were written close together lend each other context."""
    labels: list[str] = []
    """What a filter can select it by, such as `kind:decision`."""

    @property
    def prose(self) -> str:
        return f"{self.title}\n{self.text}".strip()


class Position(Struct, frozen=True):
    """How much of a log is indexed. The hash shows if the log was replaced, as by a restore."""

    size: int = 0
    last_hash: bytes = b""


class Hit(Struct):
    log: str
    document: Document
    """Its text is an excerpt if `cut`."""
    score: float
    cut: bool


class Found(Struct):
    hits: list[Hit]
    by_meaning: bool = False
    more: bool = False


class IndexStatus(Struct):
    state: Literal["ready", "loading", "offline", "off"]
    model: str
    problem: str = ""
    """Why the model is offline."""
    documents: int = 0
    pending: int = 0
    """Documents that wait for a vector."""
    logs: list[str] = []
    """Every log that the index holds anything of."""
    fault: str = ""
    """Why searches fail, while they do. The hub fills it in."""


class GetPosition(Struct, tag=True):
    """Answered by a `Position`."""

    log: str


class Update(Struct, tag=True):
    log: str
    position: Position
    put: list[Document] = []
    drop: list[str] = []
    erase: bool = False
    """Whether what this replaces or drops must leave no trace in the files."""
    reset: bool = False
    """Whether to drop the whole log first."""


class Find(Struct, tag=True, kw_only=True):
    """Answered by `Found`. Without a query, the newest documents come first."""

    logs: list[str]
    now: int
    query: str = ""
    labels: list[list[str]] = []
    """A document needs one label of each group."""
    since: int | None = None
    until: int | None = None
    min_score: float = 0.0
    limit: int = 10
    offset: int = 0
    may_wait: bool = True
    """Whether to call an embedding service, and wait briefly for the model and new vectors."""


class FindDuplicates(Struct, tag=True):
    """Find a near duplicate of `text`, by words alone. Answered by `Found`."""

    log: str
    text: str
    now: int
    labels: list[list[str]]


class GetStatus(Struct, tag=True):
    """Answered by the `IndexStatus` of these logs, once the file is scrubbed and checked."""

    logs: list[str]


Request = GetPosition | Update | Find | FindDuplicates | GetStatus


class NumberedRequest(Struct, array_like=True):
    number: int
    request: Request


class Reply(Struct, array_like=True):
    number: int
    result: Raw


LENGTH = struct.Struct(">I")


def frame(message: Any) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
