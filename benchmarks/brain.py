"""`remember` and `recall` beside mem0: `python -m benchmarks.brain SET --mem0 PYTHON`.

SET is one retrieval set's folder. PYTHON is the interpreter of an environment made with
`pip install mem0ai onnxruntime tokenizers huggingface-hub msgspec`. Baton is called over HTTP and
mem0 in its own process, one call at a time, with the same model.
"""

import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import msgspec

from benchmarks.recall_data import Item, Query, read_set, wait_for_embeddings
from benchmarks.support.report import at_least, ms, table
from hub.client.sync import Client
from hub.search.config import LOCAL_MODEL
from tests.support.hubs import ProcessHub

Seconds = dict[str, list[float]]


def timed(call: Callable[[], object]) -> float:
    """The seconds that `call` takes. It returns something true if its reply was right."""
    start = time.perf_counter()
    assert call()
    return time.perf_counter() - start


def time_baton(scratch: Path, items: list[Item], queries: list[Query]) -> tuple[Seconds, float]:
    """Also the seconds from the first write until the last was embedded."""
    with (
        ProcessHub(scratch / "home", BATON_EMBEDDINGS="local") as hub,
        Client(hub.url, hub.token) as client,
    ):
        projects = dict.fromkeys(item.project for item in items)
        sessions = {name: client.boot(project=name, agent="bench").session for name in projects}
        wait_for_embeddings(client, items[0].project)

        def remember(item: Item) -> object:
            return client.remember(session=sessions[item.project], text=item.text).id

        def recall(query: Query) -> object:
            found = client.recall(session=sessions[query.project], query=query.query)
            return found.mode == "hybrid" and found.results

        start = time.perf_counter()
        writes = [timed(partial(remember, item)) for item in items]
        for project in projects:
            wait_for_embeddings(client, project)
        until_embedded = time.perf_counter() - start
        reads = [timed(partial(recall, query)) for query in queries]
    return {"remember": writes, "recall": reads}, until_embedded


def time_mem0(python: str, scratch: Path, items: list[Item], queries: list[Query]) -> Seconds:
    done = subprocess.run(
        [python, "-m", "benchmarks.brain_mem0", str(scratch / "mem0"), LOCAL_MODEL],
        input=msgspec.json.encode({"items": items, "queries": queries}),
        stdout=subprocess.PIPE,
        check=True,
    )
    return msgspec.json.decode(done.stdout, type=Seconds)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--mem0", "python", required=True, metavar="PYTHON")
@click.option("--memories", type=int, help="Use only the first so many.")
def main(folder: Path, python: str, memories: int | None) -> None:
    items, queries = read_set(folder)
    items = items[:memories]
    for item in items:
        item.text = f"{item.title}\n{item.text}".strip()
    projects = {item.project for item in items}
    queries = [query for query in queries if query.project in projects]
    with TemporaryDirectory() as scratch:
        baton, until_embedded = time_baton(Path(scratch), items, queries)
        mem0 = time_mem0(python, Path(scratch), items, queries)
    medians = [(name, median(baton[name]), median(mem0[name])) for name in baton]
    table(
        f"Median call, with {len(items):,} memories and {len(queries):,} queries",
        ("Call", "Baton", "mem0", "Times as fast"),
        [
            (name, ms(ours), ms(theirs), at_least(theirs / ours, 2))
            for name, ours, theirs in medians
        ],
    )
    print(
        f"\nBaton embeds after it answers. All were embedded after {until_embedded:.1f} s; "
        f"mem0's writes took {sum(mem0['remember']):.1f} s."
    )


if __name__ == "__main__":
    main()
