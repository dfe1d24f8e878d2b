"""What a claim is told of edits on other branches. Only a hook can see what is merged."""

from collections.abc import Sequence

from hub.chats import edits
from hub.core.call import Call
from hub.leases.table import Lease
from hub.text.quoting import name, names
from hub.text.times import ago

_BRANCHES = 3
_WARNED = 5


def about(call: Call, keys: list[str], near: Sequence[Lease] = ()) -> list[str]:
    """The grant itself warns of the first few edits under way in `near`, so they are left out."""
    if not call.ledger.finds_any(edits.SQL.any_edit):
        return []
    others = [lease for lease in near if not lease.reserved_for and lease.handle != call.me.handle]
    warned = {(lease.handle, lease.key) for lease in others[:_WARNED]}
    by_branch: dict[str, list[edits.Edit]] = {}
    for edit in edits.on_other_branches(call, keys):
        if edit.handle != call.me.handle and (edit.handle, edits.key_of(edit.path)) not in warned:
            by_branch.setdefault(edit.branch, []).append(edit)
    return [
        f"{found[0].handle} edited {names([edit.path for edit in found])} on branch "
        f"{name(branch)}, {ago(found[0].at, call.now)}; that may not be merged here yet."
        for branch, found in list(by_branch.items())[:_BRANCHES]
    ]
