"""Shell commands: deny git commands that discard others' edits; report files that change."""

from __future__ import annotations

import os
import stat
import zlib

from adapters.hooks.chat import MOST_PATHS, SHELL
from adapters.hooks.event import Answer
from hub.base.discovery.checkout import find_enrolled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.git.calls import GitCall
    from adapters.hooks.chat import Chat

LISTED = 10


def before(chat: Chat) -> Answer:
    event = chat.event
    calls = []
    if "git" in event.text.lower():
        from adapters.git.calls import git_calls

        calls = list(git_calls(event.text, event.cwd))
    for index, call in enumerate(calls):
        if refusal := _refusal(chat, call, calls[:index]):
            return Answer(deny=refusal)
    checkout = find_enrolled(event.cwd)
    committing = [find_enrolled(call.folder) for call in calls if call.command == "commit"]
    commits = [found.root for found in committing if found]
    if checkout is None and not commits:
        return Answer()
    # The commit gate reads this to learn who commits, so it is written even if the hub is down.
    running = {"chat": chat.name, "commits": commits}
    chat.scratch.put(_record_name(chat), running)
    if checkout is None:
        return Answer()
    reply = chat.ask("chat_shell", checkout)
    if watch := reply["watch"]:
        seen = {"root": checkout.root, "watch": watch, "since": reply["now"]}
        files = _snapshot(checkout.root, watch)
        chat.scratch.put(_record_name(chat), running | seen | {"files": files})
    return Answer(context=reply["context"])


def after(chat: Chat) -> Answer:
    seen = chat.scratch.get(_record_name(chat)) or {}
    chat.scratch.drop(_record_name(chat))
    checkout = find_enrolled(seen.get("root", chat.event.cwd))
    if checkout is None:
        return Answer()
    earlier, now = seen.get("files", {}), _snapshot(checkout.root, seen.get("watch", []))
    changed = sorted(name for name in earlier | now if earlier.get(name) != now.get(name))
    reply = chat.ask(
        "chat_shell_done", checkout, paths=changed[:MOST_PATHS], since=seen.get("since")
    )
    return Answer(context=reply["context"])


def _record_name(chat: Chat) -> str:
    """Commands run in parallel, and Gemini gives them no id."""
    identity = chat.event.call_id or chat.event.text
    return f"{SHELL}{zlib.crc32(identity.encode(errors='replace')):x}"


def _refusal(chat: Chat, call: GitCall, earlier: list[GitCall]) -> str:
    from adapters.git import discards

    checkout = find_enrolled(call.folder) if discards.may_discard(call) else None
    edits = chat.ask("chat_discard", checkout)["edits"] if checkout else []
    if checkout is None or not edits:
        return ""
    lost = discards.discarded_files(call, checkout.root, earlier)
    edits = [edit for edit in edits if edit["path"] in lost]
    bases = {edit["base"] for edit in edits}
    committed = {base: discards.committed_since(checkout.root, base) for base in bases}
    lines = [f"- {edit['line']}" for edit in edits if edit["path"] not in committed[edit["base"]]]
    if not lines:
        return ""
    return "\n".join(
        [
            f"Baton: `git {call.command}` is blocked. It would discard the uncommitted edits of "
            "another session in this checkout:",
            *lines[:LISTED],
            *([f"- and {len(lines) - LISTED} more"] if len(lines) > LISTED else []),
            "Choices: name only your own files (`git restore FILE`, `git stash push -- FILE`); "
            "message that session to commit; or ask the user to run the command.",
        ]
    )


def _snapshot(root: str, watch: list[str]) -> dict[str, str]:
    """A stamp for each file that `watch` names, or that git sees in its folders and patterns."""
    names, pathspecs = [], []
    listings: dict[str, dict[str, str]] = {}
    for leased in watch:
        fixed = leased.removesuffix("/**")
        if "*" in fixed or "?" in fixed:
            pathspecs.append(":(glob,icase)" + leased.replace("[", "\\["))
        elif os.path.isdir(os.path.join(root, name := _on_disk(root, fixed, listings))):
            pathspecs.append(f":(literal){name}")
        else:
            names.append(name)
    if pathspecs:
        from hub.base.discovery.git import visible_files

        names += visible_files(root, *pathspecs)
    return {name: stamp for name in names if (stamp := _stamp(f"{root}/{name}"))}


def _stamp(path: str) -> str:
    try:
        status = os.lstat(path)
    except OSError:
        return ""
    if stat.S_ISDIR(status.st_mode):  # A submodule.
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def _on_disk(root: str, leased: str, listings: dict[str, dict[str, str]]) -> str:
    """Leases ignore letter case, and this file system may not."""
    if os.path.lexists(os.path.join(root, leased)):
        return leased
    parent, _, last = leased.rpartition("/")
    parent = parent and _on_disk(root, parent, listings)
    if parent not in listings:
        folder = os.path.join(root, parent)
        entries = os.listdir(folder) if os.path.isdir(folder) else []
        listings[parent] = {entry.casefold(): entry for entry in entries}
    return f"{parent}/{listings[parent].get(last.casefold(), last)}".lstrip("/")
