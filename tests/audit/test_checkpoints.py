import asyncio
import json
import shutil

import pytest

from hub.errors import Forbidden, Invalid, NotFound, Refused
from hub.oversight.verification.keys import retire_key
from hub.storage.database import choose_database
from tests.audit.story import play
from tests.support.hubs import ThreadHub


def snapshot(hub):
    """Returns a function that puts the database back as it is now, as an intruder could."""
    hub.stop()
    saved = shutil.copy(hub.home / "baton.db", hub.home.parent / "saved.db")
    hub.start()

    def roll_back(and_then=lambda tx: None):
        async def write():
            database = choose_database(hub.settings)
            async with database.opened():
                await database.write(and_then)

        hub.stop()
        shutil.copy(saved, hub.home / "baton.db")
        asyncio.run(write())
        hub.start()

    return roll_back


def test_a_checkpoint_holds_as_the_ledger_grows_and_however_it_was_saved(hub, tmp_path):
    rose, _ = play(hub)
    first = hub.cli("checkpoint", env={"PYTHONIOENCODING": "cp1252"}).stdout
    rose.handoff(summary="later")
    both = f"# Kept in git\n{first}\n{rose.checkpoint().checkpoint}".rstrip()
    (kept := tmp_path / "kept").write_bytes(both.replace("\n", "\r\n").encode("utf-8-sig"))
    shown = hub.cli("verify", "--checkpoint", kept, env={"BATON_PROJECT": "other"}).stdout
    assert "extends 2 checkpoints" in shown
    for content, complaint in ((b"", "not a checkpoint"), (first.encode("utf-16"), "UTF-8")):
        kept.write_bytes(content)
        assert complaint in hub.cli("verify", "--checkpoint", kept, status=2).stderr


def test_only_a_checkpoint_exposes_a_rollback_or_a_consistent_rewrite(lite_hub):
    rose = lite_hub.boot("rose")
    early = rose.checkpoint().checkpoint
    roll_back = snapshot(lite_hub)
    rose.handoff(summary="I broke it", todos=["a", "b"])
    late = rose.checkpoint().checkpoint

    roll_back()
    assert rose.verify().ok
    [problem] = rose.verify(checkpoint=late).logs[0].problems
    assert (problem.index, "rolled back" in problem.message) == (1, True)

    rose.handoff(summary="All is well", todos=["a", "b", "c"])
    assert rose.verify().ok
    assert rose.verify(checkpoint=early).ok
    [problem] = rose.verify(checkpoint=early + late).logs[0].problems
    assert problem.message.startswith("Entries 1 to 3 are not those in the checkpoint")


def test_after_a_restore_the_key_is_new_and_old_checkpoints_still_count(lite_hub):
    rose = lite_hub.boot("rose")
    before = rose.checkpoint()
    restore = snapshot(lite_hub)
    rose.handoff(summary="lost")
    lost = rose.checkpoint()
    restore(and_then=retire_key)
    rose.handoff(summary="another history")
    after = rose.checkpoint()
    assert after.checkpoint.split()[0] != before.checkpoint.split()[0]
    assert rose.verify(checkpoint=before.checkpoint + after.checkpoint).ok
    assert not rose.verify(checkpoint=lost.checkpoint).ok


def test_changed_foreign_and_misdirected_checkpoints_prove_nothing(lite_hub):
    rose, _ = play(lite_hub)
    own = rose.checkpoint()
    smaller = rose.checkpoint(size=3).checkpoint.partition("\n\n")[0]
    changed = smaller + "\n\n" + own.checkpoint.partition("\n\n")[2]
    assert "bad signature" in rose.verify(checkpoint=changed).logs[0].problems[0].message
    with pytest.raises(Invalid, match="not of till"):
        rose.verify(checkpoint=own.checkpoint, project="till")
    with pytest.raises(Forbidden):
        lite_hub.user("ana", projects=["till"]).verify(checkpoint=own.checkpoint)
    lite_hub.sql("DELETE FROM hub_values")
    lite_hub.restart()
    assert "unknown key" in rose.verify(checkpoint=own.checkpoint).logs[0].problems[0].message
    assert rose.verify(checkpoint=own.checkpoint, key=own.key).ok


def test_the_hub_never_signs_two_histories(lite_hub):
    rose = lite_hub.boot("rose")
    [(frontier,)] = lite_hub.sql("SELECT hex(frontier) FROM logs")
    rose.todo(action="add", text="one")
    rose.checkpoint()
    for statement in ("DELETE FROM entries WHERE idx = 1", "DELETE FROM todos"):
        lite_hub.sql(statement)
    lite_hub.sql(f"UPDATE logs SET size = 1, frontier = x'{frontier}'")
    for text in ("another", "and more", "still more"):
        with pytest.raises(Refused, match="damaged"):
            rose.checkpoint()
        assert not rose.verify().ok
        rose.todo(action="add", text=text)
    assert "not signed" in lite_hub.cli("export").stderr


def test_replicas_share_one_key(cluster, tmp_path):
    url = cluster.create_database()
    with ThreadHub(tmp_path / "a", url) as one, ThreadHub(tmp_path / "b", url) as other:
        play(one)
        signed = other.api.checkpoint(project="shop")
        assert one.api.checkpoint(project="shop") == signed
        assert one.api.verify(checkpoint=signed.checkpoint).ok


def test_a_receipt_verifies_with_no_hub(lite_hub, tmp_path):
    rose, _ = play(lite_hub)
    receipt, key = lite_hub.cli("prove", 1).stdout, lite_hub.cli("checkpoint", "--show-key").stdout
    with pytest.raises(NotFound, match="no entry 999"):
        rose.prove(index=999)
    with pytest.raises(NotFound, match="Nothing has been recorded"):
        lite_hub.api.checkpoint(project="empty")
    lite_hub.sql("UPDATE entries SET leaf = leaf || ' ' WHERE idx = 2")
    with pytest.raises(Refused, match="damaged"):
        rose.prove(index=2)
    with ThreadHub(tmp_path / "other") as other:
        stranger = other.boot("rose").checkpoint().key
    lite_hub.stop()

    shown = lite_hub.cli("verify", "-", "--key", key, input=receipt).stdout
    assert json.loads(shown.splitlines()[-1])["agent"] == "kai"
    lite_hub.cli("verify", "-", input=receipt.replace("index 1", "index 0"), status=1)
    lite_hub.cli("verify", "-", "--key", stranger, input=receipt, status=1)
    lite_hub.cli("verify", "-", "--key", "nonsense", input=receipt, status=2)
