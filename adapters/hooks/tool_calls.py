"""A call of one of Baton's own tools: find the checkout that it means, and add the session."""

from __future__ import annotations

import os

from adapters.hooks.event import Answer
from hub.base.discovery.checkout import enrolled_below, find_enrolled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.chat import Chat
    from hub.base.discovery.checkout import EnrolledCheckout
    from hub.base.discovery.fastjson import Json

_PATH_ARGUMENTS = ("paths", "files", "path")
_READS = ("check", "recall", "ledger", "todo")


def before(chat: Chat) -> Answer:
    event = chat.event
    arguments = dict(event.arguments)
    here = find_enrolled(event.cwd)
    named = _named_checkout(chat, here)
    holders = _relocate_paths(arguments, (named or here) if here else None, event.cwd)
    if len({checkout.project for checkout in holders}) > 1:
        return Answer(deny="Baton: these paths are in several projects. Make one call for each.")
    checkout = holders[0] if holders else named or here or chat.last_used()
    if checkout is None:
        below = enrolled_below(event.cwd)
        if len(below) > 1:
            choices = ", ".join(below[:10])
            return Answer(deny=f"Baton: first call boot with `checkout`, one of: {choices}")
        checkout = find_enrolled(below[0]) if below else None
    return _with_session(chat, checkout, arguments) if checkout else Answer()


def _with_session(chat: Chat, checkout: EnrolledCheckout, arguments: Json) -> Answer:
    event = chat.event
    booting = event.text == "boot"
    named = str(arguments.get("project") or "").lower()
    if booting:  # Models guess these, and a wrong guess would part the chat from its hooks.
        arguments |= {"project": checkout.project, "checkout": checkout.root}
        arguments["agent"] = arguments.get("agent") or chat.agent
        # The hub may be back by the time that the tool runs.
        place = {name: value or "" for name, value in chat.place(checkout).items()}
        del place["base"]
        chat.offline_arguments = arguments | place | {"session": ""}
    elif named and named != checkout.project.lower():
        if event.text in _READS:
            reply = chat.ask("chat_call", checkout, hears=False)
            if named not in reply.get("names", ()):
                return Answer()  # A read of another project.
        del arguments["project"]
    reply = chat.ask("chat_call", checkout, hears=event.reaches_model and not booting)
    return Answer(context=reply["context"], arguments=arguments | {"session": reply["session"]})


def _relocate_paths(
    arguments: Json, here: EnrolledCheckout | None, cwd: str
) -> list[EnrolledCheckout]:
    """Name each path from the top of the checkout that holds it, as an edit of it would be named.

    Returns those checkouts.
    """
    holders: list[EnrolledCheckout] = []
    by_folder: dict[str, EnrolledCheckout | None] = {}

    def relocate(path: object) -> object:
        if not isinstance(path, str) or path in ("", "**") or "\0" in path or path[0] == "@":
            return path
        whole = os.path.abspath(os.path.join(here.top if here else cwd, path))
        folder = whole if os.path.isdir(whole) else os.path.dirname(whole)
        if folder not in by_folder:
            by_folder[folder] = find_enrolled(folder)
        if (checkout := by_folder[folder]) is None:
            return path
        holders.append(checkout)
        if here and checkout.root == here.root:
            return path
        name = os.path.relpath(whole, checkout.top).replace(os.sep, "/")
        return f"{name}/" if folder == whole or path.endswith("/") else name

    for key in _PATH_ARGUMENTS:
        if given := arguments.get(key):
            arguments[key] = [*map(relocate, given)] if isinstance(given, list) else relocate(given)
    return holders


def _named_checkout(chat: Chat, here: EnrolledCheckout | None) -> EnrolledCheckout | None:
    """The checkout of a project that the chat has worked in, or the one that `boot` names."""
    folder, project = (chat.event.arguments.get(key) for key in ("checkout", "project"))
    if here is None and isinstance(folder, str) and folder and "\0" not in folder:
        return find_enrolled(os.path.join(chat.event.cwd, folder))
    if not isinstance(project, str) or (here and project.lower() == here.project.lower()):
        return None
    return next((c for c in chat.used() if c.project.lower() == project.lower()), None)
