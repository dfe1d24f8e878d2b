"""The caller behind a token."""

from typing import Literal, get_args

from msgspec import Struct

from hub.base.names import PERSONAL
from hub.errors import Forbidden

Role = Literal["read", "write", "admin"]
_RANK = {role: rank for rank, role in enumerate(get_args(Role))}


class Principal(Struct, frozen=True):
    user: str
    token_id: str
    role: Role
    projects: tuple[str, ...] = ()
    """Every name of each project that it reaches. Empty means all projects."""

    @property
    def personal_log(self) -> str:
        return PERSONAL + self.user

    def reaches(self, log: str) -> bool:
        if log.startswith(PERSONAL):
            return log == self.personal_log
        return not self.projects or log in self.projects

    def require_log(self, log: str) -> None:
        if not self.reaches(log):
            raise self.out_of_reach(log)

    def out_of_reach(self, project: str) -> Forbidden:
        return Forbidden(
            f"This token does not reach {project!r}. Ask an admin for a token that does."
        )

    def has(self, role: Role) -> bool:
        return _RANK[self.role] >= _RANK[role]

    def require(self, role: Role, action: str) -> None:
        if not self.has(role):
            raise Forbidden(
                f"{action} needs the {role} role, and this token has {self.role}. Ask an admin."
            )

    def require_whole_hub(self, action: str) -> None:
        self.require("admin", action)
        if self.projects:
            raise Forbidden(f"{action} needs an admin token that is not limited to some projects.")


OWNER = Principal("owner", "owner", "admin")
