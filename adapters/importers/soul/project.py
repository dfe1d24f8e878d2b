"""One Soul project becomes handoffs, decisions, todos and memories."""

from pathlib import Path
from unicodedata import normalize

from adapters.importers.dates import parse_time
from adapters.importers.files import SourceReader
from adapters.importers.import_batch import ImportBatch, repeatable_id
from adapters.importers.soul import history
from adapters.importers.soul.history import Board, LedgerEntry, Snapshot, WorkPeriod
from adapters.importers.soul.memory import ORIGIN
from adapters.soul import shapes
from hub.base.times import DAY, SECOND, rfc3339


class Project:
    """Collects a project's files. They repeat each other, so all are read before any is used."""

    def __init__(self, reader: SourceReader) -> None:
        self._reader = reader
        self._ledger: list[WorkPeriod] = []
        self._snapshots: list[WorkPeriod] = []
        self._insights: list[tuple[WorkPeriod, str]] = []
        self._board: tuple[Board, Path] | None = None

    def read_board(self, path: Path) -> None:
        self._board = self._reader.document(path, Board), path

    def read_ledger_entry(self, path: Path) -> None:
        self._ledger.append(history.from_ledger(self._reader.document(path, LedgerEntry), path))

    def read_snapshot(self, path: Path) -> None:
        self._snapshots.append(history.from_snapshot(self._reader.document(path, Snapshot), path))

    def read_insights(self, path: Path) -> None:
        """Bullets under `## agent — title`. A line that is neither goes on with the bullet."""
        day = parse_time(path.stem, path)
        period = WorkPeriod(path=path, agent=ORIGIN, at=day, summary="")
        found: list[tuple[WorkPeriod, list[str]]] = []
        for line in self._reader.text(path).splitlines():
            mark, words = (*line.split(maxsplit=1), "", "")[:2]
            if mark == "##":
                agent, _, title = (part.strip() for part in words.partition("—"))
                period = WorkPeriod(path=path, agent=agent, at=day, title=title, summary="")
            elif mark in ("-", "*"):
                found.append((period, [words]))
            elif mark != "#":
                if not found or found[-1][0] is not period:
                    found.append((period, []))
                found[-1][1].append(line)
        self._insights += [(period, "\n".join(lines).strip()) for period, lines in found]

    def add_to(self, batch: ImportBatch, name: str) -> None:
        periods = history.joined(self._ledger, self._snapshots)
        current = history.current(periods, *self._board) if self._board else len(periods) - 1
        writer = _RecordWriter(batch, name)
        writer.periods(periods, current)
        by_title: dict[tuple[str, str], list[WorkPeriod]] = {}
        for period in periods:
            by_title.setdefault((period.agent, period.title), []).append(period)
        for heading, text in self._insights:
            # The file gives only a day, in Soul's time zone. The ledger has the time.
            alike = by_title.get((heading.agent, heading.title), [])
            near = (period for period in alike if abs(period.at - heading.at - DAY // 2) < DAY)
            writer.memory(next(near, heading), shapes.insight(text, heading.title))
        if self._board:
            writer.board(*self._board)


class _RecordWriter:
    """Adds a project's history to a batch, with ids that a second import arrives at too."""

    def __init__(self, batch: ImportBatch, project: str) -> None:
        self._batch = batch
        self._project = project
        self._added: set[str] = set()

    def periods(self, periods: list[WorkPeriod], current: int) -> None:
        """Up to `current`, each handoff's list of todos has replaced the one before."""
        still_open: dict[str, str] = {}
        for place, period in enumerate(periods):
            # Soul deletes old ledger days. The snapshot that is left must get the same id.
            handoff = self._id(
                "h", period.agent, period.at // SECOND, history.summary_key(period.summary)
            )
            listed = _distinct(period.todos)
            for text in [text for text in still_open if text not in listed and place <= current]:
                self._add(period, "todo.end", still_open.pop(text), {"state": "dropped"})
            for text in [text for text in listed if text not in still_open]:
                still_open[text] = self._id("t", handoff, text)
                self._add(period, "todo", still_open[text], {"text": text, "handoff": handoff})
            self._handoff(period, handoff, [still_open[text] for text in listed])

    def _handoff(self, period: WorkPeriod, handoff: str, todos: list[str]) -> None:
        files = period.changes.paths()
        decisions = [
            self.memory(period, {"kind": "decision", "text": text, "files": files})
            for text in _distinct(period.decisions)
        ]
        if note := period.changes.note():
            self._add(period, "memory", self._id("m", handoff), note)
        fields = {"title": period.title, "files": files, "todos": todos, "decisions": decisions}
        summary = (
            period.summary if period.summary.strip() else period.title.strip() or "(no summary)"
        )
        self._add(period, "handoff", handoff, fields | {"summary": summary})

    def board(self, board: Board, path: Path) -> None:
        def by(agent: str, when: str) -> WorkPeriod:
            return WorkPeriod(path=path, agent=agent, at=parse_time(when, path), summary="")

        for decision in board.decisions:
            text = f"{decision.what}\nWhy: {decision.why}" if decision.why else decision.what
            self.memory(by(decision.by, decision.date), {"kind": "decision", "text": text})
        for agent, work in board.active_work.items():
            self.memory(by(agent, work.since), {"kind": "task", "text": work.task})
        state = {"title": "State of the project", "text": board.state.summary}
        self.memory(by("", board.updated_at), state | {"kind": "note"})
        for claimed in board.file_ownership:
            self._batch.skip("a claim is not history; claim the file again", f"{path}: {claimed}")

    def memory(self, period: WorkPeriod, fields: shapes.Fields) -> str:
        """Boards and snapshots repeat what the ledger says, so the id follows from the words."""
        memory = self._id("m", fields["kind"], period.agent, fields["text"].strip())
        if fields["text"].strip() and memory not in self._added:
            self._added.add(memory)
            self._add(period, "memory", memory, fields)
        return memory

    def _add(self, period: WorkPeriod, kind: str, record_id: str, fields: shapes.Fields) -> None:
        author = {
            "agent": period.agent.strip() or ORIGIN,
            "at": rfc3339(period.at),
            "origin": ORIGIN,
        }
        self._batch.add(self._project, period.path, type=kind, id=record_id, **author, **fields)

    def _id(self, prefix: str, *parts: object) -> str:
        return repeatable_id(prefix, ORIGIN, self._project, *parts)


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(normalize("NFC", text.strip()) for text in texts if text.strip()))
