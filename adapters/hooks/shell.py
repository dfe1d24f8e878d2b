"""Shell commands: deny git commands that discard others' edits; report files that change."""

from __future__ import annotations

import zlib

from adapters.hooks import snapshot
from adapters.hooks.enrolment import find_checkout
from adapters.hooks.event import Answer
from adapters.hooks.link import MOST_PATHS, SHELL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.git.calls import GitCall
    from adapters.hooks.link import Link

LISTED = 10


def before(link: Link) -> Answer:
    event = link.event
    calls = []
    if "git" in event.text.lower():
        from adapters.git.calls import git_calls

        calls = list(git_calls(event.text, event.cwd))
    for place, call in enumerate(calls):
        if refusal := _refusal(link, call, calls[:place]):
            return Answer(deny=refusal)
    checkout = find_checkout(event.cwd)
    committing = [find_checkout(call.folder) for call in calls if call.command == "commit"]
    commits = [found.root for found in committing if found]
    if checkout is None and not commits:
        return Answer()
    # The commit gate reads this to learn who commits, so it is written even if the hub is down.
    running = {"chat": link.chat, "commits": commits}
    link.scratch.put(_record_name(link), running)
    if checkout is None:
        return Answer()
    reply = link.ask("chat_shell", checkout)
    if watch := reply["watch"]:
        seen = {"root": checkout.root, "watch": watch, "since": reply["now"]}
        files = snapshot.take(checkout.root, watch)
        link.scratch.put(_record_name(link), running | seen | {"files": files})
    return Answer(context=reply["context"])


def after(link: Link) -> Answer:
    seen = link.scratch.get(_record_name(link)) or {}
    link.scratch.drop(_record_name(link))
    checkout = find_checkout(seen.get("root", link.event.cwd))
    if checkout is None:
        return Answer()
    earlier, now = seen.get("files", {}), snapshot.take(checkout.root, seen.get("watch", []))
    changed = sorted(name for name in earlier | now if earlier.get(name) != now.get(name))
    reply = link.ask(
        "chat_shell_done", checkout, paths=changed[:MOST_PATHS], since=seen.get("since")
    )
    return Answer(context=reply["context"])


def _record_name(link: Link) -> str:
    """Commands run in parallel, and Gemini gives them no id."""
    identity = link.event.call_id or link.event.text
    return f"{SHELL}{zlib.crc32(identity.encode(errors='replace')):x}"


def _refusal(link: Link, call: GitCall, earlier: list[GitCall]) -> str:
    from adapters.git import discards

    checkout = find_checkout(call.folder) if discards.may_discard(call) else None
    edits = link.ask("chat_discard", checkout)["edits"] if checkout else []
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
