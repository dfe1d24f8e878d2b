"""Both databases take the longest paths and names, though PostgreSQL cannot index them."""

import random

from benchmarks.ledger_data import fill
from hub.oversight.history.pages import SQL
from hub.storage.postgres.connection import configure
from hub.storage.postgres.transaction import Connection, PostgresTx
from tests.support.hubs import ThreadHub, run_baton

chance = random.Random(1)


def dense(length):
    """Four bytes a character, in no order that PostgreSQL could compress."""
    return "".join(chr(chance.randrange(0x20000, 0x2A6D0)) for _ in range(length))


PROJECT, FOLDER = dense(200), dense(1000)
PATH, SIBLING = f"{FOLDER}/{dense(23)}", f"{FOLDER}/{dense(23)}"
PLACE = {"checkout": "/" + dense(1023), "branch": dense(255), "chat": dense(2048)}
AGENT = dense(64)


def work_at_the_limits(hub):
    rose = hub.boot(AGENT, PROJECT, **PLACE)
    assert rose.claim(paths=[PATH, "short.py"]).granted
    rose.remember(text="about it", files=[PATH], key=dense(200))
    for base in ("aa", "bb"):
        hub.api.chat_edit(project=PROJECT, agent=AGENT, paths=[PATH], base=base, **PLACE)
    assert not hub.boot("kai", PROJECT).claim(paths=[PATH]).granted
    return rose


def assert_all_is_there(hub, rose):
    assert hub.boot(AGENT, PROJECT, **PLACE).handle == rose.handle
    lee = hub.boot("lee", PROJECT)
    for wanted in (PATH, FOLDER, f"{FOLDER[:900]}*/**", f"**/{PATH[-23:]}"):
        assert [holder.path for holder in lee.check(paths=[wanted]).holders] == [PATH]
    assert lee.claim(paths=[SIBLING]).granted
    kinds = {entry.kind for entry in hub.api.ledger(project=PROJECT, path=PATH).entries}
    assert {"lease.granted", "memory.saved", "conflict.opened"} <= kinds
    assert hub.sql("SELECT base FROM edits") == [("bb",)]
    assert hub.api.verify(project=PROJECT).ok


def test_the_longest_inputs_are_kept_found_and_mended(hub):
    rose = work_at_the_limits(hub)
    hub.sql("DELETE FROM lease_spans")
    hub.sql("UPDATE edits SET base = 'wrong'")
    hub.api.rebuild(project=PROJECT)
    assert_all_is_there(hub, rose)
    rose.release(paths=[PATH])
    assert hub.boot("max", PROJECT).claim(paths=[PATH]).granted


def test_a_sqlite_backup_with_them_restores_on_postgres(lite_hub, cluster, tmp_path):
    rose = work_at_the_limits(lite_hub)
    lite_hub.cli("backup", tmp_path / "backup")
    restored = ThreadHub(tmp_path / "restored", cluster.create_database(), lite_hub.clock)
    run_baton("restore", tmp_path / "backup", env=restored.settings.environ)
    with restored:
        assert_all_is_there(restored, rose)


KEYSET = """SELECT key, kind, entry FROM entry_paths
    WHERE log = :log AND (key, kind, entry) > (:key, :kind, :low) ORDER BY key, kind, entry
    LIMIT 1000"""


def test_a_page_on_postgres_sorts_only_the_long_rows(cluster, tmp_path):
    hub = ThreadHub(tmp_path, cluster.create_database())
    fill(hub.settings, "shop", 3000)
    hub.sql("ANALYZE entries, entry_paths_short")  # As autovacuum would.
    numbers = dict.fromkeys(("low", "high", "since", "until", "limit"), 0)
    texts = dict.fromkeys(("log", "key", "kind", "agent", "handle"), "")
    for query in (f"{SQL.by_path} DESC LIMIT :limit", SQL.next_path, KEYSET):
        with Connection.connect(hub.database_url, autocommit=True) as connection:
            configure(connection)
            PostgresTx(connection, None, "READ COMMITTED").rows(query, numbers | texts)
            [(types,)] = connection.execute("SELECT parameter_types FROM pg_prepared_statements")
            nulls = ", ".join(["NULL"] * len(types))
            plan = [line for (line,) in connection.execute(f"EXPLAIN EXECUTE baton_0({nulls})")]
        assert "Merge Append" in plan[1], "\n".join(plan)
