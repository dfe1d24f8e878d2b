"""The edit hook beside agent-lease's, and beside a Python that does nothing.

    python -m benchmarks.hook PEERS_FOLDER

The commands take turns, so that a busy moment slows them alike. Every answer is checked.
"""

import argparse
import compileall
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.support.peers import install
from benchmarks.support.report import at_most, ms, table
from tests.hooks.chats import HOOK
from tests.hooks.repositories import enrol, repository
from tests.support.commands import PATIENT_HOOKS
from tests.support.hubs import ProcessHub, RunningHub

CASES = ("free file", "own file", "held file")
LEASES = 200
BUDGET = 0.2


def timed(
    command: list[str], event: object, folder: Path, env: dict[str, str]
) -> tuple[float, subprocess.CompletedProcess[bytes]]:
    data = json.dumps(event).encode()
    start = time.perf_counter()
    done = subprocess.run(command, input=data, cwd=folder, env=env, capture_output=True)
    return time.perf_counter() - start, done


def edit_of(file: Path, chat: str) -> dict[str, object]:
    return {
        "session_id": chat,
        "cwd": str(file.parent),
        "hook_event_name": "PreToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": str(file), "old_string": "0", "new_string": "1"},
    }


def fill(hub: RunningHub, project: str, notes: int) -> None:
    rose = hub.boot("rose", project)
    rose.claim(paths=[f"held/{number}.py" for number in range(LEASES)], ttl=3600)
    for number in range(notes):
        rose.remember(text=f"Module {number} retries twice", files=[f"noted/{number}.py"])


def measure(hub: RunningHub, shop: Path, peer: str, runs: int) -> dict[str, list[float]]:
    """Seconds for each of `runs` edits, by "python", "baton CASE" and "peer CASE"."""
    # As after `baton setup`: no address or token is given, so the hook finds the local hub.
    unset = ("BATON_URL", "BATON_TOKEN", *PATIENT_HOOKS)  # The hook runs as it does for users.
    env = {name: value for name, value in hub.env.items() if name not in unset}
    (hub.home / "token").write_text(hub.token)
    peer_env = env | {"HOME": str(shop.parent), "AGENT_LEASE_DB": f"{shop}.db"}
    for number in range(LEASES):
        held = edit_of(shop / f"held/{number}.py", "rose")
        timed([peer], held, shop, peer_env | {"AGENT_NAME": "rose"})
    times = defaultdict(list)
    for run in range(-3, runs):
        files = (f"free/{run}.py", f"free/{run}.py", f"held/{run % LEASES}.py")
        took = {"python": timed([sys.executable, "-c", "pass"], {}, shop, env)[0]}
        for case, file in zip(CASES, files, strict=True):
            event, is_held = edit_of(shop / file, "mine"), case == "held file"
            took[f"baton {case}"], ours = timed([HOOK, "claude-code"], event, shop, env)
            assert (b'"deny"' in ours.stdout) == is_held, ours
            assert b"unchecked" not in ours.stdout + ours.stderr, ours
            took[f"peer {case}"], theirs = timed(
                [peer], event, shop, peer_env | {"AGENT_NAME": "me"}
            )
            assert (theirs.returncode, bool(theirs.stderr)) == (2 * is_held, is_held), theirs
        if run >= 0:  # The first runs warm the caches, and take the briefing.
            for name, seconds in took.items():
                times[name].append(seconds)
    return times


def report(title: str, times: dict[str, list[float]]) -> None:
    python = statistics.median(times["python"])
    rows = []
    for case in CASES:
        ours, theirs = (statistics.median(times[f"{who} {case}"]) for who in ("baton", "peer"))
        p95 = statistics.quantiles(times[f"baton {case}"], n=20)[-1]
        slow = "" if p95 <= BUDGET else f" (at most {ms(BUDGET)}: MISSED)"
        ratios = at_most(ours / theirs, 0.5), at_most(ours / python, 3)
        rows.append((case, ms(ours), ms(p95) + slow, ms(theirs), ms(python), *ratios))
    columns = ("Edit of", "Baton", "p95", "agent-lease", "Python", "To agent-lease", "To Python")
    table(title, columns, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, help="Where to install the peer, or find it")
    parser.add_argument("--files", type=int, nargs="+", default=[100, 50_000])
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--folder", help="Where to work; it should be on a real disk")
    options = parser.parse_args()
    for package in ("adapters", "hub"):  # As an install does.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    peer = str(install(options.peers, "agent-lease") / "agent-lease-guard")
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        ProcessHub(Path(scratch, "home")) as hub,
    ):
        for files in options.files:
            project = f"shop-{files}"
            names = [f"src/{number // 100}/{number}.py" for number in range(files)]
            shop = enrol(repository(Path(scratch, project), names), project)
            fill(hub, project, options.notes)
            title = f"Edit hook: {files:,} files, {options.notes:,} notes, {LEASES} leases"
            report(title, measure(hub, shop, peer, options.runs))


if __name__ == "__main__":
    main()
