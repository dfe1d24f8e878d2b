"""Reading and proving a large ledger, against the same on a small one. Linux only."""

import argparse
import os
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.ledger_data import FILES, SPACING, fill
from benchmarks.support.report import at_most, ms, table
from hub.base.times import parse_instant, rfc3339
from hub.errors import Unavailable
from tests.support.hubs import BATON, ProcessHub

SMALL = 1000
ROUNDS = 101


def lookups(hub: ProcessHub, size: int) -> dict[str, tuple[str, dict[str, Any]]]:
    """Pages are short enough that the small ledger can fill them too."""
    middle = hub.api.ledger(project="bench", cursor=str(size // 2), limit=1).entries[0]
    hour = {"since": rfc3339(parse_instant(middle.at) - 180 * SPACING), "until": middle.at}
    pages: dict[str, dict[str, Any]] = {
        "newest": {},
        "oldest": {"order": "oldest"},
        "from the middle": {"cursor": str(size // 2)},
        "folded": {"fold": True},
        "by kind": {"kind": "handoff", "limit": 20},
        "by a kind that never occurs": {"kind": "conflict"},
        "by agent": {"agent": "codex"},
        "by agent and kind": {"agent": "codex", "kind": "todo", "limit": 10},
        "by an old session": {"agent": "owner/codex-1"},
        "by an hour in the middle": hour,
        "by file": {"path": FILES[0]},
        "by file, folded": {"path": FILES[0], "fold": True, "limit": 20},
        "by file and agent": {"path": FILES[0], "agent": "codex", "limit": 10},
        "by file and an agent that never came": {"path": FILES[0], "agent": "nobody"},
        "by folder": {"path": "src/auth"},
        "by pattern": {"path": "src/**/models*.py"},
        "by a file that nobody touched": {"path": "docs/none.md"},
    }
    return {f"Page: {title}": ("ledger", sent) for title, sent in pages.items()} | {
        "`why` of a file": ("why", {"path": FILES[0]}),
        "`why` of a folder": ("why", {"path": "src"}),
        "Proof": ("prove", {"index": size // 3}),
        "Checkpoint": ("checkpoint", {}),
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_lookups(hubs: dict[int, ProcessHub], size: int) -> None:
    sides = [(hubs[n].api.connection, lookups(hubs[n], n)) for n in (SMALL, size)]
    rows = []
    for title in sides[0][1]:
        calls = [
            partial(connection.post, asked[title][0], {"project": "bench", **asked[title][1]})
            for connection, asked in sides
        ]
        rounds = [[seconds(call) for call in calls] for _ in range(ROUNDS)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        rows.append((title, ms(small), ms(large), at_most(large / small, 2)))
    table("Look-ups over REST", ("Median", f"{SMALL:,} entries", f"{size:,}", "Ratio"), rows)


def _peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].partition("kB")[0]) / 1024


def _auditors(hub: ProcessHub) -> list[int]:
    children = Path(f"/proc/{hub.process.pid}/task/{hub.process.pid}/children").read_text().split()
    return [int(p) for p in children if "audit" in Path(f"/proc/{p}/cmdline").read_text()]


def run(hub: ProcessHub, *arguments: object) -> tuple[float, float]:
    """A command's seconds, and the peak memory of it or of the hub's verifying process."""
    start, peak = time.perf_counter(), 0.0
    command = [BATON, *map(str, arguments), "--project", "bench"]
    with subprocess.Popen(
        command, env=hub.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(OSError, ValueError):  # One of them has just ended.
                peak = max(peak, *map(_peak_megabytes, [process.pid, *_auditors(hub)]))
            time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command} exited {process.returncode}")
    return time.perf_counter() - start, peak


def compare_streams(hubs: dict[int, ProcessHub], size: int, folder: Path) -> None:
    exported = folder / "export.jsonl"
    commands = {
        "`verify`": ("verify",),
        "`export`, jsonl": ("export", exported),
        "`verify` of that export": ("verify", exported),
        "`export`, csv": ("export", "--format", "csv"),
    }
    tenth, whole = ({t: run(hubs[n], *c) for t, c in commands.items()} for n in (size // 10, size))
    rows = []
    for title in commands:
        (short, little), (long, much) = tenth[title], whole[title]
        memory = f"{little:.0f} MB, {much:.0f} MB", at_most(much / little, 1.25)
        rows.append((title, f"{ms(short)}, {ms(long)}", at_most(long / short, 12), *memory))
    columns = (f"At {size // 10:,} and {size:,} entries", "Time", "Ratio", "Memory", "Ratio")
    table("Whole ledgers", columns, rows)


def compare_writers(hub: ProcessHub) -> None:
    writer = hub.boot("writer", "bench")

    def claims(busy: Callable[[], bool] = lambda: False) -> list[float]:
        times: list[float] = []
        while len(times) < 300 or busy():
            times.append(seconds(partial(writer.claim, paths=["bench.txt"])))
            writer.release(paths=["bench.txt"])
            time.sleep(0.005)
        return sorted(times)

    def during(*command: str) -> list[float]:
        (thread := threading.Thread(target=run, args=(hub, *command))).start()
        return claims(thread.is_alive)

    claims()  # To warm up.
    measured = {"Alone": claims(), "During `verify`": during("verify")}
    measured["During `export`"] = during("export")
    before = _resident_megabytes(hub)
    with socket.create_connection(("127.0.0.1", hub.port)) as stalled:
        request = "GET /api/events?project=bench&after=0 HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        stalled.sendall(f"{request}Authorization: Bearer {hub.token}\r\n\r\n".encode())
        time.sleep(2)
        measured["With a stalled feed reader"] = claims()
        grown = _resident_megabytes(hub) - before
    usual = statistics.median(measured["Alone"])
    rows = [
        (
            title,
            ms(m := statistics.median(t)),
            at_most(m / usual, 2),
            ms(t[len(t) * 99 // 100]),
            ms(t[-1]),
        )
        for title, t in measured.items()
    ]
    table("A claim meanwhile", ("", "Median", "Ratio", "99th percentile", "Slowest"), rows)
    print(f"\nThe stalled reader changed the hub's memory by {grown:+.1f} MB.")


def _resident_megabytes(hub: ProcessHub) -> float:
    pages = int(Path(f"/proc/{hub.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def wait_for_search(hub: ProcessHub) -> None:
    """The first start indexes every memory, which is not what is measured."""
    while hub.process.poll() is None:
        with suppress(Unavailable):  # It may take longer than a request may.
            if hub.api.search_index(project="bench", wait=5).done:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    size = parser.parse_args().entries
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as running:
        folder, hubs = Path(temporary), {}
        for entries in dict.fromkeys((SMALL, size // 10, size)):
            hub = ProcessHub(folder / str(entries))
            fill(hub.settings, "bench", entries)
            hubs[entries] = running.enter_context(hub)
            wait_for_search(hub)
        compare_lookups(hubs, size)
        compare_streams(hubs, size, folder)
        compare_writers(hubs[size])


if __name__ == "__main__":
    main()
