import zlib

import pytest

from tests.hooks.chats import CLIENTS, Claude
from tests.hooks.repositories import enrol, repository
from tests.support.hubs import ThreadHub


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


@pytest.fixture(params=CLIENTS)
def kind(request):
    """Runs the test as each client."""
    return CLIENTS[request.param]


def pytest_itemcollected(item):
    """The quick tier runs such a test as one client, which differs from test to test."""
    client = item.callspec.params.get("kind") if hasattr(item, "callspec") else None
    names = list(CLIENTS)
    if client in names and client != names[zlib.crc32(item.originalname.encode()) % len(names)]:
        item.add_marker("slow")
