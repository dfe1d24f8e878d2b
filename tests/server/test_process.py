import signal
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub.errors import BatonError, Unavailable
from tests.support.hubs import ProcessHub, ThreadHub, run_baton, until


def test_everything_acknowledged_survives_kill_9(process_hub):
    hub, acknowledged = process_hub, []

    def work(agent):
        with pytest.raises(Unavailable):
            for number in range(10**6):
                acknowledged.append(agent.handoff(summary=f"{number}", todos=["next"]).id)

    with ThreadPoolExecutor() as pool:
        working = pool.map(work, [hub.boot("claude") for _ in range(4)])
        until(lambda: len(acknowledged) > 100)
        hub.kill()
        list(working)
    hub.start()

    stored = {handoff_id for (handoff_id,) in hub.sql("SELECT id FROM handoffs")}
    assert stored >= set(acknowledged)
    assert len(hub.api.todo(project="shop", action="list").todos) == len(stored)
    hub.cli("verify")


def test_one_failing_write_does_not_spoil_those_committed_with_it(hub):
    agents = [hub.boot("claude") for _ in range(8)]

    def work(agent):
        for number in range(10):
            # This fails only after it has recorded its first todo.
            with pytest.raises(BatonError):
                agent.handoff(summary="bad", todos=["never"], decisions=["poison"])
            agent.todo(action="add", text=f"kept {number}")

    if hub.database_url:
        hub.sql("ALTER TABLE entries ADD CHECK (prose NOT LIKE '%poison%')")
    else:
        hub.sql(
            "CREATE TRIGGER poison BEFORE INSERT ON entries WHEN new.prose LIKE '%poison%' "
            "BEGIN SELECT raise(ABORT, 'poisoned'); END"
        )
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, agents))

    texts = [todo.text for todo in hub.api.todo(project="shop", action="list").todos]
    assert sorted(texts) == sorted(f"kept {number}" for number in list(range(10)) * 8)
    assert hub.api.verify(project="shop").ok


@pytest.mark.slow
def test_a_second_hub_says_where_the_first_is_and_the_first_stops_cleanly(tmp_path):
    with ProcessHub(tmp_path / "home", BATON_TOKEN="") as hub:
        second = run_baton("serve", "--port", "0", env=hub.settings.environ, status=2)
        assert f"at {hub.url} (process {hub.process.pid})" in second.stderr
        hub.caller((hub.home / "token").read_text()).boot("rose")
        if sys.platform != "win32":
            modes = {stat.S_IMODE(path.stat().st_mode) for path in (hub.home, *hub.home.iterdir())}
            assert modes <= {0o700, 0o600}
    assert hub.process.returncode == 0
    assert hub.log.read_text().endswith("Stopped\n")
    assert not (hub.home / "baton.db-wal").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_hub_that_was_suspended_counts_that_as_downtime(tmp_path):
    with ProcessHub(tmp_path / "home") as hub:
        [lease] = hub.boot("rose").claim(paths=["a.py"]).leases
        hub.process.send_signal(signal.SIGSTOP)
        time.sleep(3.5)  # Only the real clock runs on while a process stands still.
        hub.process.send_signal(signal.SIGCONT)
        assert hub.boot("kai").check(paths=["a.py"]).holders[0].expires_at > lease.expires_at


@pytest.mark.slow
def test_a_database_from_a_newer_release_is_refused(tmp_path, database_url):
    with ThreadHub(tmp_path / "home", database_url) as hub:
        hub.sql("INSERT INTO migrations VALUES (9999)")
    refused = run_baton("serve", "--port", "0", env=hub.settings.environ, status=2)
    assert "newer Baton" in refused.stderr
