"""Pulls a ledger a page at a time, and writes it for programs, spreadsheets and people."""

import csv
import html
import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

import msgspec

from hub.base.quoting import name, printable, quote
from hub.client.connection import Connection
from hub.engine.request import MAX_ITEMS
from hub.errors import NotFound, Refused
from hub.ledger.entry import Opened, open_stored
from hub.oversight.history.lines import Line, line_of
from hub.oversight.history.reading import SealedPage, maker
from hub.oversight.verification.proving import SignedCheckpoint
from hub.oversight.verification.verdict import Progress

_COLUMNS = ("index", "at", "kind", "user", "agent", "handle", "id", "paths", "what", "text")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
# Inline marks, what would become a link or a mention, and what starts a block.
_MARKUP = re.compile(r"[\\`*_\[\]|~#$@]|:(?=//)|(?<=www)\.|^[-+=:]|(?<=\d)[.)](?= |$)", re.I)


class Download:
    """Reads to the ledger's end, so a text that is erased meanwhile comes with its erasure."""

    def __init__(self, connection: Connection, scope: dict[str, Any], filters: dict[str, Any]):
        self._connection, self._scope, self._filters = connection, scope, filters
        self._page = self._fetch(None)
        self.log = self._page.log
        self.count = 0
        self.unsigned = ""
        """Why the hub would not sign it."""
        if not self._page.size:
            advice = "".join(f" {notice.advice}" for notice in self._page.notices)
            raise NotFound(f"Nothing has been recorded in {name(self.log)} yet.{advice}".strip())

    def _fetch(self, cursor: str | None) -> SealedPage:
        arguments = self._scope | self._filters | {"cursor": cursor, "limit": MAX_ITEMS}
        return msgspec.json.decode(self._connection.post("export", arguments), type=SealedPage)

    def lines(self, progress: Callable[[Progress], None], *, signed: bool) -> Iterator[Line]:
        while True:
            page = self._page
            lines = [line_of(entry) for entry in page.entries]
            if signed and lines and page.cursor is None:
                lines[-1].checkpoint = self._checkpoint(page.size)
            yield from lines
            self.count += len(lines)
            if page.cursor is None:
                return
            progress(Progress(self.log, int(page.cursor), page.size))
            self._page = self._fetch(page.cursor)

    def _checkpoint(self, size: int) -> str:
        try:
            signed = self._connection.post("checkpoint", self._scope | {"size": size})
        except (Refused, NotFound) as error:
            self.unsigned = error.message
            return ""
        return msgspec.json.decode(signed, type=SignedCheckpoint).checkpoint


def write_jsonl(out: IO[str], title: str, lines: Iterable[Line]) -> None:
    for line in lines:
        # What `printable` spells out inside a JSON string is the same string.
        out.write(printable(msgspec.json.encode(line).decode()) + "\n")


def write_csv(out: IO[str], title: str, lines: Iterable[Line]) -> None:
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    for opened in map(_open, lines):
        e, paths = opened.public(), "\n".join(opened.change.touches())
        cells = e.at, e.kind, e.user, e.agent, e.handle, e.body.get("id", ""), paths, e.line
        writer.writerow([e.index, *map(_cell, [*cells, _prose(opened)])])


def write_markdown(out: IO[str], title: str, lines: Iterable[Line]) -> None:
    out.write(f"# Ledger of {_plain(title)}\n")
    day = ""
    for opened in map(_open, lines):
        entry, text = opened.public(), _prose(opened)
        if day != entry.at[:10]:
            day = entry.at[:10]
            out.write(f"\n## {day} (UTC)\n\n")
        who = _plain(maker(entry))
        out.write(f"- `#{entry.index}` {entry.at[11:16]} **{who}** {_plain(entry.line)}\n")
        if text and quote(text) not in entry.line:
            out.writelines(f"  > {_plain(row.strip())}  \n" for row in printable(text).split("\n"))


WRITERS: dict[str, Callable[[IO[str], str, Iterable[Line]], None]] = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "markdown": write_markdown,
}


def _open(line: Line) -> Opened:
    return open_stored(line.index, line.leaf.encode(), line.prose)


def _prose(entry: Opened) -> str:
    texts = (getattr(entry.change, field) for field in entry.change.prose)
    return "\n".join(dict.fromkeys(filter(None, texts)))


def _cell(text: str) -> str:
    """Spreadsheets take a leading apostrophe to mean that a cell is text."""
    return f"'{printable(text)}" if _FORMULA.match(text) else printable(text)


def _plain(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text).replace("\n", " "))
    return html.escape(escaped, quote=False)
