"""Reads the record of who edited which file, and where."""

import re
from collections.abc import Sequence

from msgspec import Struct

from hub.core.call import View
from hub.core.request import MAX_ITEMS
from hub.leases import comparing
from hub.leases.paths import as_file, index_key, same_folder
from hub.storage.sql import Queries
from hub.text.times import WEEK

SQL = Queries(__file__)

BRANCH_LIFE = 2 * WEEK
"""How long an edit on another branch is worth a warning."""

_PATTERN_OR_FOLDER = re.compile(r"[*?{]|(?:^|/)[^./]+$")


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


def unreported(view: View, handle: str) -> list[str]:
    """The files that a session has edited since its last handoff."""
    found = view.db.all(Edit, SQL.of_session, handle=handle, limit=MAX_ITEMS)
    return list(dict.fromkeys(edit.path for edit in found))


def by_others_here(view: View, limit: int) -> list[Edit]:
    """Other sessions' edits in the caller's checkout, latest first."""
    me = view.me
    found = view.db.all(Edit, SQL.by_others, handle=me.handle, machine=me.machine, limit=limit)
    return [edit for edit in found if same_folder(edit.checkout, me.checkout)]


def on_other_branches(view: View, keys: Sequence[str]) -> list[Edit]:
    """For each file that `keys` match, the latest edit on each branch but the caller's."""
    recent = {"branch": view.me.branch, "not_before": view.now - BRANCH_LIFE}
    found = view.db.all(Edit, SQL.on_other_branches, keys=list(keys), **recent)
    if wide := [key for key in keys if _PATTERN_OR_FOLDER.search(key)]:
        latest = view.db.all(Edit, SQL.latest_on_other_branches, **recent)
        matched = comparing.overlapping(view, (key_of(edit.path) for edit in latest), wide)
        found += [edit for edit in latest if key_of(edit.path) in matched]
    found.sort(key=lambda edit: edit.entry)
    return list({(edit.path, edit.branch): edit for edit in found}.values())[::-1]
