"""Whatever is changed behind the hub's back, `verify` names the place."""

import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.ledger_data import fill
from hub.errors import Forbidden, NotFound
from hub.ledger.change import TABLES
from hub.oversight.verification import auditor
from tests.audit.story import entries, execute, play
from tests.support.hubs import ThreadHub
from tests.support.tiers import by_tier


def rows_of(hub, table):
    with hub.database() as connection:
        cursor = connection.execute(f"SELECT * FROM {table}")
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in sorted(cursor.fetchall(), key=repr)]


def insert(hub, table, row):
    marks = ", ".join("?" * len(row))
    execute(hub, f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())


def delete(hub, table, row, key):
    where = " AND ".join(f"{column} = ?" for column in ("log", *key))
    execute(hub, f"DELETE FROM {table} WHERE {where}", *(row[c] for c in ("log", *key)))


def altered(data, value):
    if isinstance(value, bytes):
        place = data.draw(st.integers(0, len(value) - 1))
        flipped = value[:place] + bytes([value[place] ^ 1]) + value[place + 1 :]
        return data.draw(st.sampled_from([flipped, value[:place], value + b" "]))
    if value in ("open", "taken", "done"):
        return "dropped"
    if value in ("current", "replaced"):
        return "rival"
    return value + "x" if isinstance(value, str) else (value or 0) + 1000


def test_any_change_to_an_entry_or_its_hashes_is_placed(hub):
    play(hub)
    rows = rows_of(hub, "entries")

    @settings(max_examples=40 if hub.database_url else by_tier(quick=40, full=150))
    @given(st.data())
    def check(data):
        row = data.draw(st.sampled_from(rows))
        columns = [column for column in row if row[column] is not None]
        column = data.draw(st.sampled_from([*columns, "leaf", "hashes", "removed", "blanked"]))
        if column == "blanked" and row["prose"]:
            bad = row | {"prose": None, "salt": None}
        else:
            bad = row | {column: altered(data, row[column])} if column in row else None
        delete(hub, "entries", row, ["idx"])
        if bad:
            insert(hub, "entries", bad)
        try:
            found = hub.api.verify(project="shop")
        finally:
            delete(hub, "entries", bad or row, ["idx"])
            insert(hub, "entries", row)
        assert (found.ok, found.first_bad) == (False, row["idx"])
        assert f"Entry {row['idx']} " in found.logs[0].problems[0].message

    check()
    assert hub.api.verify().ok


def test_any_change_to_a_row_is_placed_and_rebuilt(hub):
    play(hub)
    before = {name: rows_of(hub, name) for name in sorted(TABLES)}
    filled = [name for name in before if before[name]]
    assert {"leases", "todos", "handoffs", "memories", "conflicts", "abandoned"} <= set(filled)

    @settings(max_examples=20 if hub.database_url else by_tier(quick=20, full=60))
    @given(st.data())
    def check(data):
        table = TABLES[data.draw(st.sampled_from(filled))]
        row = data.draw(st.sampled_from(before[table.name]))
        column = data.draw(st.sampled_from([c for c in row if c not in table.live] + ["removed"]))
        bad = row | {column: altered(data, row[column])} if column in row else None
        delete(hub, table.name, row, table.key)
        if bad:
            insert(hub, table.name, bad)
        found = hub.api.verify()
        rebuilt = hub.api.rebuild()
        hub.expire_due("shop")  # Or else the heartbeat may act on the next example's damage.
        assert (found.ok, found.first_bad) == (False, row["entry"])
        assert {problem.table for log in found.logs for problem in log.problems} == {table.name}
        assert rebuilt.ok
        unrecorded = dict.fromkeys(table.live)
        assert [each | unrecorded for each in rows_of(hub, table.name)] == [
            each | unrecorded for each in before[table.name]
        ]

    check()


@pytest.mark.parametrize(
    ("statements", "first_bad"),
    [
        ("UPDATE logs SET size = 7", 7),
        ("DELETE FROM logs", 0),
        ("DELETE FROM entries WHERE idx >= 9", 9),
        ("UPDATE entries SET idx = -1 WHERE idx = 5", -1),
        ("UPDATE entries SET leaf = replace(leaf, 'rose', 'mole') WHERE idx > 4", 5),
        (
            "UPDATE entries SET idx = -idx WHERE idx IN (5, 6);"
            "UPDATE entries SET idx = 11 + idx WHERE idx < 0",
            5,
        ),
        (
            "UPDATE entries SET prose = NULL, salt = NULL WHERE idx = 3;"
            "DELETE FROM entries WHERE idx = 9",
            3,
        ),
        ("UPDATE logs SET frontier = zeroblob(32)", "last"),
        ("UPDATE logs SET skew = 5", "last"),
    ],
)
def test_other_damage_is_placed(lite_hub, statements, first_bad):
    play(lite_hub)
    last = entries(lite_hub)[-1].index
    for statement in statements.split(";"):
        lite_hub.sql(statement)
    assert lite_hub.api.verify().first_bad == (last if first_bad == "last" else first_bad)


def test_rebuild_restores_emptied_tables_and_leases_hold_and_expire_again(hub):
    _, kai = play(hub)
    root = hub.api.verify().logs[0].root
    for table in TABLES:
        hub.sql(f"DELETE FROM {table}")
    hub.sql("UPDATE entries SET kind = 'message', agent = 'x'")
    hub.sql("UPDATE logs SET latest = 0")
    assert "baton rebuild" in hub.cli("verify", status=1).stdout
    with pytest.raises(Forbidden):
        hub.user("ana", role="write").rebuild(project="shop")
    assert "Restored" in hub.cli("rebuild").stdout
    assert hub.api.verify().logs[0].root == root
    assert kai.recall(query="Friday").results[0].key == "plan"
    assert not kai.check(paths=["src/auth.py"]).free
    hub.clock.advance(601)
    assert kai.check(paths=["src/auth.py"]).free


def test_rebuild_leaves_the_tables_alone_if_the_ledger_is_damaged(lite_hub):
    play(lite_hub)
    handoffs = rows_of(lite_hub, "handoffs")
    lite_hub.sql("UPDATE entries SET prose = NULL, salt = NULL WHERE kind = 'handoff'")
    assert "no erasure" in lite_hub.cli("rebuild", status=1).stdout
    assert rows_of(lite_hub, "handoffs") == handoffs


def test_no_project_means_every_log_and_a_mistyped_one_is_no_success(lite_hub):
    play(lite_hub)
    ana = lite_hub.user("ana", role="write")
    ana.boot("kai", "till").remember(text="a private plan", scope="personal")
    lite_hub.boot("rose").remember(text="mine", scope="personal")
    assert [log.project for log in ana.verify().logs] == ["shop", "till", "~ana"]
    with pytest.raises(NotFound, match="shop"):
        ana.verify(project="shopp")
    lite_hub.sql("UPDATE memories SET text = 'x' WHERE log = '~ana'")
    shown = lite_hub.cli("verify", env={"BATON_PROJECT": ""}, status=1).stdout
    assert "~ana: FAILED at entry 0" in shown
    assert "~owner: OK" in shown
    assert "private" not in shown
    assert "no ledger" in lite_hub.cli("verify", "-p", "shopp", status=2).stderr


def test_the_last_verdict_is_kept(lite_hub):
    rose, _ = play(lite_hub)
    assert rose.last_verified().state == "unverified"
    lite_hub.user("ana", role="read").verify(project="shop")
    rose.message(text="one more")
    lite_hub.restart()
    last = rose.last_verified()
    assert (last.state, last.checked + 1) == ("verified", last.size)
    lite_hub.sql("DELETE FROM todo_needs")
    lite_hub.api.verify()
    assert rose.last_verified().state == "damaged"


@pytest.mark.slow
@pytest.mark.parametrize("large_log", [1000, 10**6], ids=["in a process", "in a thread"])
def test_verdicts_are_right_while_agents_write_and_erase(
    tmp_path, database_url, monkeypatch, large_log
):
    monkeypatch.setattr(auditor, "LARGE_LOG", large_log)
    hub = ThreadHub(tmp_path / "home", database_url)
    fill(hub.settings, "shop", 1500)
    done, rounds = threading.Event(), []

    def write():
        rose, old = hub.boot("rose"), entries(hub, kind="handoff")
        while not done.is_set():
            rose.claim(paths=[f"{len(rounds)}.py"])
            rounds.append(rose.handoff(summary=f"round {len(rounds)}", todos=["more"]))
            if len(rounds) % 10 == 1 and old:
                hub.api.erase(project="shop", id=old.pop().body.id)

    with hub:
        (writer := threading.Thread(target=write)).start()
        try:
            assert hub.api.verify(project="shop").ok
            hub.sql("DELETE FROM todos WHERE added < 1500")
            assert hub.api.verify(project="shop").logs[0].problems[0].table == "todos"
            assert hub.api.rebuild(project="shop").ok
            hub.cli("export", tmp_path / "export.jsonl")
        finally:
            done.set()
            writer.join()
        assert len(rounds) > 3
        assert hub.api.verify(project="shop").ok
    hub.cli("verify", tmp_path / "export.jsonl")
