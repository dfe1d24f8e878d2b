"""The home's files may be missing, empty, damaged or stale."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from hub.client import AsyncClient, Client
from hub.errors import Unauthorized
from tests.support.hubs import until
from tests.support.needs import require


def spoil(file, content):
    file.unlink() if content is None else file.write_bytes(content)


@pytest.mark.slow
def test_a_running_hub_is_found_and_stopped_whatever_its_address_file_holds(laptop):
    laptop.baton("claim", "src/cart.py")
    hub, file = laptop.hub, laptop.home / "hub.json"
    stale = json.dumps({"url": hub.url, "pid": 1, "instance": "i-earlier"}).encode()
    wrong = (b'{"url": 5}', b'{"url": "http://127.0.0.1:x", "pid": -1, "instance": ""}')
    for content in (None, b"", b"\xff\0", stale, *wrong):
        spoil(file, content)
        laptop.baton("status")
        assert laptop.hub == hub

    file.unlink()
    laptop.baton("status", BATON_URL=hub.url)
    file.unlink()
    chat = laptop.chat()
    until(lambda: chat.edit("src/cart.py").denial, "the hook to find the hub")
    file.unlink()
    assert laptop.baton("stop").stdout == "Stopped the hub.\n"
    assert laptop.baton("stop").stdout == "No local hub is running.\n"


def test_a_lost_token_is_replaced_and_the_old_one_ends(laptop):
    laptop.baton("claim", "src/cart.py")
    file, chat = laptop.home / "token", laptop.chat()
    first = file.read_text()
    for content in (None, b"", b"\xff\0", b"\xef\xbb\xbfan-earlier-one\r\n"):
        spoil(file, content)
        laptop.baton("status")
        spoil(file, content)
        assert chat.edit("src/cart.py").denial
    with Client(laptop.hub.url, first) as client, pytest.raises(Unauthorized):
        client.whoami()


@pytest.mark.slow
def test_the_homes_token_can_be_replaced_though_the_hubs_starter_sent_it(laptop):
    file = laptop.settings.token_file
    file.write_text("leaked")
    laptop.baton("start", BATON_TOKEN="leaked")
    file.unlink()
    assert "does not know" in laptop.baton("whoami", status=2, BATON_TOKEN="leaked").stderr


@pytest.mark.slow
def test_an_emptied_database_is_refused_until_it_is_moved_away(laptop):
    laptop.baton("todo", "add", "kept")
    laptop.baton("backup", "hub.backup")
    laptop.baton("stop")
    database, wal = laptop.home / "baton.db", laptop.home / "baton.db-wal"
    wal.write_bytes(b"the last writes")
    for content, command in [(b"", ["status"]), (b"\n", ["serve"]), (b"", ["backup", "other"])]:
        database.write_bytes(content)
        assert "has been emptied" in laptop.baton(*command, status=2).stderr
        assert (database.read_bytes(), wal.read_bytes()) == (content, b"the last writes")

    database.unlink()
    wal.unlink()
    laptop.baton("restore", "hub.backup")
    assert laptop.todos() == ["kept"]


@pytest.mark.slow
def test_an_empty_database_file_in_a_new_home_is_filled(laptop):
    (laptop.settings.home / "baton.db").touch()
    assert laptop.todos() == []


@pytest.mark.slow
def test_a_containers_hub_with_the_same_home_path_is_left_alone(laptop):
    isolated = ["unshare", "--map-root-user", "--mount"]
    can_isolate = shutil.which("unshare") and subprocess.run([*isolated, "true"]).returncode == 0
    require(can_isolate, "mount namespaces")
    script = (
        'mount -t tmpfs none "$BATON_HOME" && "$0" -m hub start >&2 && cat "$BATON_HOME"/*.json'
    )
    assert os.listdir(laptop.settings.home) == []
    said = subprocess.check_output([*isolated, "sh", "-c", script, sys.executable], env=laptop.env)
    its_hub = psutil.Process(json.loads(said)["pid"])
    try:
        laptop.baton("status")
        laptop.baton("stop")
        assert laptop.baton("stop").stdout == "No local hub is running.\n"
        assert its_hub.net_connections("tcp")
    finally:
        its_hub.kill()


@pytest.mark.slow
def test_a_hub_with_a_token_of_its_own_says_so(laptop):
    laptop.serve_by_hand(BATON_TOKEN="its-own")
    assert "started with BATON_TOKEN" in laptop.baton("status", status=2).stderr


@pytest.mark.slow
def test_a_users_token_does_not_become_the_owners_by_starting_the_hub(laptop):
    with Client(settings=laptop.settings) as owner:
        token = owner.create_token(user="ana", role="read", projects=["shop"]).token
    laptop.baton("stop")

    assert json.loads(laptop.baton("whoami", "--json", BATON_TOKEN=token).stdout)["role"] == "read"
    assert json.loads(laptop.baton("whoami", "--json").stdout)["role"] == "admin"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="open files cannot be deleted")
def test_deleting_the_lock_or_the_whole_home_leaves_one_hub(laptop):
    laptop.baton("todo", "add", "deleted with the home")
    first = psutil.Process(laptop.hub.pid)
    (laptop.home / "hub.lock").unlink()
    assert "already running" in laptop.baton("serve", status=2).stderr

    shutil.rmtree(laptop.home)
    assert laptop.todos() == []
    assert not first.is_running() or first.status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_a_suspended_hub_is_named_and_can_be_stopped(laptop):
    psutil.Process(laptop.serve_by_hand().pid).suspend()
    assert "is suspended" in laptop.baton("status", status=2).stderr
    assert laptop.baton("stop").stdout == "Stopped the hub.\n"


@pytest.mark.parametrize("content", [b"", b"{}", b'{"url": 1, "token": 2}'])
def test_a_damaged_login_does_not_lead_to_the_local_hub(laptop, content):
    (laptop.settings.home / "login.json").write_bytes(content)
    assert "login.json is damaged" in laptop.baton("status", status=2).stderr
    assert "login.json is damaged" in laptop.chat().start().warning
    assert not (laptop.home / "hook-started-hub").exists()


def test_a_hook_says_why_the_hub_cannot_start(laptop):
    (laptop.settings.home / "database.json").write_text("{")
    until(lambda: "no record of its address" in laptop.chat().start().warning, "the cause")


@pytest.mark.slow
@pytest.mark.anyio
async def test_the_async_client_starts_the_local_hub_again(laptop):
    async with AsyncClient(settings=laptop.settings) as client:
        laptop.baton("stop")
        assert (await client.whoami()).role == "admin"
