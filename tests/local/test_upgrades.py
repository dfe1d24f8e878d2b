"""An older hub that Baton started is replaced. Of any other version, the user is told once."""

import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from hub import __version__
from hub.client import Client
from tests.support.hubs import until

pytestmark = pytest.mark.slow


def upgraded(laptop):
    return until(lambda: (hub := laptop.hub) and hub.version == __version__ and hub, "the upgrade")


def test_commands_replace_the_released_hub_once_and_keep_its_settings(
    laptop, released, database_url
):
    its_own = {"BATON_DATABASE_URL": database_url, "BATON_ALLOWED_HOSTS": "hub.test"}
    laptop.baton("todo", "add", "from before", **released, **its_own)
    old = laptop.hub
    assert old.version == ""

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: laptop.todos(), range(3))) == [["from before"]] * 3

    new = laptop.hub
    assert (new.version, new.url) == (__version__, old.url)
    assert (laptop.home / "hub.log").read_text().count("is serving") == 2
    assert laptop.doctor(**its_own)["hub"]["state"] == "ok"
    laptop.baton("verify")


def test_a_hook_is_answered_by_the_released_hub_and_has_it_replaced(laptop, released):
    laptop.baton("claim", "src/cart.py", **released)
    chat = laptop.chat()

    said = chat.edit("src/cart.py")

    assert (bool(said.denial), said.warning) == (True, "")
    upgraded(laptop)
    assert chat.edit("src/cart.py").denial


def test_a_hook_that_cannot_start_the_upgrade_still_blocks_the_edit(laptop, released):
    laptop.baton("claim", "src/cart.py", **released)
    (unwritable := laptop.home / "hook-started-hub").mkdir()
    os.utime(unwritable, (0, 0))
    assert laptop.chat().edit("src/cart.py").denial


def test_the_bridge_replaces_the_released_hub(laptop, released):
    laptop.baton("start", **released)
    answer, _ = laptop.bridge()
    assert answer["result"]["serverInfo"]["version"] == __version__


def test_the_released_hub_is_found_and_replaced_without_its_files(laptop, released):
    laptop.baton("start", **released, BATON_TOKEN="chosen-by-the-user")
    url = laptop.hub.url
    (laptop.home / "hub.json").unlink()

    with Client(settings=laptop.settings) as client:
        assert client.whoami().role == "admin"

    assert upgraded(laptop).url == url
    laptop.baton("whoami", BATON_TOKEN="chosen-by-the-user")


def test_a_released_hub_that_used_postgres_is_not_followed_by_one_on_sqlite(
    laptop, released, postgres_url
):
    laptop.baton("todo", "add", "kept", **released, BATON_DATABASE_URL=postgres_url)
    laptop.baton("stop")
    assert "last used PostgreSQL" in laptop.baton("status", status=2).stderr
    assert laptop.todos(BATON_DATABASE_URL=postgres_url) == ["kept"]


@pytest.mark.parametrize("which", ["started by hand", "newer than"])
def test_a_hub_that_must_stay_is_named_once_to_each_caller(laptop, released, which):
    newer = which == "newer than"
    hub = laptop.serve_by_hand("0.10.0") if newer else laptop.serve_by_hand(**released)
    chat = laptop.chat()

    assert which in laptop.baton("status").stderr
    assert laptop.baton("whoami").stderr == ""
    said = chat.start()
    assert which in said.warning
    assert "Baton briefing" in said.context
    assert chat.edit("src/cart.py").warning == ""
    assert which in laptop.bridge()[1]
    finding = laptop.doctor()["hub"]
    assert (finding["state"], which in finding["message"]) == ("problem", True)
    assert psutil.Process(hub.pid).is_running()
    assert laptop.hub.instance == hub.instance


def test_doctor_names_the_version_of_a_teams_hub(laptop, released, tmp_path):
    hub = laptop.serve_by_hand(**released, BATON_TOKEN="the-teams")
    elsewhere = {"BATON_HOME": str(tmp_path / "other"), "BATON_TOKEN": "the-teams"}
    finding = laptop.doctor(BATON_URL=hub.url, **elsewhere)["hub"]
    assert (finding["state"], "Baton 0.1.0" in finding["message"]) == ("note", True)
