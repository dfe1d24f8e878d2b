"""Claude Code's hook format, which Codex shares."""

from __future__ import annotations

from adapters.hooks.event import Answer, Event, object_at, own_tool, text_at
from adapters.hooks.patch import patched_paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.event import Moment
    from hub.base.discovery.fastjson import Json

EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
SHELLS = ("Bash", "PowerShell")


def read(payload: Json) -> Event | None:
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    text, paths, reaches_model = text_at(arguments, "command"), [], True
    moment: Moment
    match payload.get("hook_event_name"):
        case "SessionStart":
            moment = "compacted" if payload.get("source") == "compact" else "start"
        case "UserPromptSubmit":
            moment, text = "prompt", text_at(payload, "prompt")
        case "PreToolUse" if tool in EDITORS:
            path = text_at(arguments, "file_path") or text_at(arguments, "notebook_path")
            moment, paths = "edit", [path] if path else []
        case "PreToolUse" if tool == "apply_patch" and not payload.get("tool_target_is_remote"):
            moment, paths = "edit", patched_paths(text)
        case "PreToolUse" if tool in SHELLS:
            moment = "shell"
        case "PreToolUse" if operation := own_tool(tool, "mcp__baton__"):
            moment, text = "call", operation
        case "PostToolUse" | "PostToolUseFailure" if tool in SHELLS:
            moment = "shell_done"
        case "Stop":
            moment, reaches_model = "turn_end", not payload.get("stop_hook_active")
        case "SessionEnd":
            moment, reaches_model = "end", False
        case _:
            return None
    return Event(
        moment,
        text_at(payload, "session_id"),
        text_at(payload, "cwd"),
        reaches_model=reaches_model,
        subagent=text_at(payload, "agent_id"),
        paths=paths,
        text=text,
        arguments=arguments,
        call_id=text_at(payload, "tool_use_id"),
        transcript=text_at(payload, "transcript_path"),
    )


def write(payload: Json, event: Event, answer: Answer) -> Json:
    specific: Json = {}
    if answer.deny:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": answer.deny}
    elif answer.arguments is not None and event.moment == "call":
        # Codex ignores new arguments without `allow`. Only Baton's own tools ever get it.
        specific = {"permissionDecision": "allow", "updatedInput": answer.arguments}
    return envelope(payload, event, answer, specific)


def envelope(payload: Json, event: Event, answer: Answer, specific: Json) -> Json:
    """Add the context and the warning, in the form that Gemini CLI takes too."""
    output: Json = {"systemMessage": answer.warning} if answer.warning else {}
    if answer.context and event.moment == "turn_end":
        output |= {"decision": "block", "reason": answer.context}
    elif answer.context:
        specific["additionalContext"] = answer.context
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
    return output
