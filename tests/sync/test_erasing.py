"""Erasures travel, and erased text does not come back."""

import pytest

from hub.base.times import rfc3339
from hub.errors import Forbidden, Refused
from tests.support.tiers import slow
from tests.sync.machines import plant, record

SECRET = "the launch is on the ninth"


def write(machine, kind):
    if kind == "memory":
        machine.agent.remember(key="launch", text=f"{SECRET}?", title=SECRET)
        return machine.agent.remember(key="launch", text=SECRET).id
    if kind == "handoff":
        return machine.agent.handoff(summary=SECRET, title=SECRET).id
    return machine.agent.todo(action="add", text=SECRET).todos[0].id


def in_folder(machine):
    return SECRET.encode() in b"".join(machine.files().values())


@pytest.mark.parametrize("kind", ["memory", slow("handoff"), slow("todo")])
def test_an_erasure_reaches_every_hub(team, ana, ben, kind):
    written = write(ana, kind)
    ana.agent.remember(text="kept")
    ana.share(), ben.share()
    assert SECRET in ben.stored_prose()
    ben.erase(written)
    assert "Erased text is still in" in ben.share().notes[0]
    ana.quick_sync()  # Before it has pulled.
    ana.share()
    assert (ana.texts(), SECRET in ana.stored_prose()) == (["kept"], True)
    ana.decide("accept")
    cleo = team.join("cleo")
    cleo.share()
    for machine in (ana, ben, cleo):
        assert machine.texts(kind="note") == ["kept"]
        assert machine.hub.api.verify(project="shop").ok
        assert machine.share().exported == 0
        stored = (path for path in machine.hub.home.rglob("*") if path.is_file())
        assert [path for path in stored if SECRET.encode() in path.read_bytes()] == []


def test_text_that_is_erased_before_the_commit_never_enters_git(ana, ben):
    written = write(ana, "memory")
    ana.agent.remember(text="kept")
    ana.quick_sync()
    ana.erase(written)
    assert len(ana.quick_sync().removed) == 1
    assert not in_folder(ana)
    ana.push(), ben.share()
    assert ben.texts() == ["kept"]


def test_scrub_replaces_committed_files(team, ana, ben):
    written = write(ana, "todo")
    ana.agent.remember(text="kept")
    ana.share(), ben.share()
    ana.erase(written)
    ana.share()
    assert in_folder(ana)
    ana.sync("--scrub")
    ben.agent.remember(text="meanwhile")
    ben.quick_sync()
    ana.push(), ben.share()
    cleo = team.join("cleo")
    cleo.share()
    assert not in_folder(cleo)
    assert cleo.texts(kind="note") == ["kept", "meanwhile"]


def test_a_writer_destroys_nothing_and_an_admin_finishes_the_job(ana, ben):
    writer = ben.hub.user("zoe", role="write", projects=["shop"])
    written = write(ana, "handoff")
    ana.share(), ben.share(token=writer.token)
    ana.erase(written)
    ana.share()
    for _ in range(2):
        [note] = ben.share(token=writer.token).notes
        assert "baton erasures" in note and SECRET in ben.stored_prose()
    for decision in ("accept", "refuse"):
        with pytest.raises(Forbidden, match="admin"):
            writer.decide_erasures(project="shop", ids=[written], decision=decision)
    ben.decide("accept")
    assert SECRET not in ben.stored_prose()


def test_a_writer_never_takes_in_text_that_is_already_erased(ana, ben):
    written = write(ana, "memory")
    ana.share()
    ana.erase(written)
    ana.share()
    assert ben.share(token=ben.hub.user("zoe", role="write").token).skipped == []
    assert SECRET not in ben.stored_prose()


@pytest.mark.slow
def test_undoing_a_forget_elsewhere_does_not_outlive_an_erasure(ana, ben):
    written = ana.agent.remember(text=SECRET).id
    ana.share(), ben.share()
    ben.agent.forget(id=written)
    ben.hub.api.unforget(project="shop", id=written)
    ana.erase(written)
    ana.share(), ben.share(), ben.decide("accept"), ana.share()
    assert SECRET not in ana.stored_prose() + ben.stored_prose()


@pytest.mark.parametrize("editor_syncs_first", [True, slow(False)])
def test_an_erasure_covers_what_was_written_without_knowing_of_it(
    team, ana, ben, editor_syncs_first
):
    ana.agent.remember(key="db", text=SECRET)
    ana.share(), ben.share()
    for base in (1, 2):
        ben.agent.remember(key="db", text=f"{SECRET}, edit {base}", base=base)
    ana.erase("db")
    ana.agent.remember(key="db", text="See the vault")
    for machine in (ben, ana, ben) if editor_syncs_first else (ana, ben, ana):
        machine.share()
    assert SECRET not in ana.stored_prose()
    assert (b"edit 2" in b"".join(ben.files().values())) == editor_syncs_first
    assert [found.state for found in ben.agent.recall().results] == ["current"]

    ben.decide("accept")
    ben.share(), ana.share(scrub=True), ben.share()
    cleo = team.join("cleo")
    cleo.share()
    for machine in (ana, ben, cleo):
        assert machine.texts() == ["See the vault"]
        assert SECRET not in machine.stored_prose() and not in_folder(machine)
        assert "conflict" not in machine.hub.boot("new").briefing
        assert machine.hub.api.verify(project="shop").ok
        assert machine.quick_sync().notes == []


def forge_erasure(machine, written, **fields):
    [last] = [each for each in machine.records() if each["type"] != "erasure"][-1:]
    whole = {"memory": written, "generation": 1} if last["type"] == "memory" else {}
    erasure = record("erasure", id=last["id"], **whole | fields)
    return plant(machine.folder, "forged.jsonl", erasure)


@pytest.mark.parametrize("kind", [slow("memory"), "handoff", slow("todo")])
def test_an_erasure_on_a_branch_hides_text_until_it_is_refused(team, ana, kind):
    written = write(ana, kind)
    ana.quick_sync()
    before, forged = ana.files(), forge_erasure(ana, written)
    assert "baton erasures" in ana.sync("--import", "--yes").notes[0]
    assert ana.texts() == []
    assert SECRET not in ana.hub.boot("new", level="L3").briefing

    content = forged.read_bytes()
    forged.unlink()  # Back on main.
    ana.quick_sync(scrub=True)
    assert ana.files() == before
    [waiting] = ana.hub.api.erasures(project="shop").erasures
    assert (waiting.id, waiting.by, SECRET in waiting.line) == (written, "eve", True)
    assert "Refused 1 erasure" in ana.run("erasures", "--refuse").stdout
    forged.write_bytes(content)
    assert ana.quick_sync().notes == []
    assert ana.texts() == [SECRET]
    assert ana.hub.api.verify(project="shop").ok

    ana.erase(written)
    assert SECRET not in ana.stored_prose() + repr(ana.hub.sql("SELECT * FROM hidden_texts"))
    assert ana.hub.api.verify(project="shop").ok


@pytest.mark.parametrize("kind", [slow("memory"), slow("handoff"), "todo"])
def test_text_that_an_erasure_kept_out_arrives_once_it_is_refused(ana, ben, kind):
    written = write(ana, kind)
    ana.quick_sync()
    forge_erasure(ana, written)
    ana.push()
    for _ in range(2):
        assert "1 text" in ben.share().notes[0]
    assert SECRET not in ben.stored_prose()
    ben.decide("refuse")
    assert ben.share().notes == []
    assert ben.texts() == [SECRET]
    assert ben.hub.api.verify(project="shop").ok


def test_text_that_was_hidden_at_its_first_export_follows_a_refusal(ana, ben):
    written = write(ana, "todo")
    forged = forge_erasure(ana, written)
    ana.quick_sync()
    forged.unlink()
    assert not in_folder(ana)
    ana.push(), ben.share()
    ana.decide("refuse")
    ana.share(), ben.share()
    assert ben.agent.todo(action="take").todos[0].text == SECRET


@pytest.mark.slow
def test_a_refusal_does_not_hold_against_a_later_erasure(team, ana, ben):
    written = write(ana, "memory")
    ana.share(), ben.share()
    forge_erasure(ben, written)
    ben.quick_sync(import_only=True), ben.decide("refuse")
    (ben.folder / "records" / "forged.jsonl").unlink()
    team.clock.advance(1)
    ana.erase(written)
    ana.share(), ben.share()
    assert ben.texts() == []


def test_accepting_shows_the_text_and_asks_first(ana):
    written = write(ana, "memory")
    forge_erasure(ana, written)
    ana.quick_sync(import_only=True)
    with pytest.raises(Refused, match="--refuse"):
        ana.hub.api.unforget(project="shop", id=written)
    asked = ana.run("erasures", "--accept", input="n\n", status=2)
    assert "ninth" in asked.stdout and "destroy 2 texts" in asked.stderr
    assert "No erasure of other" in ana.run("erasures", "other", "--accept", status=2).stderr
    ana.run("erasures", "launch", "--accept", input="y\n")
    assert SECRET not in ana.stored_prose()
    assert "No erasure waits" in ana.run("erasures").stdout
    assert [each["agent"] for each in ana.records() if each["type"] == "erasure"] == ["eve"] * 2


def test_an_erasure_of_one_revision_covers_its_copies_and_no_other(ana):
    first = ana.agent.remember(key="db", text="Earlier")
    ana.agent.remember(key="db", text=SECRET)
    revision = ana.records()[-1]["id"]
    ana.agent.forget(id="db")
    ana.hub.api.unforget(project="shop", id="db")
    ana.hub.api.add_records(project="shop", records=[record("erasure", id=revision)])
    assert [each.id for each in ana.hub.api.erasures(project="shop").erasures] == [first.id]
    ana.decide("accept")
    assert SECRET not in ana.stored_prose() and "Earlier" in ana.stored_prose()


@pytest.mark.parametrize("kind", ["memory", "handoff", "todo"])
def test_hiding_and_deciding_on_either_database(team, database_url, kind):
    ana = team.join("ana", database_url=database_url)
    written = write(ana, kind)
    for decision, left in (("refuse", [SECRET]), ("accept", [])):
        forge_erasure(ana, written, at=rfc3339(team.clock.now + 1))
        ana.quick_sync(import_only=True)
        assert ana.texts() == []
        assert ana.hub.api.verify(project="shop").ok
        ana.decide(decision)
        assert ana.texts() == left
        team.clock.advance(60)
    assert SECRET not in ana.stored_prose()
    assert ana.hub.api.verify(project="shop").ok


def test_sync_counts_hidden_texts_as_the_listing_does(ana, ben):
    for text in ("First", "Second"):
        ana.agent.remember(key="db", text=text)
        ana.share()
    ben.share()
    ana.erase("db")
    ana.share()
    assert "hidden here: 2 texts" in ben.share().notes[0]
    assert [each.hidden for each in ben.hub.api.erasures(project="shop").erasures] == [2]


@pytest.mark.slow
@pytest.mark.parametrize("refused", ["this erasure", "another"])
def test_an_edit_after_a_refusal_does_not_bring_erased_text_back(team, ana, ben, refused):
    written = ana.agent.remember(key="launch", text=SECRET).id
    ana.share(), ben.share()
    if refused == "another":
        forged = record("erasure", memory=written, generation=1)
        ben.hub.api.add_records(project="shop", records=[forged])
    else:
        ana.erase(written)
        ana.share(), ben.share()
    ben.decide("refuse")
    ben.agent.remember(key="launch", text=f"{SECRET}, at noon", base=1)
    team.clock.advance(1)
    ana.erase(written)
    ana.share(), ben.share(), ana.share(), ben.share()
    assert SECRET not in ana.stored_prose()
    assert ben.texts() == ([] if refused == "another" else [f"{SECRET}, at noon"])
