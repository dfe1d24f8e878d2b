"""Writes a Soul project's history as records, with ids that a second import arrives at too."""

from pathlib import Path
from unicodedata import normalize

from adapters.importers.dates import instant
from adapters.importers.import_batch import Haul, repeatable_id
from adapters.importers.soul import history
from adapters.importers.soul.history import Shift
from adapters.importers.soul.layout import Board
from adapters.importers.soul.memory import ORIGIN
from adapters.soul import shapes
from hub.base.times import SECOND, rfc3339


class Writer:
    def __init__(self, haul: Haul, project: str) -> None:
        self._haul = haul
        self._project = project
        self._added: set[str] = set()

    def shifts(self, shifts: list[Shift], current: int) -> None:
        """Up to `current`, each handoff's list of todos has replaced the one before."""
        still_open: dict[str, str] = {}
        for place, shift in enumerate(shifts):
            # Soul deletes old ledger days. The snapshot that is left must get the same id.
            handoff = self._id("h", shift.agent, shift.at // SECOND, history.gist(shift.summary))
            listed = _said(shift.todos)
            for text in [text for text in still_open if text not in listed and place <= current]:
                self._add(shift, "todo.end", still_open.pop(text), {"state": "dropped"})
            for text in [text for text in listed if text not in still_open]:
                still_open[text] = self._id("t", handoff, text)
                self._add(shift, "todo", still_open[text], {"text": text, "handoff": handoff})
            self._handoff(shift, handoff, [still_open[text] for text in listed])

    def _handoff(self, shift: Shift, handoff: str, todos: list[str]) -> None:
        files = shift.changes.paths()
        decisions = [
            self.memory(shift, {"kind": "decision", "text": text, "files": files})
            for text in _said(shift.decisions)
        ]
        if note := shift.changes.note():
            self._add(shift, "memory", self._id("m", handoff), note)
        fields = {"title": shift.title, "files": files, "todos": todos, "decisions": decisions}
        summary = shift.summary if shift.summary.strip() else shift.title.strip() or "(no summary)"
        self._add(shift, "handoff", handoff, fields | {"summary": summary})

    def board(self, board: Board, path: Path) -> None:
        def by(agent: str, when: str) -> Shift:
            return Shift(path=path, agent=agent, at=instant(when, path), summary="")

        for decision in board.decisions:
            text = f"{decision.what}\nWhy: {decision.why}" if decision.why else decision.what
            self.memory(by(decision.by, decision.date), {"kind": "decision", "text": text})
        for agent, work in board.active_work.items():
            self.memory(by(agent, work.since), {"kind": "task", "text": work.task})
        state = {"title": "State of the project", "text": board.state.summary}
        self.memory(by("", board.updated_at), state | {"kind": "note"})
        for claimed in board.file_ownership:
            self._haul.skip("a claim is not history; claim the file again", f"{path}: {claimed}")

    def memory(self, shift: Shift, fields: shapes.Fields) -> str:
        """Boards and snapshots repeat what the ledger says, so the id follows from the words."""
        memory = self._id("m", fields["kind"], shift.agent, fields["text"].strip())
        if fields["text"].strip() and memory not in self._added:
            self._added.add(memory)
            self._add(shift, "memory", memory, fields)
        return memory

    def _add(self, shift: Shift, kind: str, record_id: str, fields: shapes.Fields) -> None:
        author = {"agent": shift.agent.strip() or ORIGIN, "at": rfc3339(shift.at), "origin": ORIGIN}
        self._haul.add(self._project, shift.path, type=kind, id=record_id, **author, **fields)

    def _id(self, prefix: str, *parts: object) -> str:
        return repeatable_id(prefix, ORIGIN, self._project, *parts)


def _said(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(normalize("NFC", text.strip()) for text in texts if text.strip()))
