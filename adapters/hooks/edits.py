"""An edit: find the checkout of each file, and ask the hub whether the chat may write it."""

from __future__ import annotations

import os

from adapters.hooks.chat import Chat, in_requests
from adapters.hooks.event import Answer
from hub.base.discovery.checkout import EnrolledCheckout, find_enrolled, offers_tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.fastjson import Json

LONGEST_NAME = 1024


def check(chat: Chat) -> Answer:
    notes = []
    for checkout, files in _by_checkout(chat.event.paths, chat.event.cwd):
        for paths in in_requests(files):
            reply = chat.ask("chat_edit", checkout, paths=paths)
            if reply["refusal"] and chat.event.moment == "edited":
                return Answer(context=f"Baton: you changed another's file. {reply['refusal']}")
            if reply["refusal"]:
                advice = _how_to_reach(chat, checkout)
                return Answer(deny=f"Baton: this edit is blocked. {reply['refusal']}{advice}")
            notes += [reply["context"], _unmerged(chat, checkout, reply["branch_edits"])]
    return Answer(context="\n\n".join(filter(None, notes)))


def _how_to_reach(chat: Chat, checkout: EnrolledCheckout) -> str:
    """What a chat that works from another folder needs, to follow a refusal's advice."""
    cwd = chat.event.cwd
    if not offers_tools(os.environ.get("CLAUDE_PROJECT_DIR") or cwd):
        return (
            f"\nThis chat has no Baton tools. Use the `baton` command in {checkout.root}, with "
            f"BATON_CHAT={chat.name} set: `baton claim FILE --wait 50`, `baton message --help`."
        )
    here = find_enrolled(cwd)
    if here and here.project == checkout.project:
        return ""
    return f"\nGive Baton's tools whole paths ({checkout.root}/...) and project={checkout.project}."


def _unmerged(chat: Chat, checkout: EnrolledCheckout, edits: list[Json]) -> str:
    if not edits:
        return ""
    from adapters.git.merging import is_unmerged
    from hub.errors import Invalid

    try:
        return "\n".join(
            f"Baton: {edit['line']}"
            for edit in edits
            if is_unmerged(
                checkout.root, edit["path"], edit["branch"], edit["base"], edit["checkout"]
            )
        )
    except Invalid as error:  # Git is too old. The edit's other files must still be checked.
        chat.notice = f"Edits on other branches are not compared. {error}"
        return ""


def _by_checkout(paths: list[str], cwd: str) -> list[tuple[EnrolledCheckout, list[str]]]:
    """Group files by the checkout that holds them, which need not be the one around `cwd`.

    A symlink counts under its own name and its target's, since either may be leased.
    """
    around: dict[str, EnrolledCheckout | None] = {}
    found: dict[str, tuple[EnrolledCheckout, dict[str, None]]] = {}
    for path in paths:
        for spelling in _spellings(os.path.join(cwd, path)):
            folder = os.path.dirname(spelling)
            if folder not in around:
                around[folder] = find_enrolled(folder)
            if checkout := around[folder]:
                name = os.path.relpath(spelling, checkout.top).replace(os.sep, "/")
                name = name[:LONGEST_NAME]  # What is left still lies in the same leased folders.
                if name.partition("/")[0] != ".git":
                    found.setdefault(checkout.root, (checkout, {}))[1][name] = None
    return [(checkout, list(names)) for checkout, names in found.values()]


def _spellings(path: str) -> list[str]:
    if "\0" in path:  # No file has such a name, and it must not hide the others of a patch.
        return []
    # In `link/../a`, the system follows the link first, whereas Node drops `link/..` first.
    tidy = os.path.abspath(path)
    return [os.path.realpath(spelling) for spelling in dict.fromkeys((path, tidy))] + [tidy]
