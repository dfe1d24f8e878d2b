"""A caller acts on the database that the user means, or says why it cannot."""

import httpx2
import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.base.discovery import database_url
from hub.base.settings import Settings
from hub.client import AsyncClient, Client
from hub.errors import Refused
from tests.support.hubs import ThreadHub, until

ELSEWHERE = "postgresql://ana:hunter2-of-this-test@127.0.0.1:1/other"


@pytest.mark.slow
def test_nothing_takes_sqlite_for_the_database_that_was_named(laptop):
    laptop.baton("todo", "add", "in SQLite")
    named = {"BATON_DATABASE_URL": ELSEWHERE}
    at_its_address = {"BATON_URL": laptop.hub.url, "BATON_TOKEN": "any"}
    refusals = [
        laptop.baton("verify", status=2, **named).stderr,
        laptop.baton("verify", status=2, **named, **at_its_address).stderr,
        laptop.chat(**named).edit("src/cart.py").warning,
        laptop.bridge(**named)[0]["error"]["message"],
        laptop.doctor(**named)["hub"]["message"],
    ]
    for client in (Client, AsyncClient):
        with pytest.raises(Refused) as refused:
            client(settings=Settings(laptop.env | named))
        refusals.append(refused.value.message)
    laptop.baton("stop")
    refusals.append(laptop.baton("verify", status=2, **named).stderr)

    for refusal in refusals:
        assert "names PostgreSQL at localhost:1/other, but the local hub uses SQLite" in refusal
        assert "hunter2" not in refusal
    assert laptop.hub is None


def test_a_home_stays_on_postgres_until_a_person_moves_it(laptop, postgres_url):
    named = {"BATON_DATABASE_URL": postgres_url}
    laptop.baton("todo", "add", "in SQLite")
    laptop.baton("remember", "Otters live in SQLite")
    assert "Otters" in laptop.baton("recall", "otters").stdout
    url = laptop.hub.url

    assert f"{url}, on PostgreSQL at" in laptop.baton("start", **named).stdout
    laptop.baton("todo", "add", "in PostgreSQL", **named)
    assert laptop.todos() == ["in PostgreSQL"]
    laptop.baton("remember", "Herons live in PostgreSQL")
    found = laptop.baton("recall", "otters herons").stdout
    assert ("Herons" in found, "Otters" in found) == (True, False)
    assert "PostgreSQL" in laptop.baton("backup", "running.backup").stdout

    laptop.baton("stop")
    for command in (["status"], ["serve"], ["backup", "stopped.backup"]):
        assert "does not store its password" in laptop.baton(*command, status=2).stderr
    files = [path for path in laptop.home.rglob("*") if path.is_file()]
    assert not any(b"hunter2" in file.read_bytes() for file in files)
    assert laptop.todos(**named) == ["in PostgreSQL"]

    laptop.baton("start", "--sqlite")
    assert laptop.todos() == ["in SQLite"]
    assert "SQLite" in laptop.baton("backup", "sqlite.backup").stdout


def test_a_postgres_url_with_no_password_is_remembered(laptop, cluster):
    laptop.baton("todo", "add", "kept", BATON_DATABASE_URL=cluster.create_database())
    laptop.baton("stop")
    (laptop.home / "hub.json").unlink()
    assert laptop.todos() == ["kept"]

    laptop.baton("stop")
    record = laptop.home / "database.json"
    for lose in (lambda: record.write_bytes(b"\xff"), record.unlink):
        lose()
        assert "no record of its address" in laptop.baton("status", status=2).stderr
    assert not (laptop.home / "baton.db").exists()


@pytest.mark.slow
def test_a_postgres_that_is_out_of_reach_does_not_cost_the_running_hub(laptop):
    laptop.baton("start")
    before = laptop.hub
    failed = laptop.baton("start", status=2, BATON_DATABASE_URL=ELSEWHERE)
    assert "did not start" in failed.stderr
    assert "hunter2" not in failed.stderr
    assert laptop.hub == before


def test_a_postgres_that_only_reads_fails_the_health_probe_but_its_hub_is_found(laptop, cluster):
    url = cluster.create_database()
    laptop.baton("start", BATON_DATABASE_URL=url)
    hub = laptop.hub
    assert httpx2.get(f"{hub.url}/healthz").status_code == 200

    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {admin.info.dbname} SET default_transaction_read_only = on")
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    until(lambda: laptop.baton("projects", status=None).returncode == 0, "the hub to reconnect")

    assert httpx2.get(f"{hub.url}/healthz").status_code == 503
    assert laptop.hub == hub


def test_a_teams_hub_is_not_taken_for_the_database_that_was_named(laptop, tmp_path):
    named = {"BATON_DATABASE_URL": ELSEWHERE}
    with ThreadHub(tmp_path / "team") as team:
        laptop.baton("login", team.url, "--token", team.token)
        assert "you are logged in" in laptop.baton("status", status=2, **named).stderr
        team.boot("kai").claim(paths=["src/cart.py"])
        assert "kai" in laptop.chat(**named).edit("src/cart.py").denial
        chosen = named | {"BATON_URL": team.url}
        laptop.baton("status", **chosen)
        assert "cannot tell" in laptop.baton("verify", status=2, **chosen).stderr


@pytest.mark.slow
def test_a_setting_that_the_hub_lacks_is_told_once_and_start_applies_it(laptop):
    laptop.baton("start", BATON_ALLOWED_HOSTS="hub.test")
    before, debug = laptop.hub, {"BATON_LOG_LEVEL": "debug"}

    assert "another BATON_LOG_LEVEL" in laptop.baton("status", **debug).stderr
    assert laptop.baton("whoami", **debug).stderr == ""
    assert laptop.hub == before

    laptop.baton("start", **debug)
    assert laptop.hub.url == before.url
    assert laptop.doctor(**debug, BATON_ALLOWED_HOSTS="hub.test")["hub"]["state"] == "ok"


@pytest.mark.slow
def test_start_leaves_a_hub_that_a_person_started(laptop):
    before = laptop.serve_by_hand()
    laptop.baton("start")
    assert "by hand" in laptop.baton("start", status=2, BATON_DATABASE_URL=ELSEWHERE).stderr
    assert laptop.hub == before


@pytest.mark.slow
def test_a_backup_follows_a_hub_that_was_told_to_use_sqlite(laptop):
    laptop.serve_by_hand(options=["--sqlite"], BATON_DATABASE_URL=ELSEWHERE)
    assert "Backed up SQLite" in laptop.baton("backup", "hub.backup").stdout


def test_a_restore_into_postgres_says_how_to_reach_it(laptop, postgres_url):
    named = {"BATON_DATABASE_URL": postgres_url}
    laptop.baton("todo", "add", "moved")
    laptop.baton("backup", "hub.backup")
    assert "`baton start`" in laptop.baton("restore", "hub.backup", **named).stdout
    laptop.baton("start", **named)
    assert laptop.todos() == ["moved"]


def test_spellings_of_one_database_have_one_name():
    same = [
        "postgresql://ana:pw@localhost/shop",
        "postgres://bo@127.0.0.1:5432/shop?sslmode=require",
        "postgresql://shop@LOCALHOST?password=pw",
    ]
    others = [
        "postgresql://localhost/Shop",
        "postgresql://localhost:5433/shop",
        "postgresql://localhost/shop?options=-csearch_path%3Dtest",
        "postgresql:///shop?host=/run/other",
        "",
    ]
    assert len({database_url.describe(url) for url in same}) == 1
    assert len({database_url.describe(url) for url in same + others}) == 1 + len(others)


@given(st.text("%:@#&=x", max_size=6), st.sampled_from(["", "?", "/"]))
def test_no_part_of_a_password_is_kept(marks, separator):
    url = f"postgresql://ana:S{marks.replace('@', '')}{separator}{marks}S@db/shop?password=S&a=b"
    assert database_url.has_password(url)
    assert database_url.without_password(url) == "postgresql://ana@db/shop?a=b"
    assert database_url.describe(url) == "PostgreSQL at db/shop"
