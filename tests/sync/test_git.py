"""Hubs that share nothing but a git remote."""

import shutil

import pytest

from tests.support.git import git


def test_a_plain_pull_before_exporting_loses_nothing(ana, ben):
    ana.agent.remember(text="X")
    ana.sync()
    ana.push()
    git(ben.clone, "pull")
    ben.agent.remember(text="Y")
    ben.sync()
    ben.push()
    ana.pull()
    ana.sync()
    assert ana.texts() == ben.texts() == ["X", "Y"]


@pytest.mark.slow
def test_a_stale_clone_brings_nothing_back(team, ana, ben):
    note = ana.agent.remember(text="X")
    ana.share(), ben.share()
    assert ben.texts() == ["X"]
    ana.agent.forget(id=note.id)
    ana.share()
    ben.quick_sync()  # Before it has pulled.
    ben.share(), ana.share()
    cleo = team.join("cleo")
    cleo.sync("--import")
    for machine in (ana, ben, cleo):
        assert machine.texts() == []
        before = machine.files()
        assert machine.sync().exported == 0
        assert machine.files() == before


def test_everything_arrives_with_its_id_author_time_and_origin(team, ana, database_url):
    rose = ana.hub.boot("Rose", branch="cart")
    rose.claim(paths=["src/leased.py"], reason="a private reason")
    rose.message(to="all", text="a passing word")
    rose.remember(
        text="Totals are in cents — 東京",
        title="Money",
        key="money",
        topics=["billing"],
        files=["src/cart.py"],
        importance=8,
        ttl="30d",
        subject="total",
        predicate="unit",
        object="cent",
        confidence=0.75,
    )
    first = rose.todo(action="add", text="Round once").todos[0]
    handoff = rose.handoff(summary="Cart done", todos=["Tax"], decisions=["No floats"], files=["a"])
    rose.todo(action="add", id=handoff.todos[0], after=[first.id])
    ana.share()
    team.clock.advance(3600)
    ben = team.join("ben", database_url=database_url)
    assert ben.share().exported == 0

    assert ben.records() == [record | {"origin": "ana"} for record in ana.records()]
    assert len(ben.records()) == 6
    assert ben.texts(kind="decision") == ["No floats"]
    assert [todo.blocked for todo in ben.agent.todo(action="list").todos] == [False, True]
    assert f"{rose.handle} on cart via ana, 60 min ago" in ben.hub.boot("sam").briefing
    assert ben.hub.api.verify(project="shop").ok
    shared = b"".join(ben.files().values()).decode()
    assert "Totals are in cents — 東京" in shared
    assert not any(private in shared for private in ("leased", "private reason", "passing word"))


def test_edits_to_one_key_become_a_conflict_that_either_side_settles(team, ana, ben):
    ana.agent.remember(key="plan", text="freeze")
    ana.share(), ben.share()
    ana.agent.remember(key="plan", text="freeze Monday", base=1)
    team.clock.advance(5)
    ben.agent.remember(key="plan", text="ship Friday", base=1)
    ben.share(), ana.share(), ben.share()
    for machine in (ana, ben):
        [found] = machine.agent.recall(id="plan").results
        assert (found.text, found.state) == ("freeze Monday", "disputed")
        assert "ship Friday" in str(machine.agent.recall(id="plan"))

    ben.agent.remember(key="plan", text="freeze Monday, ship Friday", base=2)
    ben.share(), ana.share()
    [found] = ana.agent.recall(id="plan").results
    assert (found.text, found.state == "disputed") == ("freeze Monday, ship Friday", False)


@pytest.mark.slow
def test_a_forgotten_key_can_be_written_again_and_an_unseen_edit_survives(ana, ben):
    for key in ("one", "two"):
        ana.agent.remember(key=key, text=f"old {key}")
    ana.share(), ben.share()
    ana.agent.forget(id="one"), ana.agent.forget(id="two")
    ana.agent.remember(key="one", text="new one")
    ben.agent.remember(key="two", text="edited two", base=1)
    ana.share(), ben.share(), ana.share()
    assert ana.texts() == ben.texts() == ["edited two", "new one"]


def test_a_todo_done_anywhere_is_done(team, ana, ben):
    one, two = (ana.agent.todo(action="add", text=text).todos[0].id for text in ("one", "two"))
    ana.share(), ben.share()
    ana.agent.todo(action="take", id=one)
    ana.agent.todo(action="drop", id=two)
    team.clock.advance(5)
    ben.agent.todo(action="done", id=one), ben.agent.todo(action="done", id=two)
    ana.share(), ben.share(), ana.share()
    for machine in (ana, ben):
        found = [machine.agent.todo(action="list", id=each).todos[0] for each in (one, two)]
        assert [(todo.state, todo.agent) for todo in found] == [("done", "ben")] * 2


def test_files_are_only_added_and_merge_without_conflict(ana, ben):
    seen = {}
    for turn in range(3):
        for machine in (ana, ben):
            machine.agent.remember(key="same", text=f"{machine.name} {turn}")
            machine.quick_sync()
        ana.push(), ben.push(), ana.pull()
        assert seen.items() < ana.files().items()
        seen = ana.files()
    assert len(seen) == 6


def test_a_clone_with_autocrlf_reads_the_same(team, ana):
    ana.agent.remember(text="two\nlines\r\nand café")
    ana.share()
    ben = team.join("ben", "--config", "core.autocrlf=true")
    assert all(content.endswith(b"\r\n") for content in ben.files().values())
    assert ben.share().exported == 0
    assert ben.texts() == ["two\nlines\r\nand café"]


def test_what_git_threw_away_is_exported_again(ana, ben):
    ana.agent.remember(text="X")
    ana.quick_sync()
    git(ana.clone, "clean", "-fd")
    assert ana.share().exported == 1
    ben.share()
    assert ben.texts() == ["X"]


@pytest.mark.slow
def test_a_hub_that_was_restored_imports_again(team, ana, ben):
    ben.hub.stop()
    shutil.copytree(ben.hub.home, team.root / "copy")
    ben.hub.start()
    ana.agent.remember(text="X")
    ana.share(), ben.share()
    ben.hub.stop()
    for name in ("baton.db", "baton.db-wal", "baton.db-shm"):
        (ben.hub.home / name).unlink(missing_ok=True)
    shutil.copytree(team.root / "copy", ben.hub.home, dirs_exist_ok=True)
    ben.hub.start()
    ben.agent.remember(text="Y"), ben.agent.remember(text="Z")
    outcome = ben.share()
    assert (outcome.imported, outcome.exported) == (1, 2)


def test_nothing_new_reads_no_file_and_no_entry(ana, ben, monkeypatch):
    ana.agent.remember(text="X"), ben.agent.remember(text="Y")
    ana.share(), ben.share()
    monkeypatch.setattr("adapters.sync.files.read", None)
    monkeypatch.setattr("hub.oversight.exchange.listing.open_stored", None)
    assert "up to date" in ben.quick_sync().summary()
