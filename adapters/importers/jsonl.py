"""Baton's JSON Lines: a memory a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from adapters.importers.dates import parse_time
from adapters.importers.files import parse_json, rows
from adapters.importers.import_batch import ImportBatch, repeatable_id
from hub.base.names import fold
from hub.base.times import rfc3339, system_clock
from hub.engine.arguments import parse
from hub.engine.request import Request, doc
from hub.errors import BatonError, Invalid

ORIGIN = "import"

# The record that is made of a line is redacted and limited. Doing it twice would only cost time.
Text = Annotated[str, doc("Each line is a memory, and needs its words", verbatim=True)]


class Line(Request, kw_only=True):
    """A memory as people write it. It is a `Request` so that it is read as leniently as one."""

    text: Text
    project: Text = ""
    title: Text = ""
    kind: Text = "note"
    key: Text = ""
    topics: list[str] = []
    agent: Text = ""
    session: Text = ""
    at: Text = ""
    scope: Text = ""


def read(text: str, path: Path, batch: ImportBatch) -> None:
    now = system_clock()
    keyed = []
    latest: dict[tuple[str, str], tuple[object, str]] = {}
    for where, fields in _objects(text, path):
        line = _line(fields, where)
        at = parse_time(line.at, where) if line.at.strip() else None
        # Neither the place in the file nor the time of the import may change the id.
        said = line.text, line.title, line.kind, line.key, line.agent, line.session, at
        memory_id = repeatable_id("m", ORIGIN, fields.get("id"), said)
        if not line.key:
            if at is None:
                batch.undated.add(memory_id)
            _add(batch, now if at is None else at, line, memory_id, where)
            continue
        if at is None:  # The id includes the previous one, so a return to an old text is new.
            before, follows = latest.get((line.project, line.key), (None, ""))
            memory_id = follows if said == before else repeatable_id("m", memory_id, follows)
            latest[line.project, line.key] = said, memory_id
        keyed.append((now if at is None else at, line, memory_id, where))
    # The revisions of a key must arrive oldest first, in whatever order the file has them.
    for memory in sorted(keyed, key=lambda memory: memory[0]):
        _add(batch, *memory)


def _objects(text: str, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for where, fields in _values(text, path):
        if not isinstance(fields, dict):
            raise Invalid(f'{where}: this is not a JSON object, such as {{"text": "…"}}.')
        yield where, {name.strip().lower(): value for name, value in fields.items()}


def _values(text: str, path: Path) -> Iterator[tuple[str, object]]:
    if text[:100].lstrip().startswith("["):  # Many tools write a list in place of lines.
        for number, value in enumerate(parse_json(text, path), 1):
            yield f"{path}, item {number}", value
        return
    for where, row in rows(text, path):
        yield where, parse_json(row, where)


def _line(fields: dict[str, Any], where: str) -> Line:
    try:
        line = parse(Line, fields | {"agent": fields.get("agent") or fields.get("author")})
    except BatonError as error:
        raise Invalid(f"{where}: {error.message}", error.code) from None
    line.text = line.text if line.text.strip() else line.title
    line.kind, line.key = line.kind.strip().lower() or "note", fold(line.key.strip())
    return line


def _add(batch: ImportBatch, at: int, line: Line, memory_id: str, where: str) -> None:
    batch.add(
        None if line.scope.strip().lower() == "personal" else line.project,
        where,
        type="memory",
        id=memory_id,
        at=rfc3339(at),
        agent=line.agent.strip() or ORIGIN,
        handle=line.session,
        origin=ORIGIN,
        key=line.key,
        kind=line.kind,
        title=line.title,
        text=line.text,
        topics=line.topics,
    )
