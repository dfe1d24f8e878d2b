import io
import subprocess
import tarfile
from pathlib import Path

import pytest

from tests.local.laptop import Laptop
from tests.support.needs import require

RELEASED = "24fb0e9"


@pytest.fixture
def laptop(tmp_path):
    with Laptop(tmp_path) as new:
        yield new


@pytest.fixture
def postgres_url(cluster):
    """With a password, which the cluster does not check."""
    user, _, place = cluster.create_database().rpartition("@")
    return f"{user}:hunter2-of-this-test@{place}"


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The variables with which Python runs Baton 0.1.0, taken from this repository's history."""
    command = ["git", "archive", RELEASED, "hub", "adapters"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    require(done.returncode == 0, f"commit {RELEASED} in git's history")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    # The installed `baton` imports its entry point from where today's version has it.
    (folder / "hub/cli/main.py").write_text("from hub.main import main\n")
    return {"PYTHONPATH": str(folder)}
