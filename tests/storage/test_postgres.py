"""Writers that meet, a database that turns read-only, and poolers."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub.storage.postgres.database import Postgres
from tests.support.hubs import ThreadHub, run_baton, until
from tests.support.postgres import Cluster, pgbouncer


def deadlocks(cluster):
    return (cluster.folder / "log").read_text().count("deadlock detected")


def test_personal_memories_from_two_projects_do_not_deadlock(cluster, tmp_path):
    before = deadlocks(cluster)
    with ThreadHub(tmp_path, cluster.create_database()) as hub, ThreadPoolExecutor(12) as pool:
        tokens = [hub.user(name, role="write", projects=["a", "b"]).token for name in ("ana", "bo")]
        agents = [hub.caller(t).boot("rose", project) for t in tokens * 3 for project in "ab"]

        def remember(agent):
            return [
                agent.remember(text=f"{agent.session} {n}", scope="personal") for n in range(15)
            ]

        saved = [memory.id for some in pool.map(remember, agents) for memory in some]
        assert sorted(saved) == sorted(id for (id,) in hub.sql("SELECT id FROM memories"))
        assert hub.api.verify().ok
    assert deadlocks(cluster) == before


@pytest.mark.anyio
@pytest.mark.parametrize("what", ["logs", "rows"])
async def test_writers_that_lock_in_opposite_orders_each_commit_once(cluster, what):
    database, before = Postgres(cluster.create_database(), None), deadlocks(cluster)
    reached = {name: threading.Event() for name in "ab"}

    def take(tx, name):
        if what == "logs":
            tx.lock(name)
        tx.rows(
            "UPDATE hub_values SET value = value || '+' WHERE name = :n RETURNING 1", {"n": name}
        )

    def cross(first, second):
        def work(tx):
            take(tx, first)
            reached[first].set()
            assert reached[second].wait(60)
            take(tx, second)

        return database.write(work)

    async with database.opened(migrate=True):
        await database.write(
            lambda tx: tx.run("INSERT INTO hub_values VALUES ('a',''), ('b','')", {})
        )
        await asyncio.gather(cross("a", "b"), cross("b", "a"))
        values = await database.read(lambda tx: tx.rows("SELECT value FROM hub_values", {}))
    assert values == [("++",), ("++",)]
    assert (deadlocks(cluster) > before) == (what == "rows")


def is_healthy(hub):
    with hub.http() as http:
        status = http.get("/healthz").status_code
    assert status in (200, 503)
    return status == 200


def test_a_standby_is_unavailable_until_it_is_promoted(tmp_path):
    with (
        Cluster() as own,
        ThreadHub(tmp_path / "one", own.create_database()) as hub,
        hub.http() as http,
    ):
        rose = hub.boot("rose")
        own.stop()
        (own.folder / "data" / "standby.signal").touch()
        own.start()

        def claim():
            return http.post("/api/claim", json={"session": rose.session, "paths": ["a"]})

        until(lambda: "read-only" in claim().text, "the hub to reconnect")
        assert claim().status_code == 503
        assert not is_healthy(hub)
        own._run("pg_ctl", "-w", "promote")
        until(lambda: is_healthy(hub), "the hub to recover")
        assert claim().json()["granted"]
        listeners = "SELECT 1 FROM pg_stat_activity WHERE query = 'LISTEN baton'"
        until(lambda: hub.sql(listeners), "the hub to listen again")


def test_connections_that_stay_read_only_are_replaced(cluster, tmp_path):
    url = cluster.create_database()
    name = url.rpartition("/")[2]
    with ThreadHub(tmp_path, url) as hub:
        cluster._administer(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        cluster._administer(
            f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        assert not any(is_healthy(hub) for _ in range(3))
        cluster._administer(f"ALTER DATABASE {name} RESET default_transaction_read_only")
        until(lambda: is_healthy(hub), "the hub to recover")


@pytest.mark.parametrize("mode", ["transaction", "statement"])
def test_a_pooler_without_sessions_is_refused_at_start(cluster, tmp_path, mode):
    with pgbouncer(cluster, mode) as url:
        refused = run_baton(
            "serve", "--port", 0, env=ThreadHub(tmp_path, url).settings.environ, status=2
        )
    assert "direct address" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_a_pooler_in_session_mode_serves(cluster, tmp_path):
    with pgbouncer(cluster, "session") as url:
        for path in ("a", "b"):  # The second hub gets the first one's server connections.
            with ThreadHub(tmp_path, url) as hub:
                assert hub.boot("rose").claim(paths=[path]).granted


def test_a_user_who_may_not_make_tables_is_told_so(cluster, tmp_path):
    cluster._administer("CREATE ROLE guest LOGIN")
    url = cluster.create_database().replace("baton@", "guest@")
    refused = run_baton(
        "serve", "--port", 0, env=ThreadHub(tmp_path, url).settings.environ, status=2
    )
    assert "database's owner" in refused.stderr
