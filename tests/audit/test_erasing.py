import json
import random

import pytest

from hub.errors import Forbidden, NotFound
from hub.storage.sql import Sql
from hub.storage.sqlite.database import Sqlite
from tests.audit.story import entries, execute, play

WORD = "zanzibarqux"


def traces(hub):
    """The hub's files, or PostgreSQL's tables, that have the word. An index may keep its tail."""
    files = [file for file in hub.home.rglob("*") if file.is_file()]
    found = [file.name for file in files if WORD[2:].encode() in file.read_bytes()]
    if hub.database_url:
        tables = hub.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        found += [name for (name,) in tables if WORD in repr(hub.sql(f"SELECT * FROM {name}"))]
    return found


def test_erasing_every_entry_leaves_no_trace_and_every_proof(hub):
    rose, kai = play(hub, word=WORD)
    assert kai.recall(query=WORD).results
    kept, receipt = rose.checkpoint(), rose.prove(index=0).receipt
    assert "search.db" in " ".join(traces(hub))
    for entry in entries(hub):
        hub.api.erase(project="shop", id=entry.index)
    assert traces(hub) == []
    assert kai.recall(query=WORD).results == []
    assert WORD not in hub.boot("new", level="L3").briefing
    assert hub.api.verify(checkpoint=kept.checkpoint).ok
    assert rose.prove(index=0).receipt.splitlines()[:3] == receipt.splitlines()[:3]


def test_a_memory_goes_in_every_revision_even_from_large_and_moved_pages(hub):
    rose = hub.boot("rose")
    for number in range(60):
        rose.remember(text=f"{number} stays " * 20)
        if number % 10 == 0:
            saved = rose.remember(text=f"{number} {WORD} " * (1 + number**2), key="secret")
    rose.forget(id=saved.id)
    report = hub.user("ana", role="admin").erase(project="shop", id=saved.id)
    assert len(report.erased) == 6
    assert traces(hub) == []
    [erasure] = entries(hub, kind="erasure")
    assert (erasure.index, erasure.user) == (report.index, "ana")
    assert (erasure.body.subject, erasure.body.entries) == (saved.id, report.erased)
    assert len(rose.recall(query="stays", limit=5).results) == 5
    assert hub.api.erase(project="shop", id="secret").erased == []
    assert hub.api.verify().logs[0].erased == 6


def test_any_id_will_do(lite_hub):
    play(lite_hub)
    for kind in ("handoff", "todo.added", "message", "conflict.opened"):
        first = entries(lite_hub, kind=kind)[0]
        assert first.index in lite_hub.api.erase(project="shop", id=first.body.id).erased
        assert "ordinary" not in json.dumps(entries(lite_hub, kind=kind)[0])
    assert "ordinary" not in json.dumps(entries(lite_hub, kind="conflict"))
    for unknown in ("h-none", "9999"):
        with pytest.raises(NotFound):
            lite_hub.api.erase(project="shop", id=unknown)
    assert lite_hub.api.verify().ok


def test_writers_erase_only_their_own_personal_memories(lite_hub):
    ana = lite_hub.user("ana", role="write").boot("rose")
    shared, own = ana.remember(text="shared"), ana.remember(text=WORD, scope="personal")
    with pytest.raises(Forbidden, match="admin"):
        ana.erase(id=shared.id)
    with pytest.raises(NotFound):
        lite_hub.api.erase(project="shop", id=own.id)
    assert ana.erase(id=own.id).erased == [0]
    assert traces(lite_hub) == []
    assert entries(lite_hub, kind="erasure") == []
    assert lite_hub.api.verify().ok


def test_the_command_asks_first(lite_hub):
    saved = lite_hub.boot("rose").remember(text=WORD)
    for answer in ("", "n\n"):
        refused = lite_hub.cli("erase", saved.id, input=answer, status=2)
        assert WORD in refused.stdout
        assert "--yes" in refused.stderr
    assert traces(lite_hub)
    assert "backups" in lite_hub.cli("erase", saved.id, input="y\n").stdout
    assert traces(lite_hub) == []
    assert "already" in lite_hub.cli("erase", saved.id, "--yes").stdout


def test_erased_text_that_is_put_back_is_damage(lite_hub):
    saved = lite_hub.boot("rose").remember(text=WORD)
    [stored] = lite_hub.sql("SELECT salt, prose FROM entries WHERE idx = 1")
    lite_hub.api.erase(project="shop", id=saved.id)
    execute(lite_hub, "UPDATE entries SET salt = ?, prose = ? WHERE idx = 1", *stored)
    assert lite_hub.api.verify().first_bad == 1


@pytest.mark.anyio
async def test_no_copy_stays_where_sqlite_moved_a_row_from(tmp_path):
    """Secure deletion misses these copies. It takes thousands of rows to be sure of making one."""
    chance = random.Random(1)
    keys = [chance.getrandbits(40) for _ in range(5000)]

    def write(tx):
        db = Sql(tx)
        db.run("CREATE TABLE texts (key INTEGER PRIMARY KEY, text TEXT, state TEXT)")
        for number, key in enumerate(keys):
            text = ("kept" if number % 10 else WORD) + "." * chance.randint(20, 300)
            db.run("INSERT INTO texts VALUES (:key, :text, '')", key=key, text=text)
            grown = {
                "key": keys[chance.randint(max(0, number - 100), number)],
                "state": "." * chance.randint(0, 40),
            }
            db.run("UPDATE texts SET state = :state WHERE key = :key", **grown)
        for key in keys[::10]:
            db.run("UPDATE texts SET text = '[erased]' WHERE key = :key", key=key)

    database = Sqlite(tmp_path / "baton.db", lambda: 0)
    async with database.opened(migrate=True):
        await database.write(write)
        await database.scrub()
        assert not [file for file in tmp_path.iterdir() if WORD.encode() in file.read_bytes()]
