"""How long another project waits while text is erased from a large SQLite database."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.ledger_data import fill
from benchmarks.support.report import ms, table
from tests.support.hubs import ProcessHub


def time_calls(call: Callable[[], object], until: Future[Any]) -> str:
    waits = []
    while not (waits and until.done()):
        sent = time.perf_counter()
        call()
        waits.append(time.perf_counter() - sent)
    return f"{ms(statistics.median(waits))} / {ms(max(waits))}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.erasing", description=__doc__)
    parser.add_argument("--entries", type=int, default=150_000)
    entries = parser.parse_args().entries
    with tempfile.TemporaryDirectory() as folder:
        hub = ProcessHub(Path(folder, "home"))
        hub.home.mkdir()
        fill(hub.settings, "bench", entries)
        with hub, ThreadPoolExecutor(2) as background:
            eraser = hub.caller().boot("eraser", "own")
            writer, reader = (hub.caller().boot(name, "other") for name in ("writer", "reader"))
            reader.remember(text="Something to find")
            hub.api.search_index(project="bench")
            steps = cycle([writer.claim, writer.release])
            rows: list[list[str]] = []
            for title in ("Nothing", "First erasure", "Second", "Third"):
                saved = eraser.remember(text=title, scope="personal")
                start = time.perf_counter()
                job = partial(eraser.erase, id=saved.id) if rows else partial(time.sleep, 1)
                work = background.submit(job)
                recalls = background.submit(time_calls, partial(reader.recall, query="find"), work)
                writes = time_calls(lambda: next(steps)(paths=["a.py"]), work)
                work.result()
                rows.append([title, ms(time.perf_counter() - start), writes, recalls.result()])
            sizes = [(hub.home / name).stat().st_size / 1e6 for name in ("baton.db", "search.db")]
    header = ["Meanwhile", "It took", "Write: median / slowest", "Recall: median / slowest"]
    table(f"Erasing from {sizes[0]:.0f} MB, with an index of {sizes[1]:.0f} MB", header, rows)


if __name__ == "__main__":
    main()
