"""Baton's share of files that are not settings: a file of its own, or a block in the user's."""

import re
from dataclasses import dataclass
from pathlib import Path

SIGNATURE = "Written by baton setup"
START, END = "<!-- baton:start -->", "<!-- baton:end -->"
BLOCK = re.compile(f"{START}.*?{END}", re.DOTALL)


@dataclass(frozen=True)
class OwnFile:
    """A whole file, which bears the signature."""

    path: Path
    content: str

    def add(self, text: str) -> str:
        if text.strip() and SIGNATURE not in text:
            raise ValueError("Baton needs that name, and did not write the file")
        return self.content

    def remove(self, text: str) -> str:
        return "" if SIGNATURE in text else text


@dataclass(frozen=True)
class MarkdownBlock:
    """A few lines between two markers, at the end of a page that the user writes too."""

    path: Path
    content: str

    def add(self, text: str) -> str:
        block = f"{START}\n{self.content}{END}"
        if found := _find_block(text):
            return text[: found.start()] + block + text[found.end() :]
        return f"{text}\n{block}\n" if text else f"{block}\n"

    def remove(self, text: str) -> str:
        if not (found := _find_block(text)):
            return text
        before, after = text[: found.start()], text[found.end() :].removeprefix("\n")
        if before.endswith("\n\n") or not after:
            before = before.removesuffix("\n")
        return before + after


def _find_block(text: str) -> re.Match[str] | None:
    found = BLOCK.search(text)
    if {text.count(START), text.count(END)} != {int(bool(found))}:
        raise ValueError(f"it should have one {START} and then one {END}, or neither")
    return found
