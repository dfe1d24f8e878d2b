"""A session as operations see it: its record in the ledger, joined with its liveness."""

from msgspec import Struct

from hub.base.times import HOUR
from hub.errors import NotFound
from hub.ledger.change import HUB, Actor

SILENCE = 4 * HOUR
"""A session that says nothing for this long has ended."""


def unknown_session() -> NotFound:
    return NotFound(
        "Unknown session. Pass the `session` that boot returned to this token (not the handle), "
        "or call boot again.",
        "unknown_session",
    )


class Session(Struct):
    id: str
    token_id: str
    handle: str
    user: str
    agent: str
    slug: str
    task: str
    branch: str
    machine: str
    checkout: str
    started: int
    """The index of the entry that started it."""
    started_at: int
    ended: int
    seen_at: int
    due_at: int | None
    """Nothing of this session expires before then."""
    heard: int
    """The last entry whose notice was delivered to it."""
    briefed: int
    """The size of the log at its last briefing."""
    working: int
    """When it last started work, or 0 after a handoff or its end."""
    last_write: str
    """The name of its last operation, if repeating that counts as a retry."""
    has_news: int
    saved_schedule: tuple[int | None, int, int] = (None, 0, 0)
    actor: Actor = HUB

    def __post_init__(self) -> None:
        self.actor = Actor(self.user, self.agent, self.handle)
        self.saved_schedule = self.schedule

    @property
    def schedule(self) -> tuple[int | None, int, int]:
        """The fields that seldom change, and are saved only when they do."""
        return self.due_at, self.working, self.briefed

    @property
    def was_working(self) -> bool:
        """Whether it was at work before the present call."""
        return bool(self.saved_schedule[1])

    def answers_to(self, recipient: str) -> bool:
        return recipient in (self.handle, self.slug)

    def look_again_by(self, at: int) -> None:
        """Make sure that the hub checks this session for expiry no later than `at`."""
        self.due_at = at if self.due_at is None else min(self.due_at, at)
