"""Edit JSON with comments in place, so that every character not concerned stays as it was.

Comments and trailing commas are blanked with spaces. The standard decoder then reads the result,
and its offsets hold for the original text.
"""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

Address = Sequence[str | int]

STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
COMMENT = re.compile(rf"({STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
TRAILING_COMMA = re.compile(rf"({STRING})|,(?=\s*[}}\]])")
SEPARATORS = re.compile(r"[\s,:]*")
DECODER = json.JSONDecoder()
# A container that `put` finds empty gets a space at the end of its last line. `delete` takes that
# as the sign that the container is the user's, to be emptied again and not removed.
FOUND_EMPTY = " \n"


class Member(NamedTuple):
    """Offsets of an array's item or an object's pair."""

    name: str | int
    start: int
    value: int
    end: int


def loads(text: str, *, comments: bool = True, trailing_commas: bool = True) -> Any:
    """Blank text is an empty object, as it is for `put` and `delete`."""
    if not text.strip():
        return {}
    if comments:
        text = _blank(COMMENT, text)
    if trailing_commas:
        text = _blank(TRAILING_COMMA, text)
    return json.loads(text)


def put(text: str, address: Address, value: Any) -> str:
    """Set a value, making the containers on its way. An index past an array's end appends."""
    if not text.strip():
        return _render(_nested(address, value), text, "") + "\n"
    bare = _bare(text)
    container = _root(bare)
    for depth, name in enumerate(address, 1):
        member = _find(bare, container.value, name)
        if member is None:
            return _append(text, bare, container, name, _nested(address[depth:], value))
        container = member
    one_line = "\n" not in text[container.value : container.end]
    rendered = _render(value, text, None if one_line else _margin(text, container.start))
    return text[: container.value] + rendered + text[container.end :]


def delete(text: str, address: Address) -> str:
    """Remove an existing value, and the containers that `put` made for it, if nothing is left."""
    bare = _bare(text)
    trail = [_root(bare)]
    for name in address:
        member = _find(bare, trail[-1].value, name)
        if member is None:
            raise KeyError(name)
        trail.append(member)
    container, member = trail[-2:]
    shorter = _cut(text, container, member)
    inside = shorter[container.value + 1 : container.end - 1 - (len(text) - len(shorter))]
    before, after = text[: container.value], text[container.end :]
    if inside.strip():
        return shorter
    if FOUND_EMPTY in inside:
        opening, closing = text[container.value], text[container.end - 1]
        return before + opening + inside.rpartition(FOUND_EMPTY)[0] + closing + after
    if len(address) > 1:
        return delete(text, address[:-1])
    return shorter if (before + after).strip() else ""


def _nested(address: Address, value: Any) -> Any:
    for name in reversed(address):
        value = [value] if isinstance(name, int) else {name: value}
    return value


@lru_cache(maxsize=8)  # Claude Code's file runs to megabytes, and each edit looks at it again.
def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: match[1] or re.sub(r".", " ", match[0]), text)


def _bare(text: str) -> str:
    return _blank(TRAILING_COMMA, _blank(COMMENT, text))


def _root(bare: str) -> Member:
    start = len(bare) - len(bare.lstrip())
    return Member("", start, start, len(bare.rstrip()))


def _skip(bare: str, offset: int) -> int:
    match = SEPARATORS.match(bare, offset)
    return match.end() if match else offset


def _members(bare: str, opening: int) -> list[Member]:
    members: list[Member] = []
    start = _skip(bare, opening + 1)
    while bare[start] not in "}]":
        name, value = len(members), start
        if bare[opening] == "{":
            name, after_name = DECODER.raw_decode(bare, start)
            value = _skip(bare, after_name)
        end = DECODER.raw_decode(bare, value)[1]
        members.append(Member(name, start, value, end))
        start = _skip(bare, end)
    return members


def _find(bare: str, opening: int, name: str | int) -> Member | None:
    # Of two equal keys the last counts, as it does for the programs that read these files.
    return {member.name: member for member in _members(bare, opening)}.get(name)


def _margin(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line.removesuffix(line.lstrip(" \t"))


def _indent_step(text: str) -> str:
    match = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return match[1] if match else "  "


def _render(value: Any, text: str, margin: str | None) -> str:
    """Write a value on one line, or at a margin in the indentation that `text` uses."""
    if margin is None:
        return json.dumps(value, ensure_ascii=False)
    lines = json.dumps(value, ensure_ascii=False, indent=_indent_step(text))
    return lines.replace("\n", "\n" + margin)


def _append(text: str, bare: str, container: Member, name: str | int, value: Any) -> str:
    members = _members(bare, container.value)
    label = "" if isinstance(name, int) else json.dumps(name, ensure_ascii=False) + ": "
    # The new member goes after any closing comment, which describes the member before it.
    head = text[: container.end - 1].rstrip()
    tail = text[len(head) :]
    one_line = "\n" not in text[container.value : container.end]
    outer = _margin(text, container.start)
    if not members:
        margin = outer + _indent_step(text)
        if not text[container.value + 1 : container.end - 1].strip():
            space = tail.removesuffix(tail.lstrip())
            tail = f"{space}{FOUND_EMPTY}{outer}{tail.lstrip()}"
        elif one_line:
            tail = f"\n{outer}{tail.lstrip()}"
        return f"{head}\n{margin}{label}{_render(value, text, margin)}{tail}"
    last = members[-1]
    if "," in _blank(COMMENT, head[last.end :]):
        tail = "," + tail
    else:
        head = f"{head[: last.end]},{head[last.end :]}"
    if one_line:
        return f"{head} {label}{_render(value, text, None)}{tail}"
    margin = _margin(text, last.start)
    return f"{head}\n{margin}{label}{_render(value, text, margin)}{tail}"


def _cut(text: str, container: Member, member: Member) -> str:
    """Take out a member with one comma and the space before it."""
    uncommented = _blank(COMMENT, text)
    head, tail = text[: member.start], text[member.end :]
    after = uncommented[member.end : container.end]
    before = uncommented[: member.start].rstrip()
    if after.lstrip().startswith(","):
        comma = after.index(",")
        tail = tail[:comma] + tail[comma + 1 :]
    elif before.endswith(","):
        head = head[: len(before) - 1] + head[len(before) :]
    # Joining what follows to a line that ends in a comment would make it part of that comment.
    follows_comment = len(text[: member.start].rstrip()) > len(before)
    if follows_comment and tail.partition("\n")[0].strip():
        return head + tail
    return head.rstrip() + tail
