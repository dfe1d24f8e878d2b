"""Any damage to the search index heals by itself, and `status` shows a fault while it lasts."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from hub.search.index import Index
from hub.search.protocol import Document, Position, Update
from hub.search.upkeep import is_damaged
from tests.brain.samples import UNRELATED
from tests.support.hubs import until
from tests.support.tiers import slow

PAGE = 4096


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def contents(path):
    tables = "documents", "vectors", "terms", "occurrences"
    with closing(sqlite3.connect(path)) as db:
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def test_damage_to_any_page_is_found_unless_it_changes_nothing(tmp_path):
    chance, sound, copy = random.Random(1), tmp_path / "sound.db", tmp_path / "copy.db"
    texts = [*UNRELATED, "many words " * 1500]
    index = Index(sound)
    documents = [Document(id=f"m-{n}", kind="note", text=t, at=n) for n, t in enumerate(texts)]
    index.update(Update("shop", Position(), documents))
    with closing(index.store.db), index.store.db:
        for slot in range(1, len(texts) + 1):
            index.project("shop").embed(slot, chance.randbytes(384))
    assert not is_damaged(sound)
    expected, found = contents(sound), 0
    for offset in range(0, sound.stat().st_size, PAGE // 2):
        for start, junk in ((0, bytes(PAGE // 2)), (chance.randrange(2040), chance.randbytes(4))):
            shutil.copy(sound, copy)
            overwrite(copy, offset + start, junk)
            if is_damaged(copy):
                found += 1
            else:
                assert contents(copy) == expected
    assert found > 40


@pytest.mark.parametrize(
    "table", ["documents", slow("terms_data"), slow("logs"), slow("the middle of a text")]
)
def test_half_a_zeroed_page_heals(lite_hub, table):
    rose, file = lite_hub.boot("rose"), lite_hub.home / "search.db"
    rose.handoff(summary="Done", decisions=[*UNRELATED[:9], "choice " * 2000])
    rose.search_index()

    def answers():
        return [rose.recall(query=query, limit=99).results for query in ("", "choice", "done")]

    before = answers()
    lite_hub.stop()
    with closing(sqlite3.connect(file)) as db:
        root = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table]).fetchone()
    page = root[0] - 1 if root else file.read_bytes().index(b"choice " * 580) // PAGE
    overwrite(file, page * PAGE + PAGE // 2, bytes(PAGE // 2))
    assert is_damaged(file)
    lite_hub.start()
    rose.search_index()
    assert answers() == before
    assert "failing" not in rose.status().search
    lite_hub.stop()
    assert not is_damaged(file)


def test_status_shows_a_fault_until_it_is_gone(lite_hub):
    rose, file = lite_hub.boot("rose"), lite_hub.home / "search.db"
    rose.remember(text="kept")
    lite_hub.stop()
    file.unlink(missing_ok=True)
    file.mkdir()
    lite_hub.start()
    until(lambda: "Search is failing" in rose.status().search, "the fault to show")
    file.rmdir()
    until(lambda: "Search runs" in rose.status().search, "the fault to go")
    assert len(rose.recall(query="kept").results) == 1
