"""Reads what was said from a transcript, leaving out tool calls, their output and reasoning."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from hub.errors import Invalid, TooLarge

MAX_BYTES = 128 * 2**20

_SPEAKERS = {
    **dict.fromkeys(("user", "human"), "User"),
    **dict.fromkeys(("assistant", "gemini", "model", "ai"), "Assistant"),
}
_SPOKEN = ("text", "input_text", "output_text")
# Text that clients add to the user's messages.
_INJECTED = ("<environment_context>", "<user_instructions>", "<system-reminder>", "# AGENTS.md")


def read_transcript(path: Path) -> str:
    """The conversation in a client's JSON or JSON Lines transcript, or in plain text."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise TooLarge(f"{path} is over 128 MiB, the limit for a transcript.")
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").strip()
    except UnicodeError as error:
        raise Invalid(f"{path} is not UTF-8 text ({error}). Save it as UTF-8.") from None
    if "\0" in text:
        raise Invalid(f"{path} is not UTF-8 text: it has NUL bytes. Save it as UTF-8.")
    if path.suffix.lower() not in (".json", ".jsonl") and not text.startswith(("{", "[{")):
        return text
    try:
        turns = [turn for record in _records(text, path) for turn in _turns(record)]
    except RecursionError:
        raise Invalid(f"{path} is nested too deeply to be a transcript.") from None
    if text and not turns:
        raise Invalid(f"{path} holds no messages with a `role` and `content`.")
    return "\n\n".join(turns)


def _records(text: str, path: Path) -> Iterator[Any]:
    try:
        yield msgspec.json.decode(text)
    except msgspec.DecodeError as whole:
        for number, line in enumerate(text.split("\n"), 1):
            try:
                yield msgspec.json.decode(line.strip() or "null")
            except msgspec.DecodeError as error:
                # If not even its first line is JSON, it was not meant as JSON Lines.
                problem = f"{path}, line {number}: {error}" if number > 1 else f"{path}: {whole}"
                raise Invalid(f"{problem}.") from None


def _turns(record: Any) -> Iterator[str]:
    if isinstance(record, list):
        for item in record:
            yield from _turns(item)
    elif isinstance(record, dict) and not record.get("isMeta"):
        # Claude Code wraps a message in `message`, and Codex in `payload`.
        for wrapper in ("messages", "message", "payload"):
            if isinstance(record.get(wrapper), list | dict):
                yield from _turns(record[wrapper])
                return
        about = record["info"] if isinstance(record.get("info"), dict) else record
        speaker = _SPEAKERS.get(str(about.get("role") or about.get("type")).strip().lower())
        said = "\n".join(_spoken(record.get("content") or record.get("parts")))
        if speaker and said:
            yield f"{speaker}: {said}"


def _spoken(content: Any) -> Iterator[str]:
    if isinstance(content, list):
        for block in content:
            yield from _spoken(block)
    elif isinstance(content, dict):
        if content.get("type", "text") in _SPOKEN and not content.get("thought"):
            yield from _spoken(content.get("text"))
    elif (
        isinstance(content, str) and content.strip() and not content.lstrip().startswith(_INJECTED)
    ):
        yield content.strip()
