"""Shell commands bypass edit hooks, so the hook looks at others' files before and after them."""

from typing import Annotated

from msgspec import Struct

from hub.chats import edits
from hub.chats.changes import FilesDisturbed
from hub.chats.chat import ChatEvent, Files, Heard, bulleted, in_chat, news, paragraphs
from hub.core.call import Call, Visit
from hub.core.operation import runs
from hub.core.request import doc
from hub.leases import comparing, table
from hub.leases.patterns import globs
from hub.text.quoting import name, names
from hub.text.times import ago

_MOST = 5000
_HOLDERS = 4


class ChatShell(ChatEvent):
    """A chat is about to run a shell command, which the hub never sees."""


class ShellWatch(Heard, kw_only=True):
    watch: list[str]
    """What others hold: files, folders and patterns, with braces expanded."""
    now: int


@runs(ChatShell, command=None)
async def chat_shell(visit: Visit, request: ChatShell) -> ShellWatch:
    def answer(call: Call) -> ShellWatch:
        held = [lease for lease in table.listing(call, _MOST) if lease.excludes(call.me)]
        watch = {"/".join(glob) for lease in held for glob in globs(lease.path)}
        return ShellWatch(news(call, request), watch=sorted(watch), now=call.now)

    return await in_chat(visit, request, answer)


class ChatShellDone(ChatEvent):
    """A shell command has run. Tell both sides of any leased file that changed meanwhile."""

    paths: Files = []
    since: Annotated[int, doc("The `now` that preceded the command")] = 0


@runs(ChatShellDone, command=None)
async def chat_shell_done(visit: Visit, request: ChatShellDone) -> Heard:
    def answer(call: Call) -> Heard:
        disturbed = _disturbed(call, request)
        for holder, files in disturbed.items():
            call.record(FilesDisturbed(files, holder))
        lines = [f"{names(files)}, held by {holder}" for holder, files in disturbed.items()]
        report = bulleted("Baton: these files changed while your command ran:", lines[:_HOLDERS])
        advice = (
            "\nEach holder has been told. If your command changed them, stop, and message the "
            "holder what it did; do not revert them yourself."
        )
        return Heard(paragraphs(report and report + advice, news(call, request)))

    return await in_chat(visit, request, answer)


def _disturbed(call: Call, request: ChatShellDone) -> dict[str, list[str]]:
    files = {edits.key_of(path): path for path in request.paths}
    held: dict[str, list[str]] = {}
    for lease in table.overlapping(call, files):
        if lease.excludes(call.me):
            held.setdefault(lease.handle, []).append(lease.key)
    by_holder: dict[str, list[str]] = {}
    for holder, keys in held.items():
        for key in comparing.overlapping(call, files, keys):
            if not call.db.value(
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


class OthersEdits(Heard, kw_only=True):
    edits: list[OthersEdit]


@runs(ChatDiscard, command=None)
async def chat_discard(visit: Visit, request: ChatDiscard) -> OthersEdits:
    def answer(call: Call) -> OthersEdits:
        def line(edit: edits.Edit) -> str:
            return f"{name(edit.path)}, edited by {edit.handle} {ago(edit.at, call.now)}"

        found = edits.by_others_here(call, _MOST)
        return OthersEdits(edits=[OthersEdit(edit.path, edit.base, line(edit)) for edit in found])

    return await in_chat(visit, request, answer)
