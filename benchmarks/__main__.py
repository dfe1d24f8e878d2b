"""Runs every benchmark, one after the other, and prints the results as Markdown."""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.support.peers import install

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("peers", type=Path, help="where the peers' environments are, or will be")
parser.add_argument("sets", type=Path, help="the retrieval sets; see docs/brain.md")
options = parser.parse_args()
locomo = options.sets / "locomo"

for name, *arguments in (
    ("peers", options.peers),
    ("leases",),
    ("bystander",),
    ("interfaces",),
    ("hook", options.peers),
    ("recall_quality", options.sets),
    ("brain", locomo, "--mem0", install(options.peers, "mem0") / "python"),
    ("brain_scale", locomo),
    ("brain_limits",),
    ("ledger",),
    ("erasing",),
    ("backup",),
    ("dashboard",),
    ("importing",),
    ("sync",),
    ("soak",),
):
    print(f"\n# benchmarks.{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)], check=True)
