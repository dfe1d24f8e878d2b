import gzip
import sqlite3
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pyrage
import pytest

from hub.base.files import whole_file
from hub.client import backups
from hub.oversight.backup import scratch
from hub.storage import schema
from tests.support.hubs import ProcessHub, ThreadHub, clean_environment, run_baton, until

RELEASED = Path(__file__).parents[1] / "released/0.1.0/hub.backup"


def offline(hub, *arguments, **options):
    """A command that opens the hub's database itself."""
    return run_baton(*arguments, env=hub.settings.environ, **options)


@pytest.mark.parametrize("target", ["sqlite", "postgres"])
def test_a_backup_moves_a_whole_hub_to_either_database(hub, target, tmp_path, request):
    ana = hub.user("ana")
    rose = ana.boot("rose")
    rose.handoff(summary="naïve ✅", todos=["next"], decisions=["why"])
    rose.remember(text="tabs, not spaces", scope="personal", kind="preference")
    [lease] = rose.claim(paths=["src/**/*.py"]).leases
    hub.cli("backup", tmp_path / "backup")
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600

    url = request.getfixturevalue("cluster").create_database() if target == "postgres" else ""
    restored = ThreadHub(tmp_path / "restored", url, hub.clock)
    offline(restored, "restore", tmp_path / "backup")

    with restored:
        assert restored.api.ledger(project="shop") == hub.api.ledger(project="shop")
        restored.cli("verify")
        restored.api.confirm_tokens(all=True)
        again = restored.caller(ana.token)
        assert again.check(session=rose.session, paths=["src/a.py"]).yours[0].token == lease.token
        assert "tabs, not spaces" in again.boot("rose").briefing
        refused = offline(restored, "restore", tmp_path / "backup", status=2)
        assert "never overwrites" in refused.stderr


def test_a_backup_taken_under_load_is_one_moment(hub, tmp_path):
    rose, done, written = hub.boot("rose"), threading.Event(), []

    def work():
        for number in count():
            written.append(rose.handoff(summary=f"{number}", todos=["next"]))
            if done.is_set():
                return

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        until(lambda: written)
        try:
            offline(hub, "backup", tmp_path / "backup")
        finally:
            done.set()
        working.result()

    restored = ThreadHub(tmp_path / "restored")
    offline(restored, "restore", tmp_path / "backup")
    with restored:
        assert restored.api.verify(project="shop").ok
        assert restored.api.handoffs(project="shop").handoffs


def test_an_encrypted_backup_needs_its_key(lite_hub, tmp_path):
    lite_hub.boot("rose").handoff(summary="secret plans")
    key = pyrage.x25519.Identity.generate()
    (tmp_path / "key").write_text(str(key))
    lite_hub.cli("backup", tmp_path / "backup", "--recipient", key.to_public())
    restored = ThreadHub(tmp_path / "restored")

    assert "--identity" in offline(restored, "restore", tmp_path / "backup", status=2).stderr
    offline(restored, "restore", tmp_path / "backup", "--identity", tmp_path / "key")
    with restored:
        assert "secret plans" in restored.boot("kai").briefing


def test_bad_files_are_refused_by_name_and_nothing_is_overwritten(lite_hub, tmp_path):
    lite_hub.boot("rose")
    file, restored = tmp_path / "backup", ThreadHub(tmp_path / "restored")
    lite_hub.cli("backup", file)
    whole = file.read_bytes()
    assert "already exists" in lite_hub.cli("backup", file, status=2).stderr
    admin = {"BATON_TOKEN": lite_hub.user("ana", role="admin").token}
    lite_hub.cli("backup", tmp_path / "theirs", env=admin, status=2)
    assert not list(tmp_path.glob("*theirs*"))

    for content in (whole[:-9], whole[:500] + b"x" + whole[501:], b"", gzip.compress(b"hello")):
        file.write_bytes(content)
        assert f"{file} is cut short" in offline(restored, "restore", file, status=2).stderr
    assert not (restored.home / "baton.db").exists()


def test_an_older_database_is_saved_whole_and_never_migrated(tmp_path):
    old, stored = ThreadHub(tmp_path / "old"), gzip.decompress(RELEASED.read_bytes())
    old.home.mkdir()
    (old.home / "baton.db").write_bytes(stored)

    offline(old, "backup", tmp_path / "backup")
    assert "never overwrites" in offline(old, "restore", RELEASED, status=2).stderr

    assert (old.home / "baton.db").read_bytes() == stored
    with closing(sqlite3.connect(":memory:")) as saved, old.database() as original:
        saved.deserialize(gzip.decompress((tmp_path / "backup").read_bytes()))
        assert sorted(saved.iterdump()) == sorted(original.iterdump())


def test_an_empty_database_that_an_older_hub_may_be_serving_is_refused(tmp_path, database_url):
    with ThreadHub(tmp_path / "home", database_url) as hub:
        hub.sql(f"DELETE FROM migrations WHERE version = {max(schema.migrations())}")
        assert "older Baton" in offline(hub, "restore", RELEASED, status=2).stderr


def test_a_hubs_own_file_restores_once_it_is_gzipped(tmp_path):
    with ThreadHub(tmp_path / "home") as hub:
        hub.boot("rose").handoff(summary="plans")
    (tmp_path / "backup").write_bytes(gzip.compress((hub.home / "baton.db").read_bytes()))
    restored = ThreadHub(tmp_path / "restored")
    offline(restored, "restore", tmp_path / "backup")
    with restored:
        assert "plans" in restored.boot("kai").briefing


def test_the_working_copy_is_in_memory_where_it_cannot_be_unlinked(lite_hub, tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "CAN_UNLINK", False)
    lite_hub.boot("rose").handoff(summary="plans")
    backups.back_up(lite_hub.settings, tmp_path / "backup", [])
    for backup, fact in ((tmp_path / "backup", "plans"), (RELEASED, "Test on mobile")):
        restored = ThreadHub(tmp_path / f"from-{backup.name}")
        backups.restore(restored.settings, backup, None)
        with restored:
            assert fact in restored.boot("antigravity").briefing


def test_plain_commands_act_on_the_postgres_that_the_local_hub_uses(cluster, tmp_path):
    with ThreadHub(tmp_path / "home") as earlier:
        earlier.boot("rose").handoff(summary="stale plans")
    plain = clean_environment(BATON_HOME=str(earlier.home))
    with ProcessHub(earlier.home, cluster.create_database()) as hub:
        assert "into PostgreSQL" in run_baton("restore", RELEASED, env=plain).stdout
        hub.boot("rose").handoff(summary="current plans")
        assert "up PostgreSQL" in run_baton("backup", tmp_path / "backup", env=plain).stdout
    saved = gzip.decompress((tmp_path / "backup").read_bytes())
    assert b"current plans" in saved and b"stale plans" not in saved


def test_a_backup_that_fails_on_the_hub_says_why_and_leaves_no_file(lite_hub, tmp_path):
    lite_hub.sql("INSERT INTO migrations VALUES (9999)")
    assert "newer Baton" in lite_hub.cli("backup", tmp_path / "backup", status=2).stderr
    assert not list(tmp_path.glob("*backup*"))
    assert "no folder" in lite_hub.cli("backup", tmp_path / "absent/backup", status=2).stderr


def test_a_file_is_replaced_only_by_a_whole_one(tmp_path):
    path = tmp_path / "file"
    for content in (b"first", b"second"):
        with whole_file(path) as file:
            file.write(content)
        with pytest.raises(KeyboardInterrupt), whole_file(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt
        assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: content}
