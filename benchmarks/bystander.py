"""How long one request makes another project wait: `python -m benchmarks.bystander`.

Each operation is called at its limits, on a project that is itself large, while a second process
claims, releases and recalls in another project.
"""

import asyncio
import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import baton
from benchmarks.support.extremes import extremes
from benchmarks.support.load import Http, expect
from benchmarks.support.report import at_most, ms, table
from hub import app
from hub.errors import BatonError
from tests.support.hubs import ProcessHub

TARGET_SECONDS = 0.1
WAITS = ("Slowest claim or release", "Slowest recall")

Measure = Callable[[], list[str]]


def stand_by(port: int, token: str, pipe: Connection) -> None:
    """Answers each message on `pipe` with the longest waits since the one before."""
    longest = {"lease": 0.0, "search": 0.0}

    async def repeat(kind: str, pause: float, **calls: dict[str, object]) -> None:
        http = await Http.open(port, token)
        booted = await http.post("/api/boot", {"project": "bystander", "agent": kind})
        await http.post("/api/remember", {"session": booted["session"], "text": f"A {kind} note"})
        while True:
            for operation, arguments in calls.items():
                started = time.perf_counter()
                await http.post(f"/api/{operation}", arguments | {"session": booted["session"]})
                longest[kind] = max(longest[kind], time.perf_counter() - started)
            await asyncio.sleep(pause)
            if kind == "lease" and pipe.poll():
                pipe.recv()
                pipe.send(tuple(longest.values()))
                longest.update(lease=0.0, search=0.0)

    async def work() -> None:
        lease: dict[str, object] = {"paths": ["a.py"]}
        await asyncio.gather(
            repeat("lease", 0.002, claim=lease, release=lease),
            repeat("search", 0.02, recall={"query": "note"}),
        )

    asyncio.run(work())


@contextmanager
def bystander(hub: ProcessHub) -> Iterator[Measure]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=stand_by, args=(hub.port, hub.token, theirs))
    process.start()

    def longest_waits() -> list[str]:
        ours.send(None)
        return [verdict(waited) for waited in ours.recv()]

    try:
        time.sleep(3)  # The search process starts.
        yield longest_waits
    finally:
        process.terminate()


def verdict(waited: float) -> str:
    return ms(waited) + ("" if waited <= TARGET_SECONDS else ": MISSED")


def at_their_limits(hub: ProcessHub, longest_waits: Measure) -> None:
    rows, tried = [], set()
    for operation, title, call in extremes(hub):
        tried.add(operation)
        longest_waits()
        started, outcome = time.perf_counter(), "done"
        try:
            call()
        except BatonError as error:
            outcome = error.code
        taken, waited = time.perf_counter() - started, longest_waits()
        rows.append((f"`{operation}` {title}", outcome, ms(taken), *waited))
    table("Operations at their limits", ("Call", "Outcome", "Took", *WAITS), rows)
    expect(tried >= app.OPERATIONS.keys(), f"not tried: {app.OPERATIONS.keys() - tried}")


async def serve_waiters(hub: ProcessHub, count: int) -> float:
    """The time from the first release until all have had the lease, in order."""
    holder, *waiters = [await baton.connect(hub, f"waiters-{count}") for _ in range(count + 1)]
    served: list[int] = []

    async def post(client: tuple[Http, str], operation: str, **more: object) -> dict[str, object]:
        return await client[0].post(
            f"/api/{operation}", {"session": client[1], "paths": ["@db"], **more}
        )

    async def wait(number: int) -> None:
        expect((reply := await post(waiters[number], "claim", wait=50))["granted"], reply)
        served.append(number)
        await post(waiters[number], "release")

    await post(holder, "claim")
    tasks = []
    for number in range(count):
        tasks.append(asyncio.create_task(wait(number)))
        await asyncio.sleep(0.003)  # So that the order in which they came is known.
    started = time.perf_counter()
    await post(holder, "release")
    await asyncio.gather(*tasks)
    expect(served == list(range(count)), served)
    return time.perf_counter() - started


def waiting(hub: ProcessHub, longest_waits: Measure) -> None:
    rows, usual = [], 0.0
    for count in (50, 500, 1000):
        longest_waits()
        each = asyncio.run(serve_waiters(hub, count)) / count
        usual = usual or each
        rows.append((count, ms(each), at_most(each / usual, 2), *longest_waits()))
    table("Waiters for one lease", ("Waiters", "For each", "To 50", *WAITS), rows)


if __name__ == "__main__":
    with (
        TemporaryDirectory() as scratch,
        ProcessHub(Path(scratch, "home")) as running,
        bystander(running) as measure,
    ):
        waiting(running, measure)
        at_their_limits(running, measure)
