"""What Baton does at each moment of a chat, whichever the client."""

from __future__ import annotations

from adapters.hooks.enrolment import find_checkout
from adapters.hooks.event import Answer
from adapters.hooks.link import COMPACTED, PROJECT, SHELL, Link, in_requests
from adapters.hooks.local_hub import run_detached
from adapters.hooks.paths import locate
from adapters.hooks.scratch import sweep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.enrolment import Checkout
    from hub.base.discovery.fastjson import Json

PROMPT_CHARACTERS = 2000
PROMPTED = "prompted"


def respond(link: Link) -> Answer:
    event = link.event
    if event.moment in ("edit", "edited"):
        return _edit(link)
    if event.moment in ("turn_end", "end"):
        return _finish(link)
    if event.moment in ("shell", "shell_done"):
        from adapters.hooks import shell

        return shell.before(link) if event.moment == "shell" else shell.after(link)
    checkout = find_checkout(event.cwd)
    if checkout is None:
        return Answer()
    if event.moment == "call":
        return _call(link, checkout)
    return _prompt(link, checkout) if event.moment == "prompt" else _start(link, checkout)


def _start(link: Link, checkout: Checkout) -> Answer:
    sweep()
    if link.event.moment == "compacted" and not link.event.subagent:
        link.scratch.put(COMPACTED)  # Until an event that the model hears has brought the briefing.
    return Answer(context=link.ask("chat_start", checkout)["context"])


def _prompt(link: Link, checkout: Checkout) -> Answer:
    first = "" if link.scratch.has(PROMPTED) else link.event.text[:PROMPT_CHARACTERS]
    reply = link.ask("chat_prompt", checkout, prompt=first.replace("\0", " "))
    link.scratch.put(PROMPTED)
    return Answer(context=reply["context"])


def _call(link: Link, checkout: Checkout) -> Answer:
    event = link.event
    arguments, booting = dict(event.arguments), event.text == "boot"
    if booting:  # Models guess these, and a wrong guess would part the chat from its hooks.
        arguments |= {"project": checkout.project, "checkout": checkout.root}
        arguments["agent"] = arguments.get("agent") or link.agent
        # The hub may be back by the time that the tool runs.
        place = {name: value or "" for name, value in link.place(checkout).items()}
        del place["base"]
        link.offline_arguments = arguments | place | {"session": ""}
    elif str(arguments.get("project") or checkout.project).lower() != checkout.project.lower():
        if event.text in ("check", "recall", "ledger", "todo"):
            return Answer()  # A read of another project.
        del arguments["project"]
    reply = link.ask("chat_call", checkout, hears=event.hears and not booting)
    return Answer(context=reply["context"], arguments=arguments | {"session": reply["session"]})


def _edit(link: Link) -> Answer:
    told = []
    for checkout, files in locate(link.event.paths, link.event.cwd):
        for paths in in_requests(files):
            reply = link.ask("chat_edit", checkout, paths=paths)
            if reply["refusal"] and link.event.moment == "edited":
                return Answer(context=f"Baton: you changed another's file. {reply['refusal']}")
            if reply["refusal"]:
                return Answer(deny=f"Baton: this edit is blocked. {reply['refusal']}")
            told += [reply["context"], _unmerged(link, checkout, reply["branch_edits"])]
    return Answer(context="\n\n".join(filter(None, told)))


def _unmerged(link: Link, checkout: Checkout, edits: list[Json]) -> str:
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
        link.notice = f"Edits on other branches are not compared. {error}"
        return ""


def _finish(link: Link) -> Answer:
    event, scratch = link.event, link.scratch
    folders = [visit["root"] for visit in scratch.all(PROJECT).values() if "root" in visit]
    found = filter(None, map(find_checkout, [*folders, event.cwd]))
    checkouts = list({checkout.project: checkout for checkout in found}.values())
    if event.moment == "turn_end":
        for denied_or_interrupted in scratch.all(SHELL):
            scratch.drop(denied_or_interrupted)
        reminders = [link.ask("chat_turn_end", checkout)["context"] for checkout in checkouts]
        return Answer(context="\n".join(filter(None, reminders)))
    for checkout in checkouts:
        handle = link.ask("chat_end", checkout)["handle"]
        # The transcript of a chat that worked in several projects belongs to none of them.
        if handle and checkout.extract and event.transcript and len(checkouts) == 1:
            author = ("--project", checkout.project, "--agent", link.agent, "--handle", handle)
            run_detached(checkout.root, "extract", *author, "--", event.transcript)
    scratch.clear()
    return Answer()
