"""Shell commands bypass edit hooks, so the hook looks at others' files before and after them."""

from typing import Annotated

from msgspec import Struct

from hub.base.paths.patterns import globs
from hub.base.quoting import name, names
from hub.base.times import ago
from hub.chats.events.common import (
    ChatEvent,
    Files,
    HookAnswer,
    bulleted,
    in_chat,
    news,
    paragraphs,
)
from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import doc
from hub.engine.transaction import WriteTransaction
from hub.work import edits
from hub.work.edits import FilesDisturbed
from hub.work.leases import comparing, table

_MOST_FILES = 5000
_MOST_HOLDERS = 4


class ChatShell(ChatEvent):
    """A chat is about to run a shell command, which the hub never sees."""


class ShellWatch(HookAnswer, kw_only=True):
    watch: list[str]
    """What others hold: files, folders and patterns, with braces expanded."""
    now: int


@runs(ChatShell)
async def chat_shell(context: RequestContext, request: ChatShell) -> ShellWatch:
    def answer(tx: WriteTransaction) -> ShellWatch:
        held = [lease for lease in table.listing(tx, _MOST_FILES) if lease.excludes(tx.me)]
        watch = {"/".join(glob) for lease in held for glob in globs(lease.path)}
        return ShellWatch(news(tx, request), watch=sorted(watch), now=tx.now)

    return await in_chat(context, request, answer)


class ChatShellDone(ChatEvent):
    """A shell command has run. Tell both sides of any leased file that changed meanwhile."""

    paths: Files = []
    since: Annotated[int, doc("The `now` that preceded the command")] = 0


@runs(ChatShellDone)
async def chat_shell_done(context: RequestContext, request: ChatShellDone) -> HookAnswer:
    def answer(tx: WriteTransaction) -> HookAnswer:
        disturbed = _disturbed(tx, request)
        for holder, files in disturbed.items():
            tx.record(FilesDisturbed(files, holder))
        lines = [f"{names(files)}, held by {holder}" for holder, files in disturbed.items()]
        report = bulleted(
            "Baton: these files changed while your command ran:", lines[:_MOST_HOLDERS]
        )
        advice = (
            "\nEach holder has been told. If your command changed them, stop, and message the "
            "holder what it did; do not revert them yourself."
        )
        return HookAnswer(paragraphs(report + advice if report else "", news(tx, request)))

    return await in_chat(context, request, answer)


def _disturbed(tx: WriteTransaction, request: ChatShellDone) -> dict[str, list[str]]:
    files = {edits.key_of(path): path for path in request.paths}
    held: dict[str, list[str]] = {}
    for lease in table.overlapping(tx, files):
        if lease.excludes(tx.me):
            held.setdefault(lease.handle, []).append(lease.key)
    by_holder: dict[str, list[str]] = {}
    for holder, keys in held.items():
        for key in comparing.overlapping(tx, files, keys):
            if not tx.db.value(
                edits.SQL.touched_since, key=key, handle=holder, since=request.since
            ):
                by_holder.setdefault(holder, []).append(files[key])
    return by_holder


class ChatDiscard(ChatEvent):
    """A chat is about to discard uncommitted changes. List what others edited in its checkout."""


class OthersEdit(Struct):
    path: str
    base: str
    line: str


class OthersEdits(HookAnswer, kw_only=True):
    edits: list[OthersEdit]


@runs(ChatDiscard)
async def chat_discard(context: RequestContext, request: ChatDiscard) -> OthersEdits:
    def answer(tx: WriteTransaction) -> OthersEdits:
        def line(edit: edits.Edit) -> str:
            return f"{name(edit.path)}, edited by {edit.handle} {ago(edit.at, tx.now)}"

        found = edits.by_others_here(tx, _MOST_FILES)
        return OthersEdits(edits=[OthersEdit(edit.path, edit.base, line(edit)) for edit in found])

    return await in_chat(context, request, answer)
