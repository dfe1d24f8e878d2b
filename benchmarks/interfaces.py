"""Every operation through every interface, on a new project and on a large one.

python -m benchmarks.interfaces [--scale 0.1]
"""

import argparse
import asyncio
import compileall
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.ledger_data import fill
from benchmarks.support import baton
from benchmarks.support.load import Http, fresh_path
from benchmarks.support.report import at_most, ms, table
from hub.client import transfer
from hub.client.sync import Client
from hub.oversight.exchange.records import Memory, stable_id
from tests.support.git import make_repository
from tests.support.hubs import BATON, ProcessHub

PROJECT = "bench"
ROUNDS = {"REST": 51, "MCP": 51, "Client": 51, "CLI": 7}
_random = Random(1)
_WORDS = [f"{a}{b}{c}" for a in ("re", "in", "co", "de") for b in "bdfgklmnprst" for c in range(40)]


def words(length: int) -> str:
    return " ".join(_random.choices(_WORDS, k=length))


class Side:
    """One hub, and a session in it."""

    def __init__(self, hub: ProcessHub, stack: ExitStack, folder: Path) -> None:
        self.hub, self.folder = hub, folder
        self.me, self.other = hub.boot("bench", PROJECT), hub.boot("other", PROJECT)
        self._client = stack.enter_context(Client(hub.url, hub.token))
        self._loop = stack.enter_context(asyncio.Runner())
        self._http = self._loop.run(Http.open(hub.port, hub.token))

    def time(self, interface: str, operation: str, arguments: dict[str, Any]) -> float:
        scope = {"project": PROJECT} if operation == "boot" else {"session": self.me.session}
        sent = scope | arguments
        if self._http.transport.is_closing():
            self._http = self._loop.run(Http.open(self.hub.port, self.hub.token))
        if interface == "REST":
            return self._loop.run(_timed(self._http.post(f"/api/{operation}", sent)))
        if interface == "MCP":
            return self._loop.run(_timed(self._http.tool(operation, sent)))
        started = time.perf_counter()
        if interface == "Client":
            getattr(self._client, operation)(**sent)
        else:
            # As a person calls it: it finds the project's checkout and its own hub.
            options = [f"--{k}={v[0] if isinstance(v, list) else v}" for k, v in sent.items()]
            env = self.hub.settings.environ
            run([BATON, operation, *options], env=env, cwd=self.folder)
        return time.perf_counter() - started


async def _timed(work: Any) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def run(command: list[str], **options: Any) -> None:
    subprocess.run(command, check=True, capture_output=True, **options)


def _held(side: Side) -> dict[str, Any]:
    side.me.claim(paths=(paths := [fresh_path()]))
    return {"paths": paths}


def _contested(side: Side) -> dict[str, Any]:
    return {"conflict": side.other.claim(**_held(side)).conflicts[0].id, "action": "yield"}


# Each makes the arguments of one call, and whatever that call acts on.
OPERATIONS: dict[str, Callable[[Side], dict[str, Any]]] = {
    "recall": lambda side: {"query": words(4)},
    "ledger": lambda side: {"limit": 20},
    "check": lambda side: {"paths": [fresh_path()]},
    "claim": lambda side: {"paths": [fresh_path()]},
    "release": _held,
    "handoff": lambda side: {"summary": words(40), "decisions": [words(12)]},
    "todo": lambda side: {"action": "add", "text": words(8)},
    "remember": lambda side: {"text": words(25)},
    "forget": lambda side: {"id": side.me.remember(text=words(25)).id},
    "message": lambda side: {"to": "away", "text": words(10)},
    "resolve": _contested,
    "boot": lambda side: {"agent": "newcomer", "task": words(6)},
}


def grow(hub: ProcessHub, memories: int, leases: int) -> None:
    [(present,)] = hub.sql("SELECT count(*) FROM memories")
    records = (
        Memory(
            id=stable_id("m", str(n)), text=words(25), at="2027-01-01", agent="a", origin="bench"
        )
        for n in range(memories - present)
    )
    with Client(hub.url, hub.token) as client:
        transfer.send(client, PROJECT, records)
    baton.hold_leases(hub, PROJECT, leases)
    while not hub.api.search_index(project=PROJECT, wait=5).done:
        pass


def median_of(work: Callable[[], object], rounds: int = 21) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(rounds))


def compare(new: Side, large: Side) -> None:
    rows = []
    for operation, arguments in OPERATIONS.items():
        cells, worst = [], 0.0
        for interface, rounds in ROUNDS.items():
            times = [
                [side.time(interface, operation, arguments(side)) for side in (new, large)]
                for _ in range(rounds)
            ]
            usual, loaded = map(statistics.median, zip(*times, strict=True))
            cells.append(f"{ms(usual).removesuffix(' ms')} / {ms(loaded)}")
            worst = max(worst, loaded / usual)
        rows.append((f"`{operation}`", *cells, at_most(worst, 4 if operation == "recall" else 2)))
    table("Median, new / large project", ("Operation", *ROUNDS, "Worst ratio"), rows)


def compare_commands(side: Side) -> None:
    env = {**side.hub.settings.environ}
    commands = ("claim a.py", "check a.py", "release a.py", "status", "todo list", "recall cache")
    rows = []
    for command in commands:
        floor = median_of(lambda: run([sys.executable, "-c", "pass"]))
        taken = median_of(lambda c=command: run([BATON, *c.split()], env=env, cwd=side.folder))
        rows.append((f"`baton {command}`", ms(taken), ms(floor), at_most(taken / floor, 15)))
    table("Everyday commands", ("Median", "Baton", "`python -c pass`", "Ratio"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="a share of the full sizes")
    scale = parser.parse_args().scale
    for package in ("hub", "adapters"):
        compileall.compile_dir(package, quiet=1)
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        new, large = ProcessHub(Path(scratch, "new")), ProcessHub(Path(scratch, "large"))
        fill(large.settings, PROJECT, int(1_000_000 * scale))
        grow(stack.enter_context(large), int(100_000 * scale), int(10_000 * scale))
        # Something must be there for `recall`, `ledger` and `boot` to return.
        grow(stack.enter_context(new), 100, 10)
        folder = make_repository(Path(scratch, "checkout"))
        (folder / ".baton.toml").write_text(f'project = "{PROJECT}"')
        sides = [Side(hub, stack, folder) for hub in (new, large)]
        compare(*sides)
        compare_commands(sides[0])


if __name__ == "__main__":
    main()
