"""Baton's MCP server and hooks, as entries in a client's JSON settings."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adapters.setup import jsonc
from adapters.setup.launch import SERVER_NAME, is_bridge, is_hook, require_own


@dataclass(frozen=True)
class JsonFile:
    """A settings file, and what its client accepts beyond plain JSON."""

    path: Path
    comments: bool = False
    trailing_commas: bool = False

    def section(self, text: str, name: str) -> dict[str, Any]:
        settings = jsonc.loads(text)
        try:
            jsonc.loads(text, comments=self.comments, trailing_commas=self.trailing_commas)
        except json.JSONDecodeError as error:
            extras = "trailing commas" if self.comments else "comments or trailing commas"
            raise ValueError(f"its client cannot read {extras} (line {error.lineno})") from error
        if not isinstance(settings, dict):
            raise ValueError("it does not hold a JSON object")
        section = settings.get(name, {})
        if not isinstance(section, dict):
            raise ValueError(f'"{name}" is not an object')
        return section


@dataclass(frozen=True)
class JsonServer:
    """The `baton` server. Settings that the user added to the entry stay until it is removed."""

    file: JsonFile
    section: str
    entry: dict[str, Any]

    @property
    def path(self) -> Path:
        return self.file.path

    def add(self, text: str) -> str:
        current = self.file.section(text, self.section).get(SERVER_NAME)
        require_own(current)
        return _merge(text, [self.section, SERVER_NAME], current, self.entry)

    def remove(self, text: str) -> str:
        if is_bridge(self.file.section(text, self.section).get(SERVER_NAME)):
            return jsonc.delete(text, [self.section, SERVER_NAME])
        return text


@dataclass(frozen=True)
class JsonHooks:
    """One group of hooks for each event, in the layout of Claude Code, Codex and Gemini CLI."""

    file: JsonFile
    groups: dict[str, dict[str, Any]]

    @property
    def path(self) -> Path:
        return self.file.path

    def add(self, text: str) -> str:
        for event in {**self.file.section(text, "hooks"), **self.groups}:
            text = self._settle(text, event, self.groups.get(event))
        return text

    def remove(self, text: str) -> str:
        for event in self.file.section(text, "hooks"):
            text = self._settle(text, event, None)
        return text

    def _settle(self, text: str, event: str, wanted: dict[str, Any] | None) -> str:
        """Leave `wanted` as Baton's only hook for the event.

        Codex ties its approval of a hook to the hook's position, so the user's groups must not
        move: Baton's is updated where it stands, or else comes last.
        """
        groups = self.file.section(text, "hooks").get(event, [])
        if not isinstance(groups, list):
            if wanted:
                raise ValueError(f'"hooks.{event}" is not a list')
            return text  # Gemini CLI keeps switches among the events.
        for index, group in reversed(list(enumerate(groups))):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            if not isinstance(hooks, list):
                continue
            ours = [position for position, hook in enumerate(hooks) if is_hook(hook)]
            if len(ours) < len(hooks):
                for position in reversed(ours):
                    text = jsonc.delete(text, ["hooks", event, index, "hooks", position])
            elif ours and wanted:
                text = text if group == wanted else jsonc.put(text, ["hooks", event, index], wanted)
                wanted = None
            elif ours:
                text = jsonc.delete(text, ["hooks", event, index])
        return jsonc.put(text, ["hooks", event, len(groups)], wanted) if wanted else text


def _merge(text: str, address: list[str], current: Any, wanted: Any) -> str:
    if isinstance(current, dict) and isinstance(wanted, dict):
        for name, value in wanted.items():
            text = _merge(text, [*address, name], current.get(name), value)
        return text
    return text if current == wanted else jsonc.put(text, address, wanted)
