"""Gemini CLI's hook format. It takes no context before a tool, so news follows the tool."""

from __future__ import annotations

import os

from adapters.hooks.clients.claude import envelope
from adapters.hooks.event import Answer, Event, object_at, own_tool, text_at
from hub.base.discovery.checkout import find_enrolled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.event import Moment
    from hub.base.discovery.fastjson import Json

EDITORS = ("write_file", "replace")
SHELL = "run_shell_command"


def read(payload: Json) -> Event | None:
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    cwd, text = text_at(payload, "cwd"), text_at(arguments, "command")
    path = text_at(arguments, "file_path")
    reaches_model = True
    moment: Moment
    match payload.get("hook_event_name"):
        case "SessionStart":
            moment = "start"
        case "PreCompress" if payload.get("trigger") == "manual":
            # The automatic one fires before most requests, whether or not it compresses.
            moment, reaches_model = "compacted", False
        case "BeforeAgent":
            moment, text = "prompt", text_at(payload, "prompt").rpartition("</hook_context>")[2]
        case "BeforeTool" if tool in EDITORS:
            moment, reaches_model = "edit", False
            if tool == "replace" and path and _would_be_searched(cwd, path):
                path = _only_match(cwd, path) if arguments.get("old_string") else path
                path = os.path.join(cwd, path)
        case "AfterTool" if tool in EDITORS:
            moment = "edited"
            path = text_at(payload, "tool_response", "returnDisplay", "filePath") or path
        case "BeforeTool" if tool == SHELL:
            moment, reaches_model = "shell", False
            cwd = os.path.join(cwd, text_at(arguments, "dir_path"))
        case "AfterTool" if tool == SHELL:
            moment, cwd = "shell_done", os.path.join(cwd, text_at(arguments, "dir_path"))
        case "BeforeTool" if operation := own_tool(tool, "mcp_baton_"):
            moment, text, reaches_model = "call", operation, False
        case "AfterAgent":
            moment, reaches_model = "turn_end", not payload.get("stop_hook_active")
        case "SessionEnd":
            moment, reaches_model = "end", False
        case _:
            return None
    return Event(
        moment,
        text_at(payload, "session_id"),
        cwd,
        reaches_model=reaches_model,
        paths=[path] if path else [],
        text=text,
        arguments=arguments,
        transcript=text_at(payload, "transcript_path"),
    )


def write(payload: Json, event: Event, answer: Answer) -> Json:
    if answer.deny:
        return {"decision": "deny", "reason": answer.deny}
    arguments = answer.arguments
    if event.moment == "edit" and event.paths and event.paths != [event.arguments["file_path"]]:
        # An absolute path stops Gemini's search, so it edits the file that was checked.
        arguments = event.arguments | {"file_path": event.paths[0]}
    return envelope(payload, event, answer, {"tool_input": arguments} if arguments else {})


def _would_be_searched(cwd: str, path: str) -> bool:
    """Gemini's `replace` looks for a missing relative path at any depth."""
    missing = not os.path.isabs(path) and not os.path.exists(os.path.join(cwd, path))
    return missing and find_enrolled(cwd) is not None


def _only_match(cwd: str, suffix: str) -> str:
    from hub.base.discovery.git import visible_files

    matches = [name for name in visible_files(cwd) if name.endswith(f"/{suffix}")]
    return matches[0] if len(matches) == 1 else suffix
