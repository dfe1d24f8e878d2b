"""A backup or restore that is killed leaves no copy, which `erase` could never reach."""

import signal
import sys

import pyrage
import pytest

from tests.support.hubs import ThreadHub, run_baton

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the draft has a name")


@pytest.fixture
def dying_in(tmp_path_factory):
    """Variables with which Python is killed when it calls a function."""

    def variables(function):
        site, module = tmp_path_factory.mktemp("site"), function.partition(".")[0]
        kill = f"lambda *_, **__: os.kill(os.getpid(), {signal.SIGKILL:d})"
        (site / "sitecustomize.py").write_text(f"import os, {module}; {function} = {kill}")
        return {"PYTHONPATH": str(site)}

    return variables


def copies_in(folder):
    """Every file but those that a hub keeps."""
    own = ("baton.db", "search.", "hub.", "database.json", ".gitignore")
    return [p for p in folder.rglob("*") if p.is_file() and not p.name.startswith(own)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("moment", "encrypted", "downloaded"),
    [
        ("gzip.GzipFile.close", True, False),
        ("pyrage.encrypt_io", True, False),
        ("pyrage.encrypt_io", True, True),
        ("os.fsync", False, False),
    ],
)
def test_a_killed_backup(lite_hub, tmp_path, dying_in, moment, encrypted, downloaded):
    lite_hub.boot("rose").handoff(summary="secret plans")
    options = ["--recipient", pyrage.x25519.Identity.generate().to_public()] if encrypted else []
    env = {**(lite_hub.env if downloaded else lite_hub.settings.environ), **dying_in(moment)}
    run_baton("backup", tmp_path / "backup", *options, env=env, status=-signal.SIGKILL)
    assert copies_in(tmp_path) == []


def test_a_backup_that_is_killed_on_the_hub_spares_the_hub(tmp_path, dying_in):
    with ThreadHub(tmp_path / "home", **dying_in("gzip.GzipFile.close")) as hub:
        rose = hub.boot("rose")
        assert "was killed" in hub.cli("backup", tmp_path / "backup", status=2).stderr
        assert rose.claim(paths=["a.py"]).granted
    assert copies_in(tmp_path) == []


def test_a_killed_restore(lite_hub, tmp_path, dying_in):
    lite_hub.boot("rose").handoff(summary="secret plans")
    key = lite_hub.cli("keygen").stdout.strip()
    lite_hub.cli("backup", tmp_path / "backup", "--recipient", key)
    restored = ThreadHub(tmp_path / "restored")
    command = "restore", tmp_path / "backup", "--identity", lite_hub.home / "identity.txt"

    env = {**restored.settings.environ, **dying_in("asyncio.run")}
    run_baton(*command, env=env, status=-signal.SIGKILL)

    assert list(restored.home.iterdir()) == []


def test_a_hub_removes_the_copies_that_the_first_release_left(tmp_path):
    left, foreign = tmp_path / "scratch-k2_x9abc/backup.db", tmp_path / "scratch-thoughts/mine.txt"
    for file in (left, foreign):
        file.parent.mkdir()
        file.write_text("secret plans")
    with ThreadHub(tmp_path):
        assert not left.parent.exists() and foreign.exists()


def test_a_killed_export(lite_hub, tmp_path, dying_in):
    lite_hub.boot("rose").handoff(summary="secret plans")
    command = "export", "--output", tmp_path / "ledger.jsonl"
    lite_hub.cli(*command, env=dying_in("os.fsync"), status=-signal.SIGKILL)
    assert copies_in(tmp_path) == []
