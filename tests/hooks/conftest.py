import zlib

import pytest

from tests.hooks.chats import CLIENTS, Claude
from tests.hooks.repositories import enrol, repository
from tests.support.hubs import ThreadHub
from tests.support.tiers import slow


@pytest.fixture
def hub(request, tmp_path):
    """On SQLite, unless the test asks for `database_url` too."""
    on_both = "database_url" in request.fixturenames
    database_url = request.getfixturevalue("database_url") if on_both else ""
    with ThreadHub(tmp_path / "home", database_url) as running:
        yield running


@pytest.fixture
def shop(tmp_path):
    return enrol(repository(tmp_path / "shop"))


@pytest.fixture
def briefed(hub, shop):
    """Starts a chat, which is then past its briefing."""

    def start(folder=shop, kind=Claude):
        chat = kind(folder, hub.env)
        assert "Baton briefing" in chat.start().context
        return chat

    return start


def pytest_generate_tests(metafunc):
    """`kind` runs a test as each client. The quick tier takes one, which differs between tests."""
    if "kind" in metafunc.fixturenames:
        quick = zlib.crc32(metafunc.function.__name__.encode()) % len(CLIENTS)
        kinds = [k if n == quick else slow(k) for n, k in enumerate(CLIENTS.values())]
        metafunc.parametrize("kind", kinds, ids=list(CLIENTS))
