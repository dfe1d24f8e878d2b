"""A sync with nothing new must cost the same, however long the history is."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.support.load import expect
from benchmarks.support.report import at_most, ms, table
from hub.client import transfer
from hub.client.sync import Client
from hub.oversight.exchange.records import Handoff, Memory, Record, Todo
from tests.support.hubs import ProcessHub

ROUNDS = 9


class History(NamedTuple):
    hub: ProcessHub
    folder: Path
    exporting: float
    importing: float


def records(count: int) -> Iterator[Record]:
    common: dict[str, Any] = {"at": "2026-05-04T10:00:00Z", "agent": "bench"}
    for number in range(count):
        text = f"Module {number % 977} retries request {number} twice, since the queue may be full."
        if number % 10 == 0:
            yield Handoff(id=f"h-{number}", summary=text, files=[f"src/{number}.py"], **common)
        elif number % 10 == 1:
            yield Todo(id=f"t-{number}", text=text, **common)
        else:
            yield Memory(id=f"m-{number}", text=text, topics=["queue"], **common)


def timed_sync(hub: ProcessHub, folder: Path, imported: int = 0, exported: int = 0) -> float:
    began = time.perf_counter()
    done = hub.cli("sync", "--project", "shop", "--dir", folder, "--json")
    seconds = time.perf_counter() - began
    outcome = json.loads(done.stdout)
    expect((outcome["imported"], outcome["exported"]) == (imported, exported), outcome)
    return seconds


def build(stack: ExitStack, root: Path, count: int) -> History:
    folder = root / "folder"
    with ProcessHub(root / "writer") as writer, Client(writer.url, writer.token) as client:
        transfer.send(client, "shop", records(count))
        exporting = timed_sync(writer, folder, exported=count)
    reader = stack.enter_context(ProcessHub(root / "reader"))
    importing = timed_sync(reader, folder, imported=count)
    reader.boot("bench").recall(query="queue")  # Lets the search index catch up.
    return History(reader, folder, exporting, importing)


def nothing_new(history: History) -> float:
    return timed_sync(history.hub, history.folder)


def one_new(history: History) -> float:
    history.hub.boot("bench").todo(action="add", text="One more")
    return timed_sync(history.hub, history.folder, exported=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000, help="the longer history")
    count = parser.parse_args().records
    with tempfile.TemporaryDirectory() as root, ExitStack() as stack:
        short, long = (build(stack, Path(root, str(n)), n) for n in (count // 10, count))
        rows: list[tuple[str, float, float, float]] = []
        for name, step in (("Nothing new", nothing_new), ("One new record", one_new)):
            shorter, longer = zip(*((step(short), step(long)) for _ in range(ROUNDS)), strict=True)
            rows.append((name, statistics.median(shorter), statistics.median(longer), 1.25))
    rows.append(("First export", short.exporting, long.exporting, 12))
    rows.append(("First import", short.importing, long.importing, 12))
    table(
        "baton sync",
        ("", f"{count // 10:,} records", f"{count:,} records", "Ratio"),
        [(name, ms(a), ms(b), at_most(b / a, target)) for name, a, b, target in rows],
    )


if __name__ == "__main__":
    main()
