"""The record of who edited which file, and where. It never holds what was written."""

import re
from collections.abc import Sequence

from msgspec import Struct

from hub.base.paths.spelling import as_file, index_key, same_folder, same_machine
from hub.base.quoting import name, names
from hub.base.times import WEEK, ago
from hub.engine.request import MAX_ITEMS
from hub.engine.result import Notice
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.ledger.change import Change, Stamp, Table
from hub.storage.sql import Queries, Sql
from hub.work.leases import comparing
from hub.work.leases.claiming import MOST_WARNINGS
from hub.work.leases.table import Lease
from hub.work.messages.notices import Announced

SQL = Queries(__file__, "edits")

BRANCH_LIFE = 2 * WEEK
"""How long an edit on another branch is worth a warning."""

_PATTERN_OR_FOLDER = re.compile(r"[*?{]|(?:^|/)[^./]+$")

EDITS = Table("edits", key=("key", "handle", "checkout", "branch"), live=("touched_at",))

_BRANCHES_IN_NOTES = 3


class Edit(Struct):
    path: str
    handle: str
    branch: str
    base: str
    machine: str
    checkout: str
    at: int
    entry: int


def key_of(file: str) -> str:
    return index_key(as_file(file))


def unreported(tx: ReadTransaction, handle: str) -> list[str]:
    """The files that a session has edited since its last handoff."""
    found = tx.db.all(Edit, SQL.of_session, handle=handle, limit=MAX_ITEMS)
    return list(dict.fromkeys(edit.path for edit in found))


def by_others_here(tx: ReadTransaction, limit: int) -> list[Edit]:
    """Other sessions' edits in the caller's checkout, latest first."""
    me = tx.me
    mine = [machine for (machine,) in tx.db.rows(SQL.machines) if same_machine(machine, me.machine)]
    if not mine:
        return []
    found = tx.db.all(Edit, SQL.by_others, handle=me.handle, machines=mine, limit=limit)
    return [edit for edit in found if same_folder(edit.checkout, me.checkout)]


def on_other_branches(tx: ReadTransaction, keys: Sequence[str]) -> list[Edit]:
    """For each file that `keys` match, the latest edit on each branch but the caller's."""
    recent = {"branch": tx.me.branch, "not_before": tx.now - BRANCH_LIFE}
    found = tx.db.all(Edit, SQL.on_other_branches, keys=list(keys), **recent)
    if wide := [key for key in keys if _PATTERN_OR_FOLDER.search(key)]:
        latest = tx.db.all(Edit, SQL.latest_on_other_branches, **recent)
        matched = comparing.overlapping(tx, (key_of(edit.path) for edit in latest), wide)
        found += [edit for edit in latest if key_of(edit.path) in matched]
    found.sort(key=lambda edit: edit.entry)
    return list({(edit.path, edit.branch): edit for edit in found}.values())[::-1]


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


def edit_notes(
    tx: WriteTransaction, paths: dict[str, str], near: Sequence[Lease], automatic: bool
) -> list[str]:
    """What a claim is told of edits on other branches.

    The grant itself warns of the first few edits under way in `near`, so they are left out. An
    edit hook asks git which branches are merged, and so knows better.
    """
    if automatic or not tx.ledger.finds_any(SQL.any_edit):
        return []
    others = [lease for lease in near if not lease.reserved_for and lease.handle != tx.me.handle]
    warned = {(lease.handle, lease.key) for lease in others[:MOST_WARNINGS]}
    by_branch: dict[str, list[Edit]] = {}
    for edit in on_other_branches(tx, list(paths)):
        if edit.handle != tx.me.handle and (edit.handle, key_of(edit.path)) not in warned:
            by_branch.setdefault(edit.branch, []).append(edit)
    return [
        f"{found[0].handle} edited {names([edit.path for edit in found])} on branch "
        f"{name(branch)}, {ago(found[0].at, tx.now)}; that may not be merged here yet."
        for branch, found in list(by_branch.items())[:_BRANCHES_IN_NOTES]
    ]
