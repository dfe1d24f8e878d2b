"""What Baton does at each moment of a chat, whichever the client."""

from __future__ import annotations

import os

from adapters.hooks import edits
from adapters.hooks.chat import COMPACTED, SHELL, Chat
from adapters.hooks.event import Answer
from adapters.hooks.local_hub import run_detached
from adapters.hooks.scratch import sweep
from hub.base.discovery.checkout import find_enrolled
from hub.base.discovery.layout import nearest_with
from hub.base.discovery.project_files import PROJECT_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.checkout import EnrolledCheckout

PROMPT_CHARACTERS = 2000
PROMPTED = "prompted"


def respond(chat: Chat) -> Answer:
    event = chat.event
    if event.moment in ("edit", "edited"):
        return edits.check(chat)
    if event.moment in ("turn_end", "end"):
        return _finish(chat)
    if event.moment in ("shell", "shell_done"):
        from adapters.hooks import shell

        return shell.before(chat) if event.moment == "shell" else shell.after(chat)
    if event.moment == "call":
        from adapters.hooks import tool_calls

        return tool_calls.before(chat)
    checkout = find_enrolled(event.cwd)
    if checkout is None:
        return Answer()
    return _prompt(chat, checkout) if event.moment == "prompt" else _start(chat, checkout)


def _start(chat: Chat, checkout: EnrolledCheckout) -> Answer:
    sweep()
    if nearest_with(PROJECT_FILE, os.path.abspath(chat.event.cwd)) not in (None, checkout.top):
        from hub.base.discovery.naming import subfolder_warning

        chat.notice = subfolder_warning(checkout, chat.event.cwd, checkout.project)
    if chat.event.moment == "compacted" and not chat.event.subagent:
        chat.scratch.put(COMPACTED)  # Until the model has been given the briefing.
    return Answer(context=chat.ask("chat_start", checkout)["context"])


def _prompt(chat: Chat, checkout: EnrolledCheckout) -> Answer:
    first = "" if chat.scratch.has(PROMPTED) else chat.event.text[:PROMPT_CHARACTERS]
    reply = chat.ask("chat_prompt", checkout, prompt=first.replace("\0", " "))
    chat.scratch.put(PROMPTED)
    return Answer(context=reply["context"])


def _finish(chat: Chat) -> Answer:
    event, scratch = chat.event, chat.scratch
    found = filter(None, [*chat.used(), find_enrolled(event.cwd)])
    checkouts = list({checkout.project: checkout for checkout in found}.values())
    if event.moment == "turn_end":
        for denied_or_interrupted in scratch.all(SHELL):
            scratch.drop(denied_or_interrupted)
        reminders = [chat.ask("chat_turn_end", checkout)["context"] for checkout in checkouts]
        return Answer(context="\n".join(filter(None, reminders)))
    for checkout in checkouts:
        handle = chat.ask("chat_end", checkout)["handle"]
        # The transcript of a chat that worked in several projects belongs to none of them.
        if handle and checkout.extract and event.transcript and len(checkouts) == 1:
            author = ("--project", checkout.project, "--agent", chat.agent, "--handle", handle)
            run_detached(checkout.root, "extract", *author, "--", event.transcript)
    scratch.clear()
    return Answer()
