"""What a client's hook says and what Baton answers, in no client's dialect."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from hub.base.discovery.fastjson import Json

    Moment = Literal[
        "start",
        "compacted",
        "prompt",
        "edit",
        "edited",
        "shell",
        "shell_done",
        "call",  # One of Baton's own MCP tools is about to run.
        "turn_end",
        "end",
    ]


class Event:
    def __init__(
        self,
        moment: Moment,
        chat: str,
        cwd: str,
        *,
        reaches_model: bool,
        subagent: str = "",
        paths: list[str] | None = None,
        text: str = "",
        arguments: Json | None = None,
        call_id: str = "",
        transcript: str = "",
    ) -> None:
        self.moment = moment
        self.chat = chat
        self.cwd = cwd
        self.reaches_model = reaches_model  # If the answer does not, the hub keeps the news.
        self.subagent = subagent
        self.paths = paths or []
        self.text = text  # The prompt, the shell command or the name of Baton's tool.
        self.arguments = arguments or {}
        self.call_id = call_id
        self.transcript = transcript


class Answer:
    def __init__(
        self, *, deny: str = "", context: str = "", warning: str = "", arguments: Json | None = None
    ) -> None:
        self.deny = deny
        self.context = context  # For the model.
        self.warning = warning  # For the user.
        self.arguments = arguments  # All of the tool's arguments, if any must change.


def own_tool(name: str, prefix: str) -> str | None:
    """The operation behind an MCP tool's name, if the tool is Baton's.

    No operation that MCP offers has an underscore, so the tools of a server that is called
    `baton_x` or `baton__x` do not pass for Baton's.
    """
    operation = name.removeprefix(prefix)
    return operation if name.startswith(prefix) and operation.isalpha() else None


def text_at(payload: Json, *keys: str) -> str:
    """The string at a path of keys, or "". Other clients run these hooks with other payloads."""
    value = object_at(payload, *keys[:-1]).get(keys[-1])
    return value if isinstance(value, str) else ""


def object_at(payload: Json, *keys: str) -> Json:
    for key in keys:
        value = payload.get(key)
        payload = value if isinstance(value, dict) else {}
    return payload
