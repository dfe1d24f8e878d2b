"""Users' tokens, as they are stored."""

from hashlib import sha256

from msgspec import Struct

from hub.base.ids import new_id
from hub.engine.principal import Role
from hub.storage.sql import Queries, Sql

SQL = Queries(__file__, "tokens")

CHANGED = "!tokens"
"""The topic that is signalled when a token is revoked, or what it reaches changes."""


def new_secret() -> str:
    """The prefix lets redaction, and secret scanners, know one when they see it."""
    return new_id("baton", 40).replace("-", "_")


def hash_of(secret: str) -> str:
    """Secrets have 200 random bits, so a fast hash is enough."""
    return sha256(secret.encode()).hexdigest()


class Row(Struct):
    id: str
    user: str
    role: Role
    projects: str
    created_by: str
    created_at: int
    expires_at: int | None
    revoked_at: int | None
    unconfirmed: int

    def state(self, now: int) -> str:
        if self.revoked_at is not None:
            return "revoked"
        if self.expires_at is not None and self.expires_at <= now:
            return "expired"
        return "unconfirmed" if self.unconfirmed else "active"


def suspend_all(db: Sql) -> int:
    """Call after a restore. Returns how many tokens then wait for the owner's confirmation."""
    db.run(SQL.suspend_all)
    return len(unconfirmed_ids(db))


def unconfirmed_ids(db: Sql) -> list[str]:
    return [row.id for row in db.all(Row, SQL.every) if row.state(db.bound["now"]) == "unconfirmed"]
