import gc
import os

import pytest

from tests.support.hubs import ProcessHub, ThreadHub
from tests.support.needs import require
from tests.support.postgres import Cluster, find_programs


def pytest_collection_finish():
    # What has been imported lives for ever, so the collector need not keep looking at it.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _cheap_start_up(tmp_path_factory):
    """Spares each command the compiling of its source, and each HTTP client a bundle of CAs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.delenv("SSL_CERT_FILE", raising=False)
        patch.setenv("SSL_CERT_DIR", str(tmp_path_factory.mktemp("no-certificates")))
        yield


@pytest.fixture(autouse=True)
def _no_real_home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("BATON_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BATON_HOME", str(tmp_path / "unused-home"))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def cluster():
    require(find_programs(), "PostgreSQL's initdb")
    with Cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs the test on each database."""
    if request.param == "sqlite":
        return ""
    return request.getfixturevalue("cluster").create_database()


@pytest.fixture
def hub(tmp_path, database_url):
    """A hub on each database, whose time moves only by `hub.clock.advance`."""
    with ThreadHub(tmp_path / "home", database_url) as running:
        yield running


@pytest.fixture
def lite_hub(tmp_path):
    """The same on SQLite alone, for tests of what lies in front of the hub."""
    with ThreadHub(tmp_path / "home") as running:
        yield running


@pytest.fixture
def process_hub(tmp_path, database_url):
    """`baton serve` on each database, to kill and restart."""
    with ProcessHub(tmp_path / "home", database_url) as running:
        yield running
