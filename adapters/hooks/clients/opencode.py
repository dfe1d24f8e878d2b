"""The messages of Baton's OpenCode plugin: a callback's name and arguments, `cwd` and `root`."""

from __future__ import annotations

import os

from adapters.hooks.event import Answer, Event, object_at, own_tool, text_at
from adapters.hooks.patch import patched_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.event import Moment
    from hub.base.discovery.fastjson import Json

EDITORS = ("write", "edit", "multiedit")
SESSION_EVENTS: dict[str, Moment] = {
    "session.compacted": "compacted",
    "session.idle": "turn_end",
    "session.deleted": "end",
}


def read(payload: Json) -> Event | None:
    tool = text_at(payload, "input", "tool")
    arguments = object_at(payload, "output", "args") or object_at(payload, "input", "args")
    parent = text_at(payload, "root")  # Set for a subagent, whose start and end mean nothing.
    chat = parent or text_at(payload, "input", "sessionID")
    cwd = os.path.join(text_at(payload, "cwd"), text_at(arguments, "workdir"))
    text, paths, reaches_model = text_at(arguments, "command"), [], True
    session_event = SESSION_EVENTS.get(text_at(payload, "input", "event", "type"))
    moment: Moment
    match payload.get("hook"):
        case "chat.message" if not parent:
            moment, text = "prompt", _prompt(object_at(payload, "output"))
        case "tool.execute.before" if tool in EDITORS and text_at(arguments, "filePath"):
            moment, paths = "edit", [arguments["filePath"]]
        case "tool.execute.before" if tool == "apply_patch":
            moment, paths = "edit", patched_paths(text_at(arguments, "patchText"))
        case "tool.execute.before" if tool == "bash":
            moment = "shell"
        case "tool.execute.after" if tool == "bash":
            moment = "shell_done"
        case "tool.execute.before" if operation := own_tool(tool, "baton_"):
            moment, text = "call", operation
        case "event" if session_event and not parent:
            about = object_at(payload, "input", "event", "properties")
            chat = text_at(about, "sessionID") or text_at(about, "info", "id")
            moment, reaches_model = session_event, False
        case "dispose":
            moment, reaches_model = "end", False
        case _:
            return None
    return Event(
        moment,
        chat,
        cwd,
        reaches_model=reaches_model,
        subagent=parent and text_at(payload, "input", "sessionID"),
        paths=paths,
        text=text,
        arguments=arguments,
        call_id=text_at(payload, "input", "callID"),
    )


def write(payload: Json, event: Event, answer: Answer) -> Json:
    output = {
        "deny": answer.deny,
        "context": answer.context,
        "args": answer.arguments,
        "warning": answer.warning,
    }
    return {name: value for name, value in output.items() if value}


def _prompt(message: Json) -> str:
    parts = message.get("parts")
    typed = [part for part in parts if isinstance(part, dict)] if isinstance(parts, list) else []
    return "\n".join(text_at(part, "text") for part in typed if not part.get("synthetic"))
