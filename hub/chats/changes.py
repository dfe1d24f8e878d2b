"""Edits in the ledger: which files, never what was written."""

from collections.abc import Sequence

from hub.chats.edits import SQL, key_of
from hub.core.result import Notice
from hub.leases.paths import as_file
from hub.ledger.change import Change, Stamp, Table
from hub.messages.announced import Announced
from hub.storage.sql import Sql
from hub.text.quoting import name, names

EDITS = Table("edits", key=("key", "handle", "checkout", "branch"), live=("touched_at",))


class _OnFiles(Change):
    paths: list[str]

    def touches(self) -> Sequence[str]:
        return [as_file(path) for path in self.paths]


class FilesEdited(_OnFiles):
    kind = "files.edited"

    branch: str
    base: str
    machine: str
    checkout: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        files = [{"path": path, "key": key_of(path)} for path in self.paths]
        for statement in (SQL.record, SQL.replace):
            db.run_each(
                statement,
                files,
                handle=stamp.by.handle,
                branch=self.branch,
                base=self.base,
                machine=self.machine,
                checkout=self.checkout,
            )

    def describe(self) -> str:
        return f"edited {names(self.paths)}" + (f" on {name(self.branch)}" if self.branch else "")


class FilesDisturbed(_OnFiles, Announced):
    """Leased files changed while another session ran a shell command."""

    kind = "files.disturbed"

    holder: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        self.announce(db, stamp, self.holder)

    def describe(self) -> str:
        return f"ran a shell command during which {self.holder}'s {names(self.paths)} changed"

    def notice(self, stamp: Stamp) -> Notice:
        about = f"{names(self.paths, 10)} changed while {stamp.by.name} ran a shell command"
        return self._notice(stamp, about, advice="Unless that was you, reread before you edit.")
