import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_documented_planner_and_workers_drain_their_plan(hub):
    example = [sys.executable, ROOT / "docs/examples/plan.py"]
    steps = subprocess.check_output(example, env=hub.env, text=True).splitlines()
    assert len(steps) == 5
    assert steps[-1].endswith("Test it all") or steps[-2].endswith("Test it all")
    assert hub.api.todo(project="example-plan", action="list").todos == []
