"""Baton on a platform where the markers in pyproject.toml leave a package out."""

import pyrage
import pytest

from tests.support.git import git
from tests.support.hubs import ProcessHub, run_baton, until

pytestmark = pytest.mark.slow


@pytest.fixture
def bare_hub(tmp_path):
    """A hub, with its commands and child processes, that cannot import the optional packages."""
    (site := tmp_path / "site").mkdir()
    hidden = "import sys; sys.modules.update(pyrage=None, onnxruntime=None, Stemmer=None)"
    (site / "sitecustomize.py").write_text(hidden)
    with ProcessHub(tmp_path / "home", PYTHONPATH=str(site), BATON_EMBEDDINGS="") as hub:
        yield hub


def test_search_runs_on_words_and_says_what_it_lacks(bare_hub):
    rose = bare_hub.boot("rose")
    rose.remember(text="rotate the signing keys")
    found = rose.recall(query="rotating a key")
    assert (found.mode, found.results[0].text) == ("words", "rotate the signing keys")
    until(lambda: "onnxruntime is not installed" in rose.status().search)


def test_what_is_to_be_encrypted_is_refused_and_never_written_plain(bare_hub, tmp_path):
    bare_hub.boot("rose").remember(text="the merger is in May")
    key = pyrage.x25519.Identity.generate().to_public()
    (checkout := tmp_path / "shop").mkdir()
    git(checkout, "init")
    sync = "sync", "--project", "shop"

    for command in (["keygen"], ["backup", "a", "--recipient", key], [*sync, "--recipient", key]):
        assert "Encryption is unavailable" in bare_hub.cli(*command, cwd=checkout, status=2).stderr
    assert git(checkout, "status", "--porcelain", "--ignored") == ""

    bare_hub.cli("backup", "plain", cwd=checkout)
    bare_hub.cli(*sync, cwd=checkout)

    # A teammate, who has pyrage, turns encryption on.
    run_baton(*sync, "--recipient", key, env=bare_hub.env | {"PYTHONPATH": ""}, cwd=checkout)
    before = sorted(checkout.glob(".baton/**/*"))
    bare_hub.boot("rose").remember(text="the merger is off")
    assert "Encryption is unavailable" in bare_hub.cli(*sync, cwd=checkout, status=2).stderr
    assert sorted(checkout.glob(".baton/**/*")) == before != []
