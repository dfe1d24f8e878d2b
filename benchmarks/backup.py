"""How long claims wait while a backup is downloaded: `python -m benchmarks.backup`."""

import argparse
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.ledger_data import fill
from benchmarks.support.load import fresh_path
from benchmarks.support.report import ms, table
from tests.support.hubs import ProcessHub

LONGEST_WAIT = 0.1
QUIET_SECONDS = 3


def claim_during(hub: ProcessHub, title: str, work: Callable[[], object]) -> tuple[str, ...]:
    bystander, waits = hub.boot("bystander", "elsewhere"), []
    with ThreadPoolExecutor() as pool:
        began, working = time.perf_counter(), pool.submit(work)
        while not working.done():
            started = time.perf_counter()
            bystander.claim(paths=[fresh_path()])
            waits.append(time.perf_counter() - started)
            time.sleep(0.01)
        working.result()
    worst = ms(max(waits)) + ("" if max(waits) <= LONGEST_WAIT else ": MISSED")
    return title, ms(time.perf_counter() - began), ms(statistics.median(waits)), worst


def main(entries: int, scratch: Path) -> None:
    hub = ProcessHub(scratch / "home")
    fill(hub.settings, "shop", entries)
    with hub:
        hub.api.search_index(project="shop", wait=50)
        rows = [
            claim_during(hub, "Nothing", lambda: time.sleep(QUIET_SECONDS)),
            claim_during(hub, "A backup", lambda: hub.cli("backup", scratch / "backup")),
        ]
    columns = ("During", "Took", "Median claim", f"Slowest (at most {ms(LONGEST_WAIT)})")
    table(f"Claims beside {entries:,} entries", columns, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.backup", description=__doc__)
    parser.add_argument("--entries", type=int, default=200_000)
    with TemporaryDirectory() as folder:
        main(parser.parse_args().entries, Path(folder))
