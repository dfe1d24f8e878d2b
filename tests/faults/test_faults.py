import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.faults.disk import small_disk
from tests.faults.history import History, Holding, violations
from tests.support.needs import require
from tests.support.postgres import find_programs

pytestmark = pytest.mark.slow


def run(*arguments):
    require(sys.platform == "linux", "Linux")
    command = [sys.executable, "-m", "tests.faults", "--kills", "6", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    assert done.stdout, done.stderr.decode()
    return json.loads(done.stdout)


def can_mount(folder):
    """Not even root can, in most containers."""
    with suppress(OSError, subprocess.CalledProcessError), small_disk(folder):
        return True
    return False


@pytest.mark.parametrize("postgres", [False, True])
def test_every_guarantee_holds_under_faults(postgres, tmp_path):
    require(not postgres or find_programs(), "PostgreSQL's initdb")
    fill_disk = bool(os.environ.get("CI")) or can_mount(tmp_path)
    outcome = run(*["--postgres"] * postgres, *["--fill-disk"] * fill_disk)
    assert outcome["broken"] == {}
    assert outcome["counts"]["kill"] == 6
    assert outcome["counts"]["dropped"] > 0


@pytest.mark.parametrize(
    ("sabotage", "guarantee"),
    [
        ("owners", "two_owners"),
        ("retries", "doubled_writes"),
        ("feed", "wrong_feed"),
        ("durability", "lost_writes"),
    ],
)
def test_the_harness_notices_a_guarantee_that_is_broken_on_purpose(sabotage, guarantee):
    assert guarantee in run("--sabotage", sabotage)["broken"]


def test_the_checker_notices_a_token_that_shrinks():
    holdings = [Holding("a", "src/", 9, 0, 1, 2), Holding("b", "src/", 8, 3, 4, 5)]
    assert "shrinking_tokens" in violations(History(holdings), [])
