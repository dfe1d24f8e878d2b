"""How long a write in another project waits while text is erased from a large SQLite database."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.ledger_data import fill
from benchmarks.support.report import ms, table
from tests.support.hubs import ProcessHub


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.erasing", description=__doc__)
    parser.add_argument("--entries", type=int, default=150_000)
    entries = parser.parse_args().entries
    with tempfile.TemporaryDirectory() as folder:
        hub = ProcessHub(Path(folder, "home"))
        hub.home.mkdir()
        fill(hub.settings, "bench", entries)
        with hub, ThreadPoolExecutor(1) as background:
            eraser = hub.caller().boot("eraser", "own")
            bystander = hub.boot("bystander", "other")
            hub.api.search_index(project="bench")
            rows = []
            for title in ("Nothing, for a second", "First erasure", "Second", "Third"):
                saved = eraser.remember(text=title, scope="personal")
                start, waits = time.perf_counter(), []
                if rows:
                    work = background.submit(eraser.erase, id=saved.id)
                else:
                    work = background.submit(time.sleep, 1)
                while not work.done():
                    for write in (bystander.claim, bystander.release):
                        sent = time.perf_counter()
                        write(paths=["a.py"])
                        waits.append(time.perf_counter() - sent)
                work.result()
                took = time.perf_counter() - start
                rows.append([title, ms(took), ms(statistics.median(waits)), ms(max(waits))])
            megabytes = (hub.home / "baton.db").stat().st_size / 1e6
    header = ["Meanwhile", "It took", "Median write", "Slowest write"]
    table(f"Erasing from {megabytes:.0f} MB", header, rows)


if __name__ == "__main__":
    main()
