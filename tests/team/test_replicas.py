"""Several hubs on one PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from hub.errors import Unauthorized, Unavailable
from hub.work.leases import waiting
from hub.work.leases.queue import Claims
from tests.support.feed import open_feed
from tests.support.hubs import Caller, ProcessHub, ThreadHub, until
from tests.support.postgres import Cluster


@pytest.fixture
def replicas(tmp_path, cluster):
    url = cluster.create_database()
    with ThreadHub(tmp_path / "a", url) as one, ThreadHub(tmp_path / "b", url, one.clock) as other:
        yield one, other


def test_replicas_that_start_together_migrate_once(tmp_path, cluster):
    url = cluster.create_database()
    hubs = [ProcessHub(tmp_path / name, url) for name in "abc"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(ProcessHub.start, hubs))
        list(pool.map(ProcessHub.stop, hubs))
    assert sum(hub.log.read_text().count("Migrated") for hub in hubs) == 1


def test_sessions_on_two_replicas_race_for_one_file(replicas):
    agents = [hub.boot("claude") for hub in replicas for _ in range(5)]
    barrier = threading.Barrier(len(agents))

    def claim(agent):
        barrier.wait()
        return agent.claim(paths=["a.py"]).granted

    with ThreadPoolExecutor(len(agents)) as pool:
        for _ in range(50):
            granted = list(pool.map(claim, agents))
            assert sum(granted) == 1
            agents[granted.index(True)].release(paths=["a.py"])
    assert replicas[0].api.verify(project="shop").ok


def test_a_release_on_one_wakes_a_waiter_on_the_other(replicas, monkeypatch):
    monkeypatch.setattr(waiting, "_LONGEST_SLEEP", 1000)
    one, other = replicas
    rose = one.boot("rose")
    rose.claim(paths=["a.py"])
    with ThreadPoolExecutor() as pool:
        claim = pool.submit(other.boot("kai").claim, paths=["a.py"], wait=50)
        until(lambda: other.engine.service(Claims).line("shop").waiters())
        rose.release(paths=["a.py"])
        assert claim.result(timeout=30).granted


def test_revoking_on_one_ends_a_feed_on_the_other(replicas):
    one, other = replicas
    ana = one.user("ana")
    with open_feed(other, ana.token) as entries:
        one.api.revoke_token(id=ana.token_id)
        assert list(entries) == []
    with pytest.raises(Unauthorized):
        other.caller(ana.token).whoami()


def test_starting_another_replica_extends_nothing(replicas):
    one, other = replicas
    one.boot("rose").claim(paths=["a.py"], ttl=100)
    other.stop()
    one.clock.advance(60)
    heartbeat = "SELECT value FROM hub_values WHERE name = 'alive_at'"
    until(lambda: one.sql(heartbeat) == [(str(one.clock.now),)])
    other.start()
    assert other.api.check(project="shop", paths=["a.py"]).holders[0].expires_in == 40


def test_projects_do_not_wait_for_each_other(replicas):
    hub, _ = replicas
    stuck, free = hub.boot("rose", "stuck"), hub.boot("kai", "free")
    with ThreadPoolExecutor() as pool:
        with hub.database() as connection:
            connection.execute("SELECT pg_advisory_lock(hashtextextended('stuck', 0))")
            blocked = pool.submit(stuck.claim, paths=["a.py"])
            until(lambda: hub.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
            assert free.claim(paths=["a.py"]).granted
            assert not blocked.done()
        assert blocked.result().granted


def test_sessions_carry_on_when_their_replica_is_killed(tmp_path, cluster):
    url, acknowledged = cluster.create_database(), []
    with ProcessHub(tmp_path / "a", url) as doomed, ProcessHub(tmp_path / "b", url) as survivor:

        def work(agent):
            agent.claim(paths=[agent.handle])
            with pytest.raises(Unavailable):
                for number in count():
                    acknowledged.append(agent.todo(action="add", text=f"{number}").todos[0].id)
            moved = Caller(survivor.api.connection, session=agent.session)
            assert moved.check(paths=[agent.handle]).yours

        with ThreadPoolExecutor() as pool:
            working = pool.map(work, [doomed.boot("claude") for _ in range(4)])
            until(lambda: len(acknowledged) > 100)
            doomed.kill()
            list(working)
        stored = survivor.api.todo(project="shop", action="list").todos
        assert {todo.id for todo in stored} >= set(acknowledged)
        assert survivor.api.verify(project="shop").ok


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_the_hub_recovers_from_a_restart_of_postgresql(tmp_path, cluster, mode):
    acknowledged, errors, done = [], [], threading.Event()

    def work(agent):
        for number in count():
            try:
                acknowledged.append(agent.handoff(summary=f"{number}").index)
            except Unavailable as error:
                errors.append(error.message)
            if done.is_set():
                return

    with (
        Cluster() as own,
        ThreadHub(tmp_path / "home", own.create_database()) as hub,
        hub.http() as http,
        ThreadPoolExecutor() as pool,
    ):
        agents = [hub.boot("claude") for _ in range(3)]
        with open_feed(hub, **{"Last-Event-ID": "-1"}) as entries:
            working = pool.map(work, agents)
            try:
                until(lambda: len(acknowledged) > 20)
                own.stop(mode)
                until(lambda: errors)
                assert http.get("/healthz").status_code == 503
                before = len(acknowledged)
                own.start()
                until(lambda: len(acknowledged) > before + 20)
            finally:
                done.set()
            list(working)
            size = max(acknowledged) + 1
            assert [entry.index for entry in islice(entries, size)] == list(range(size))
        assert all("Try again" in message for message in errors)
        assert len(set(acknowledged)) == len(acknowledged)
        assert http.get("/healthz").status_code == 200
        assert hub.api.verify(project="shop").ok
