"""An edit: refuse it, or claim and record its files and say what is known about them."""

from functools import partial
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from hub.base.batching import slices
from hub.base.paths.spelling import as_file, same_machine
from hub.base.quoting import clip, name
from hub.base.times import ago
from hub.chats.events.common import (
    ChatEvent,
    Files,
    HookAnswer,
    bulleted,
    first_time,
    in_chat,
    news,
    paragraphs,
)
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import doc
from hub.engine.transaction import WriteTransaction
from hub.work import edits
from hub.work.edits import FilesEdited
from hub.work.leases import claiming, table

_BRANCH_EDITS = 3
_ROOM = 8800  # Clients cut at 10,000 characters, and the lines about branches come on top.


class ChatEdit(ChatEvent, kw_only=True):
    """A chat is about to edit files. Free ones are claimed for the rest of its turn."""

    paths: Files
    base: Annotated[str, doc("The commit that is checked out", pattern="^[0-9a-f]{0,64}$")] = ""


class BranchEdit(Struct):
    """An edit on another branch. The hook asks git whether it is merged, and if not says `line`."""

    path: str
    branch: str
    base: str
    checkout: str
    """Empty if it is on another machine."""
    line: str


class EditVerdict(HookAnswer):
    refusal: str = ""
    branch_edits: list[BranchEdit] = []


@runs(ChatEdit)
async def chat_edit(context: RequestContext, request: ChatEdit) -> EditVerdict:
    """Many files are claimed a hundred at a time, so that other projects hardly wait."""
    verdict = EditVerdict()
    for files in list(slices(request.paths, len)) or [[]]:
        some = replace(request, paths=files)
        part = await in_chat(context, some, partial(_decide, some))
        if part.refusal:
            return EditVerdict(refusal=paragraphs(part.refusal, verdict.context))
        verdict.context = clip(paragraphs(verdict.context, part.context), _ROOM)
        verdict.branch_edits = (verdict.branch_edits + part.branch_edits)[:_BRANCH_EDITS]
        request = replace(request, compacted=False)
    return verdict


def _decide(request: ChatEdit, tx: WriteTransaction) -> EditVerdict:
    patterns = [as_file(path) for path in request.paths]
    claimed = claiming.attempt(tx, patterns, automatic=True, with_notes=request.reaches_model)
    if not claimed.granted:
        return EditVerdict(refusal=claimed.for_model())
    _record(tx, request)
    if not request.reaches_model:
        return EditVerdict()
    notes = [note for note in claimed.notes if first_time(tx, request.subagent, note)]
    told = paragraphs(news(tx, request), bulleted("Baton notes on these files:", notes))
    return EditVerdict(told, branch_edits=_branch_edits(tx, request))


def _record(tx: WriteTransaction, edit: ChatEdit) -> None:
    """One entry covers a file until the next commit or handoff, however often it is edited."""
    place = {"handle": tx.me.handle, "checkout": edit.checkout, "branch": edit.branch}
    files = {edits.key_of(path): path for path in edit.paths}
    if new := [
        path
        for key, path in files.items()
        if not tx.db.value(edits.SQL.on_record, key=key, base=edit.base, **place)
    ]:
        tx.record(FilesEdited(new, edit.branch, edit.base, edit.machine, edit.checkout))
    tx.db.run_each(edits.SQL.touch, ({"key": key} for key in files), **place)


def _branch_edits(tx: WriteTransaction, request: ChatEdit) -> list[BranchEdit]:
    found: list[BranchEdit] = []
    for edit in edits.on_other_branches(tx, [edits.key_of(path) for path in request.paths]):
        if len(found) == _BRANCH_EDITS:
            break
        is_new = first_time(tx, request.subagent, edit.path, edit.branch)
        if is_new and not _is_under_way(tx, edit):
            line = (
                f"{edit.handle} changed {name(edit.path)} on branch {name(edit.branch)}, "
                f"{ago(edit.at, tx.now)}, and this checkout has not merged that change."
            )
            nearby = edit.checkout if same_machine(edit.machine, request.machine) else ""
            found.append(BranchEdit(edit.path, edit.branch, edit.base, nearby, line))
    return found


def _is_under_way(tx: WriteTransaction, edit: edits.Edit) -> bool:
    """Whether its author still holds the file, in which case the claim's notes name it."""
    leases = table.overlapping(tx, [edits.key_of(edit.path)])
    return any(lease.handle == edit.handle != tx.me.handle for lease in leases)
