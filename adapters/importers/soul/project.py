"""One Soul project becomes handoffs, decisions, todos and memories."""

from pathlib import Path

from adapters.importers.dates import instant
from adapters.importers.files import Files
from adapters.importers.import_batch import Haul
from adapters.importers.soul import history
from adapters.importers.soul.history import Shift
from adapters.importers.soul.layout import Board, LedgerEntry, Snapshot
from adapters.importers.soul.memory import ORIGIN
from adapters.importers.soul.records import Writer
from adapters.soul import shapes
from hub.base.times import DAY


class Project:
    """Collects a project's files. None means much without the others."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._ledger: list[Shift] = []
        self._snapshots: list[Shift] = []
        self._insights: list[tuple[Shift, str]] = []
        self._board: tuple[Board, Path] | None = None

    def read_board(self, path: Path) -> None:
        self._board = self._files.document(path, Board), path

    def read_ledger_entry(self, path: Path) -> None:
        self._ledger.append(history.from_ledger(self._files.document(path, LedgerEntry), path))

    def read_snapshot(self, path: Path) -> None:
        self._snapshots.append(history.from_snapshot(self._files.document(path, Snapshot), path))

    def read_insights(self, path: Path) -> None:
        """Bullets under `## agent — title`. A line that is neither goes on with the bullet."""
        day = instant(path.stem, path)
        shift = Shift(path=path, agent=ORIGIN, at=day, summary="")
        found: list[tuple[Shift, list[str]]] = []
        for line in self._files.text(path).splitlines():
            mark, words = (*line.split(maxsplit=1), "", "")[:2]
            if mark == "##":
                agent, _, title = (part.strip() for part in words.partition("—"))
                shift = Shift(path=path, agent=agent, at=day, title=title, summary="")
            elif mark in ("-", "*"):
                found.append((shift, [words]))
            elif mark != "#":
                if not found or found[-1][0] is not shift:
                    found.append((shift, []))
                found[-1][1].append(line)
        self._insights += [(shift, "\n".join(lines).strip()) for shift, lines in found]

    def add_to(self, haul: Haul, name: str) -> None:
        shifts = history.joined(self._ledger, self._snapshots)
        current = history.current(shifts, *self._board) if self._board else len(shifts) - 1
        writer = Writer(haul, name)
        writer.shifts(shifts, current)
        by_title: dict[tuple[str, str], list[Shift]] = {}
        for shift in shifts:
            by_title.setdefault((shift.agent, shift.title), []).append(shift)
        for heading, text in self._insights:
            # The file gives only a day, in Soul's time zone. The ledger has the time.
            alike = by_title.get((heading.agent, heading.title), [])
            near = (shift for shift in alike if abs(shift.at - heading.at - DAY // 2) < DAY)
            writer.memory(next(near, heading), shapes.insight(text, heading.title))
        if self._board:
            writer.board(*self._board)
