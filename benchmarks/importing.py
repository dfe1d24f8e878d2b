"""`baton import` at two sizes, and claims during it: `python -m benchmarks.importing`.

Each import is the whole command, into a hub of its own. The hub slows an import down while agents
write, so sizes are compared on a quiet hub, and claims are timed at two paces: fifty a second, and
one after each silence that is long enough for the import to speed up again.
"""

import json
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.support.report import at_most, ms, table
from hub.base.times import MINUTE, parse_instant, rfc3339
from hub.client.sync import Client
from tests.support.hubs import BATON, ProcessHub

PROJECT = "bench"
PACES = {"Fifty a second": (0.02, 200), "One in six seconds": (6, 7)}
"""Seconds between claims, and how many to time."""

Note = dict[str, str]
Importer = subprocess.Popen[bytes]


def notes(count: int) -> list[Note]:
    """Of 10 to 80 words, whose frequencies fall off as in real text. One in ten has a key."""
    chance, start = random.Random(count), parse_instant("2024-01-01")
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=3 + n % 7)) for n in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    return [
        {
            "title": " ".join(chance.choices(words, cum_weights=weights, k=5)),
            "text": " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(10, 80))),
            "key": "" if number % 10 else f"topic/{number}",
            "session": f"session-{number // 20}",
            "at": rfc3339(start + number * MINUTE),
        }
        for number in range(count)
    ]


def as_lines(written: list[Note]) -> str:
    return "".join(json.dumps(note | {"agent": "rose"}) + "\n" for note in written)


def as_engram_export(written: list[Note]) -> str:
    names = {"text": "content", "key": "topic_key", "session": "session_id", "at": "created_at"}
    rows = [{names.get(name, name): value for name, value in note.items()} for note in written]
    return json.dumps({"observations": rows}, indent=2)


@contextmanager
def new_hub(content: str, embeddings: str) -> Iterator[tuple[Client, Callable[[], Importer]]]:
    """A client, and a way to start importing `content`."""
    with (
        TemporaryDirectory() as scratch,
        ProcessHub(Path(scratch, "home"), BATON_EMBEDDINGS=embeddings) as hub,
        Client(hub.url, hub.token) as client,
    ):
        (source := Path(scratch, "source")).write_text(content, encoding="utf-8")
        command = [BATON, "import", str(source), "--project", PROJECT, "--json"]
        yield client, lambda: subprocess.Popen(command, env=hub.env, stdout=subprocess.PIPE)


def time_import(spell: Callable[[list[Note]], str], count: int, embeddings: str) -> float:
    with new_hub(spell(notes(count)), embeddings) as (client, start):
        started = time.perf_counter()
        printed = start().communicate()[0]
        seconds = time.perf_counter() - started
        assert json.loads(printed)["added"] == count == client.stats(project=PROJECT).memories
    return seconds


def time_claims(content: str, embeddings: str, pause: float, count: int) -> tuple[str, ...]:
    def claims(counts: Callable[[], bool]) -> Iterator[float]:
        for number in range(count):
            time.sleep(pause)
            started = time.perf_counter()
            assert client.claim([f"src/{number}.py"], session=session).granted
            seconds = time.perf_counter() - started
            if not counts():
                return
            yield seconds
            client.release(["**"], session=session)

    with new_hub(content, embeddings) as (client, start):
        session = client.boot(project=PROJECT, agent="bench").session
        usual = median(claims(lambda: True))
        before = client.projects().projects
        with start() as importer:
            # Claims count only once the file has been read, and the hub is taking it in.
            while client.projects().projects == before and importer.poll() is None:
                time.sleep(0.02)
            during = list(claims(lambda: importer.poll() is None))
            importer.terminate()
    if not during:
        return "0", ms(usual), "", "The import ended first"
    return str(len(during)), ms(usual), ms(median(during)), at_most(median(during) / usual, 3)


@click.command(help=__doc__)
@click.option("--records", default=100_000, show_default=True, help="The larger size.")
@click.option("--embeddings", default="local", show_default=True)
def main(records: int, embeddings: str) -> None:
    sizes = []
    for name, spell in (("JSON Lines", as_lines), ("Engram export", as_engram_export)):
        small, large = (time_import(spell, n, embeddings) for n in (records // 10, records))
        sizes.append((name, ms(small), ms(large), at_most(large / small, 12)))
    table("Importing", ("Format", f"{records // 10:,} records", f"{records:,}", "Ratio"), sizes)

    content = as_lines(notes(records))
    waits = [(name, *time_claims(content, embeddings, *pace)) for name, pace in PACES.items()]
    table("A claim during an import, median", ("Pace", "Claims", "Usual", "During", "Ratio"), waits)


if __name__ == "__main__":
    main()
