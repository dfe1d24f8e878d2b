import threading

import pytest

from hub.errors import Invalid
from tests.brain.samples import UNRELATED, texts
from tests.brain.services import embeddings, service
from tests.support.hubs import ThreadHub, until
from tests.support.needs import require
from tests.support.tiers import by_tier


@pytest.mark.slow
def test_the_default_model_finds_by_meaning_and_tells_known_from_unknown(tmp_path):
    with ThreadHub(tmp_path / "home", BATON_EMBEDDINGS="local") as hub:
        rose = hub.boot("rose")
        for text in ("rotate signing keys monthly", "keys to the office", *UNRELATED):
            rose.remember(text=text)
        until(lambda: rose.search_index(wait=5).done, "the model", seconds=250)
        require(rose.search_index().state == "ready", "the embedding model")

        def best(query):
            return rose.recall(query=query, limit=1).results[0]

        known = rose.recall(query="rotate signing keys monthly", min_score=0.75)
        assert texts(known) == ["rotate signing keys monthly"] and known.results[0].score > 0.99
        assert best("antivirus check on attachments").text == "Uploads are scanned for viruses"
        assert best("we hash passwords using argon2").score >= 0.75
        assert best("passwords must have twelve characters").score < 0.75
        assert rose.recall(query="xqzv blorp wibble", min_score=0.3).results == []
        for vague in ("the", '"AND ( *', "?!"):
            assert rose.recall(query=vague, min_score=0.2).results == []
        rose.remember(text="My automobile broke down")
        assert best("car trouble").text == "My automobile broke down"
        until(lambda: "words and meaning" in rose.status().search)


def test_without_the_model_search_runs_on_words_and_status_says_so(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    with ThreadHub(tmp_path / "home", BATON_EMBEDDINGS="local", **offline) as hub:
        rose = hub.boot("rose")
        rose.remember(text="rotate signing keys")
        found = rose.recall(query="rotate signing keys")
        assert (found.mode, found.results[0].score) == ("words", 1)
        assert rose.search_index(wait=50).state == "offline"
        until(lambda: "is offline" in rose.status().search)
        assert "words only" in hub.cli("status").stdout


def test_vectors_are_stored_once_and_a_new_model_replaces_them(tmp_path, database_url):
    def answer(body):
        return embeddings(body, 200 if body["model"] == "small" else 300)

    def run(model):
        settings = {"BATON_EMBEDDINGS": api.url, "BATON_EMBEDDINGS_MODEL": model}
        return ThreadHub(tmp_path / "home", database_url, BATON_EMBEDDINGS_KEY="k1", **settings)

    with service(answer) as api:
        with run("small") as hub:
            rose = hub.boot("rose")
            rose.remember(text="the car")
            rose.remember(text="the doctor")
            assert rose.search_index(wait=50).pending == 0
        for model in ("small", "large"):
            with run(model) as hub:
                assert texts(hub.api.recall(project="shop", query="automobile")) == ["the car"]
    embedded = [r.body["model"] for r in api.requests if "the car" in r.body["input"]]
    assert embedded == ["small", "large"]
    assert {(r.path, r.headers["Authorization"]) for r in api.requests} == {
        ("/v1/embeddings", "Bearer k1")
    }


@pytest.mark.slow
def test_a_service_that_hangs_delays_no_write_boot_or_claim(tmp_path):
    released = threading.Event()

    def answer(body):
        released.wait()
        return embeddings(body)

    with service(answer) as api, ThreadHub(tmp_path / "home", BATON_EMBEDDINGS=api.url) as hub:
        until(lambda: api.requests)
        hub.boot("rose").remember(text="the car stalls", files=["car.py"])
        bo = hub.boot("bo", task="car")
        assert "stalls" in bo.briefing and bo.claim(paths=["car.py"]).notes
        assert bo.recall(query="car").mode == "words"
        released.set()
        bo.search_index(wait=50)
        assert texts(bo.recall(query="automobile")) == ["the car stalls"]


def test_search_outlives_a_failing_service_and_a_text_that_it_refuses(tmp_path):
    faults = []

    def answer(body):
        if faults:
            return faults[0]
        return (400, {}) if "poison" in body["input"] else embeddings(body)

    with service(answer) as api, ThreadHub(tmp_path / "home", BATON_EMBEDDINGS=api.url) as hub:
        rose = hub.boot("rose")
        rose.remember(text="the car")
        rose.search_index(wait=50)
        nonsense = [(200, {"data": []}), (200, "nonsense"), embeddings({"input": ["x"]}, 7)]
        # The hub waits twice as long after each fault.
        for fault in [(500, {}), *by_tier(quick=[], full=nonsense)]:
            faults[:] = [fault]
            found = rose.recall(query="car")
            assert (found.mode, texts(found)) == ("words", ["the car"])
            faults.clear()
            until(lambda: rose.search_index().state == "ready")
        rose.remember(text="poison")
        rose.remember(text="the doctor")
        assert rose.search_index(wait=50).pending == 0
        assert texts(rose.recall(query="physician")) == ["the doctor"]
        assert rose.recall(query="poison").results[0].score == 1


def test_a_mistyped_setting_is_named(tmp_path):
    with pytest.raises(Invalid, match="BATON_EMBEDDINGS"):
        ThreadHub(tmp_path / "home", BATON_EMBEDDINGS="ollama").start()
