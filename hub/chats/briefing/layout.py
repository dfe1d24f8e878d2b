"""Fits sections into a number of characters, and says what was left out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from hub.engine.transaction import ReadTransaction

Level = Literal["L1", "L2", "L3"]


class Brief(Struct):
    """What every section is told about the briefing."""

    tx: ReadTransaction
    level: Level
    room: int
    """Characters for the whole briefing."""
    width: int
    """Characters for one quoted text."""
    depth: int
    """Rows worth reading for one section."""
    since: int
    """The first entry that the reader has not been briefed on."""
    task: str
    branch: str
    picked: Sequence[str]


class Section(Struct):
    title: str
    lines: Sequence[str]
    """Most important first. A line may go on, indented, after a line break."""
    way_to_more: str
    first: int = 1
    """How many lines it gets before any section gets more."""
    total: int | None = None
    """How many there are in all, where that is known."""
    has_more: bool = False
    """Whether there are more than `lines`, or than `total`."""
    memory_ids: Sequence[str] = ()
    """If its lines are memories: the id of each."""

    def omission(self, shown: int) -> str:
        left = max(self.total or 0, len(self.lines)) - shown
        if not left and not self.has_more:
            return ""
        at_least = "+" if self.has_more else ""
        counted = f"{left}{at_least} more" if self.total and left else "More"
        return f"({counted} left out: {self.way_to_more})"

    def render(self, shown: int) -> str:
        if not shown:
            return f"\n\n{self.title}: {self.omission(0)}"
        bullets = "".join(f"\n- {line}" for line in self.lines[:shown])
        return f"\n\n{self.title}:{bullets}\n{self.omission(shown)}".rstrip()


class Fitted(NamedTuple):
    text: str
    memory_ids: list[str]
    """The memories that the text quotes."""


def fit(sections: Sequence[Section], room: int) -> Fitted:
    """Every section gets its first lines, in order; then each gets one more in turn."""
    sections = [section for section in sections if section.lines]
    shown = [0] * len(sections)
    sizes = [len(section.render(0)) for section in sections]

    def grow(place: int) -> bool:
        section = sections[place]
        if shown[place] == len(section.lines):
            return False
        size = len(section.render(shown[place] + 1))
        if sum(sizes) - sizes[place] + size > room:
            return False
        shown[place], sizes[place] = shown[place] + 1, size
        return True

    for turn in range(max((section.first for section in sections), default=0)):
        for place, section in enumerate(sections):
            if turn < section.first:
                grow(place)
    growing = list(range(len(sections)))
    while growing:
        growing = [place for place in growing if grow(place)]
    chosen = list(zip(sections, shown, strict=True))
    return Fitted(
        "".join(section.render(count) for section, count in chosen),
        [memory_id for section, count in chosen for memory_id in section.memory_ids[:count]],
    )
