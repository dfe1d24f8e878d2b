"""The index is disposable, follows the ledger on every replica, and keeps no erased text."""

import itertools
import shutil
from contextlib import closing
from random import Random

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from hub.brain import anchors
from hub.search import ranking
from hub.search.arrays import largest
from hub.search.index import Index
from hub.search.protocol import Document, Position, Update
from hub.search.upkeep import Scrubber, is_damaged
from hub.search.vectors import Vectors, quantise
from tests.brain.samples import UNRELATED, texts
from tests.brain.services import embeddings, service
from tests.support.hubs import ThreadHub, until
from tests.support.paths import overlap
from tests.support.tiers import slow


def index_bytes(hub):
    return b"".join(file.read_bytes() for file in hub.home.glob("search.db*"))


@pytest.mark.parametrize("damage", [slow("delete"), "overwrite", slow("truncate")])
def test_a_lost_or_damaged_index_is_rebuilt(lite_hub, damage):
    rose = lite_hub.boot("rose")
    rose.handoff(summary="Done", decisions=[f"choice {n}" for n in range(80)], todos=UNRELATED * 2)
    before = rose.recall(limit=1000).results
    assert len(before) == 101
    lite_hub.stop()
    file = lite_hub.home / "search.db"
    content = file.read_bytes()
    file.unlink()
    if damage != "delete":
        file.write_bytes(
            b"junk" * 999 if damage == "overwrite" else content[:4096] + b"\1" * 40_000
        )
    lite_hub.start()
    assert rose.recall(limit=1000).results == before


def test_the_index_of_another_history_is_not_trusted(tmp_path):
    for name in ("one", "two"):
        with ThreadHub(tmp_path / name) as hub:
            rose = hub.boot("rose")
            rose.remember(text=f"history {name}")
            rose.search_index()
    shutil.copy(tmp_path / "one" / "search.db", tmp_path / "two")
    with ThreadHub(tmp_path / "two") as hub:
        assert texts(hub.api.recall(project="shop", query="history")) == ["history two"]


def test_a_project_that_left_the_database_leaves_the_index(lite_hub):
    rose = lite_hub.boot("rose")
    rose.remember(text="zqxsecret")
    rose.search_index()
    lite_hub.stop()
    (lite_hub.home / "baton.db").unlink()
    assert b"zqxsecret" in index_bytes(lite_hub)
    lite_hub.start()
    until(lambda: b"zqxsecret" not in index_bytes(lite_hub), "the index to notice")


@pytest.mark.slow
def test_the_search_process_ends_with_a_killed_hub_and_nothing_is_lost(process_hub):
    rose = process_hub.boot("rose")
    rose.remember(text="before")
    rose.search_index()
    rose.remember(text="just before")
    process_hub.kill()
    with FileLock(process_hub.home / "search.lock", timeout=60):
        pass
    process_hub.start()
    assert sorted(texts(rose.recall(query="before"))) == ["before", "just before"]


def test_erasing_leaves_no_trace_and_no_query_is_stored(tmp_path, database_url):
    with (
        service(embeddings) as api,
        ThreadHub(tmp_path / "home", database_url, BATON_EMBEDDINGS=api.url) as hub,
    ):
        rose = hub.boot("rose")
        rose.remember(text="first zqxsecretone", key="k")
        rose.search_index(wait=50)
        doomed = [
            rose.remember(text="then zqxsecrettwo " * 900, title="zqxsecrettitle", key="k").id,
            rose.handoff(summary="zqxsecrethandoff").id,
            rose.todo(action="add", text="zqxsecrettodo").todos[0].id,
        ]
        for text in UNRELATED:
            rose.remember(text=text)
        rose.search_index(wait=50)
        rose.recall(query="zqxsecretquery")
        assert b"zqxsecrettwo" in index_bytes(hub)
        for each in doomed:
            hub.api.erase(project="shop", id=each)
        assert b"zqxsecret" not in index_bytes(hub)
        assert rose.search_index().documents == len(rose.recall(limit=99).results) == len(UNRELATED)
        assert rose.recall(id="k").results[0].state == "erased"


@pytest.mark.slow
def test_scrubbing_ends_and_leaves_no_term_while_documents_keep_coming(tmp_path):
    chance, numbers, index = Random(1), itertools.count(), Index(tmp_path / "search.db")

    def put(words=""):
        text = " ".join(f"w{chance.getrandbits(40):x}" for _ in range(100))
        document = Document(id=f"m-{next(numbers)}", kind="note", text=f"{text} {words}", at=0)
        index.update(Update("shop", Position(), [document]))
        return document.id

    class Turn:
        def __enter__(self):
            turns.append(put())

        def __exit__(self, *_):
            pass

    turns, ids = [], [put("" if number % 20 else "zqxsecret") for number in range(600)]
    index.update(Update("shop", Position(), drop=ids[::20], erase=True))
    scrubber = Scrubber(tmp_path / "search.db", index.store, Turn())
    with closing(scrubber._file), closing(index.store.db):
        scrubber.scrub_if_marked()
        assert len(turns) > 6
        assert not index.store.scrub_mark()
        assert not [file for file in tmp_path.iterdir() if b"xsecret" in file.read_bytes()]
    assert not is_damaged(tmp_path / "search.db")


def test_replicas_see_each_others_writes_and_erasures(tmp_path, cluster):
    url = cluster.create_database()
    with ThreadHub(tmp_path / "one", url) as one, ThreadHub(tmp_path / "two", url) as two:
        saved = one.boot("rose").remember(text="zqxsecret plan")
        assert texts(two.api.recall(project="shop", query="plan")) == ["zqxsecret plan"]
        one.api.erase(project="shop", id=saved.id)
        until(lambda: b"zqxsecret" not in index_bytes(two), "the other replica to purge")


def test_the_sign_scan_finds_what_a_full_comparison_finds():
    random = np.random.default_rng(7)
    centres = random.normal(size=(300, 384))
    rows = centres[random.integers(300, size=6000)] + random.normal(size=(6000, 384))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    vectors = Vectors(384)
    vectors.put(list(range(6000)), [quantise(row) for row in rows])
    among = np.arange(6000) % 3 > 0
    for query in rows[:20].astype(np.float32):
        exact = np.argsort(-np.where(among, rows @ query, -1))[:3]
        assert set(exact) <= set(vectors.nearest(query, among, 6))
        assert vectors.cosines(query, exact) == pytest.approx(rows[exact] @ query, abs=0.01)


@given(st.lists(st.integers(0, 5)), st.integers(1, 8))
def test_largest_agrees_with_sorting(values, count):
    by_sorting = sorted(range(len(values)), key=lambda place: (values[place], place))[-count:]
    assert sorted(largest(np.array(values), count)) == sorted(by_sorting)


@given(st.lists(st.floats(0, 1), min_size=3, max_size=3))
def test_context_never_lifts_a_hit_past_the_best(scores):
    own, neighbour = np.array(scores[:1]), np.array(scores[1:2])
    [lifted] = ranking.in_context(own, neighbour, np.array([max(scores)]))
    assert own[0] - 1e-12 <= lifted <= max(scores) + 1e-12


_KEYS = st.lists(
    st.sampled_from(["a", "ab", "b", "*", "a*", "**", "{a,b}", "?"]), min_size=1, max_size=4
).map("/".join)


@given(_KEYS, _KEYS)
def test_anchors_miss_no_overlap(claimed, tied):
    terms, anchor = anchors.search_terms(claimed), anchors.anchor(tied)
    is_found = anchor in terms["above"] or terms["low"] <= anchor < terms["high"]
    assert is_found or not overlap(claimed, tied)
