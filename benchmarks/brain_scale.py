"""The brain at size: `python -m benchmarks.brain_scale SET`, where SET is one retrieval set.

Each memory joins two of the set's texts, so the large project has the vocabulary of the small one
and a hundred times the matches for every word. Embedding them takes minutes. Memory is read from
/proc, so it runs on Linux.
"""

import multiprocessing
import random
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from benchmarks.brain import timed
from benchmarks.recall_data import Item, Query, read_set, wait_for_embeddings
from benchmarks.support.report import at_most, ms, table
from hub.client import transfer
from hub.client.sync import Client
from tests.support.hubs import ProcessHub

SMALL = 1_000


def mixed(items: list[Item], count: int) -> Iterator[Item]:
    choose = random.Random(1).choice
    for number in range(count):
        first, second = items[number % len(items)], choose(items)
        text = f"{first.text[:200]} {second.text[:60]} #{number}"
        session = f"{first.session}-{first.project}-{number // len(items)}"
        yield replace(first, id=str(number), text=text, session=session)


def import_mixed(url: str, token: str, project: str, items: list[Item], count: int) -> None:
    with Client(url, token) as client:
        records = (item.record() for item in mixed(items, count))
        assert transfer.send(client, project, records).added == count


def claims(client: Client, session: str, go_on: Callable[[int], bool]) -> list[float]:
    seconds: list[float] = []
    while go_on(len(seconds)):
        paths = [f"src/{len(seconds)}.py"]
        seconds.append(timed(lambda: client.claim(paths, session=session).granted))  # noqa: B023
        client.release(paths, session=session)
        time.sleep(0.02)
    return seconds


def recalls(client: Client, queries: list[Query]) -> dict[str, list[float]]:
    """Each query once in each project, in turns, so that nothing is measured twice or later."""

    def recall(project: str, query: str) -> object:
        return client.recall(project=project, query=query).mode != "timeline"

    seconds: dict[str, list[float]] = {"small": [], "large": []}
    for query in dict.fromkeys(query.query for query in queries):
        for project, taken in seconds.items():
            taken.append(timed(partial(recall, project, query)))
    return seconds


def peak_megabytes(pid: int) -> float:
    """Of a process and its children."""
    peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return int(peak) * 1024 / 1e6 + sum(map(peak_megabytes, children))


def rows(name: str, usual: list[float], loaded: list[float], target: float) -> list[list[str]]:
    middles = median(usual), median(loaded)
    tails = quantiles(usual, n=20)[-1], quantiles(loaded, n=20)[-1]
    return [
        [f"{name}, median", *map(ms, middles), at_most(middles[1] / middles[0], target)],
        [f"{name}, p95", *map(ms, tails), at_most(tails[1] / tails[0], target)],
    ]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--memories", default=100_000, show_default=True)
@click.option("--embeddings", default="local", show_default=True)
def main(folder: Path, memories: int, embeddings: str) -> None:
    items, queries = read_set(folder)
    with (
        TemporaryDirectory() as scratch,
        ProcessHub(Path(scratch, "home"), BATON_EMBEDDINGS=embeddings) as hub,
        Client(hub.url, hub.token) as client,
    ):
        import_mixed(hub.url, hub.token, "small", items, SMALL)
        wait_for_embeddings(client, "small")
        session = client.boot(project="large", agent="bench").session
        usual = claims(client, session, lambda count: count < 200)
        importer = multiprocessing.get_context("spawn").Process(
            target=import_mixed, args=(hub.url, hub.token, "large", items, memories)
        )
        importer.start()
        while not client.recall(project="large", limit=1).results and importer.is_alive():
            time.sleep(0.05)
        during = claims(client, session, lambda count: count < 2 or importer.is_alive())
        assert importer.exitcode == 0
        wait_for_embeddings(client, "large")
        small, large = recalls(client, queries).values()
        megabytes = peak_megabytes(hub.process.pid)

    table(
        f"{memories:,} memories in one project",
        ("Measure", "Usual", "Loaded", "Ratio"),
        rows(f"recall, against {SMALL:,} memories", small, large, 4)
        + rows("claim during the import", usual, during, 3),
    )
    share = at_most(megabytes / 600, 1)
    print(f"\nPeak memory of the hub and its search process: {megabytes:.0f} MB; of 600, {share}.")


if __name__ == "__main__":
    main()
