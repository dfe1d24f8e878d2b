"""Giving and taking away access."""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from hub.base.ids import new_id
from hub.base.names import fold, project_name
from hub.base.times import parse_deadline, rfc3339
from hub.engine.operation import reads, writes
from hub.engine.principal import OWNER, Principal, Role
from hub.engine.request import MAX_ITEMS, Request, doc
from hub.engine.result import Grid, Result
from hub.engine.tokens import CHANGED, SQL, Row, hash_of, new_secret, unconfirmed_ids
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.errors import Forbidden, Invalid, NotFound, Refused
from hub.storage.sql import pack, unpack


def _reach(projects: Sequence[str]) -> str:
    return ", ".join(projects) or "all projects"


class Token(Struct):
    id: str
    user: str
    role: str
    projects: list[str]
    """Empty means every project."""
    state: str
    created_by: str
    created_at: str
    expires_at: str | None

    @classmethod
    def of(cls, row: Row, now: int) -> "Token":
        expires_at = None if row.expires_at is None else rfc3339(row.expires_at)
        created = row.created_by, rfc3339(row.created_at)
        projects = unpack(row.projects)
        return cls(row.id, row.user, row.role, projects, row.state(now), *created, expires_at)


class Tokens(Result):
    tokens: list[Token]

    def for_terminal(self) -> Sequence[Grid]:
        rows = [
            (t.id, t.user, t.role, _reach(t.projects), t.expires_at or "never", t.state)
            for t in self.tokens
        ]
        columns = ("Id", "User", "Role", "Projects", "Expires", "State")
        return [Grid(columns, rows, empty="No tokens yet. Make one with `baton token create`.")]


class CreateToken(Request):
    """Make a token for a user. It is shown once, and stored only as a hash."""

    user: Annotated[str, doc("Who it is for; entries record this name", max_length=64)]
    projects: Annotated[list[str], doc("The projects that it reaches", max_length=MAX_ITEMS)] = []
    project: Annotated[str, doc("The same, for one project", max_length=200)] = ""
    all_projects: Annotated[
        bool, doc("Reach every project, later ones too, instead of naming some")
    ] = False
    role: Annotated[Role, doc("What it may do")] = "write"
    expires: Annotated[str, doc("A date, a length such as 90d, or never", max_length=64)] = "never"


class NewToken(Result):
    token: str
    id: str
    details: Token

    def for_model(self) -> str:
        user, role, reach = self.details.user, self.details.role, _reach(self.details.projects)
        return (
            f"{self.token}\n\nThat is {user}'s {role} token ({self.id}) for {reach}. "
            "It is not shown again.\nThey join with `baton login URL`."
        )


# Managing tokens needs the whole hub: whoever names a user can read that user's personal memories.
@writes(CreateToken, role="admin", positional=("user",))
def create_token(tx: WriteTransaction, request: CreateToken) -> NewToken:
    tx.principal.require_whole_hub("Making a token")
    user = fold(request.user.strip())
    if not re.fullmatch(r"\w[\w.@+-]*", user):
        raise Invalid(f"`user` is {user!r}. Use letters, digits and . _ @ + - only.")
    if user == OWNER.user and tx.principal != OWNER:
        raise Invalid(f"Only the hub's own token may make tokens for the user {user!r}.")
    projects = _chosen_projects(request)
    secret, token_id = new_secret(), new_id("k")
    tx.db.run(
        SQL.create,
        id=token_id,
        hash=hash_of(secret),
        username=user,
        role=request.role,
        projects=pack(projects),
        created_by=tx.principal.user,
        expires_at=parse_deadline("expires", request.expires, tx.now),
    )
    return NewToken(secret, token_id, _find(tx, token_id))


def _chosen_projects(request: CreateToken) -> list[str]:
    """The token's projects as they are stored, where an empty list means every project."""
    named = [*request.projects, request.project] if request.project else request.projects
    if named and request.all_projects:
        raise Invalid("Name some projects or ask for all of them, not both.")
    if not named and not request.all_projects:
        raise Invalid(
            "Say what the token reaches: `projects` (--project NAME), or `all_projects` "
            "(--all-projects).",
            "missing_argument",
        )
    return sorted({project_name(name) for each in named for name in each.split(",")})


def _find(tx: ReadTransaction, token_id: str) -> Token:
    row = tx.db.one(Row, SQL.by_id, id=token_id)
    if row is None:
        raise NotFound(f"No token has the id {token_id!r}. `baton token list` shows them.")
    return Token.of(row, tx.now)


class ListTokens(Request):
    """List the users' tokens."""


@reads(ListTokens, role="admin")
def list_tokens(tx: ReadTransaction, request: ListTokens) -> Tokens:
    tx.principal.require_whole_hub("Listing tokens")
    return Tokens([Token.of(row, tx.now) for row in tx.db.all(Row, SQL.every)])


class RevokeToken(Request):
    """End a token, and the feeds and waits that are open with it."""

    id: Annotated[str, doc("The token's id", max_length=200)]


@writes(RevokeToken, role="admin", positional=("id",), idempotent=True)
def revoke_token(tx: WriteTransaction, request: RevokeToken) -> Tokens:
    tx.principal.require_whole_hub("Revoking a token")
    tx.db.run(SQL.revoke, id=_find(tx, request.id).id)
    tx.signal(CHANGED)
    return Tokens([_find(tx, request.id)])


class ConfirmTokens(Request):
    """Let tokens work again after a restore. Only the hub's own token may.

    A backup lacks later revocations, so first revoke the tokens that must not return.
    """

    ids: Annotated[list[str], doc("The tokens' ids", max_length=MAX_ITEMS)] = []
    all: Annotated[bool, doc("Every unconfirmed token")] = False


class Confirmed(Tokens):
    def for_terminal(self) -> Sequence[Grid]:
        return [replace(grid, empty="No token was unconfirmed.") for grid in super().for_terminal()]


@writes(ConfirmTokens, role="admin", positional=("ids",), idempotent=True)
def confirm_tokens(tx: WriteTransaction, request: ConfirmTokens) -> Confirmed:
    if bool(request.ids) == request.all:
        raise Invalid("Give either the ids from `baton token list`, or `all` (--all).")
    if tx.principal != OWNER:
        raise Forbidden("Only the hub's own token may confirm restored tokens.")
    for token in (_find(tx, token_id) for token_id in request.ids):
        if token.state in ("revoked", "expired"):
            raise Refused(f"{token.id} is {token.state}. Make a new one with `baton token create`.")
    ids = request.ids or unconfirmed_ids(tx.db)
    tx.db.run(SQL.confirm, ids=ids)
    return Confirmed([_find(tx, token_id) for token_id in ids])


class WhoAmI(Request):
    """See whom the hub takes you for."""


class Caller(Result):
    user: str
    role: str
    projects: list[str]

    @classmethod
    def of(cls, principal: Principal) -> "Caller":
        return cls(principal.user, principal.role, list(principal.projects))

    def for_model(self) -> str:
        return f"{self.user}, with the {self.role} role in {_reach(self.projects)}."


@reads(WhoAmI, quick=True)
def whoami(tx: ReadTransaction, request: WhoAmI) -> Caller:
    return Caller.of(tx.principal)
