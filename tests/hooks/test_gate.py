"""The commit gate, through real `git commit`s."""

import pytest

from adapters.git.install import install_gate
from hub.base.discovery.environment import CHAT_VARIABLES
from tests.hooks.chats import HOOK, Codex, Gemini
from tests.hooks.repositories import commit, git, write


@pytest.fixture(autouse=True)
def _gated(shop, _no_real_home, monkeypatch):
    for name in (*CHAT_VARIABLES, "GEMINI_CLI"):
        monkeypatch.delenv(name, raising=False)
    install_gate(str(shop), HOOK)


def try_commit(folder, hub, *options, **variables):
    return git(folder, "commit", "-m", "Try", *options, env=hub.env | variables, check=False)


@pytest.mark.parametrize("change", ["add", "rm -f", "mv"])
def test_a_held_file_is_refused_until_it_is_released(hub, database_url, shop, change):
    rose = hub.boot("rose")
    rose.claim(paths=["src/cart.py"], reason="Adding tax")
    write(shop, "src/cart.py")
    git(shop, *change.split(), "src/cart.py", *["moved.py"] * (change == "mv"))
    refused = try_commit(shop / "src", hub)
    assert refused.returncode == 1
    assert f'src/cart.py: {rose.handle} holds it for "Adding tax"' in refused.stderr
    rose.release(paths=["**"])
    assert try_commit(shop, hub).returncode == 0


def test_only_what_the_commit_contains_counts(hub, shop):
    hub.boot("rose").claim(paths=["src/cart.py"])
    write(shop, "src/cart.py")
    write(shop, "README.md")
    assert try_commit(shop, hub, "--all").returncode == 1
    git(shop, "add", ".")
    assert try_commit(shop, hub, "README.md").returncode == 0


def test_an_agent_commits_its_own_files_and_not_anothers(hub, briefed, kind):
    mine, theirs = briefed(kind=kind), briefed(kind=kind)
    mine.call(hub, "claim", paths=["README.md"])
    mine.edit("README.md")
    mine.edit("src/cart.py")
    theirs.edit("src/old.py")
    mine.shell("git commit -am All")
    assert mine.ran.returncode == 1
    assert "src/old.py" in mine.ran.stderr
    assert "src/cart.py" not in mine.ran.stderr
    mine.shell("git commit -m Mine README.md src/cart.py")
    assert mine.ran.returncode == 0, mine.ran.stderr


@pytest.mark.parametrize("kind", [Codex, Gemini])
def test_a_commit_within_a_script_is_known_by_its_environment(briefed, shop, kind):
    chat = briefed(kind=kind)
    chat.edit("src/cart.py")
    write(shop, "release", "git commit -am Release\n")
    chat.shell("sh release", **{"CODEX_THREAD_ID" if kind is Codex else "GEMINI_CLI": chat.id})
    assert chat.ran.returncode == 0, chat.ran.stderr


def test_an_agent_that_another_started_commits_as_itself(briefed, kind):
    outer, inner = briefed(), briefed(kind=kind)
    outer.tool(outer.before, "Bash", {"command": "another-agent"})
    inner.edit("src/cart.py")
    own = {"codex": "CODEX_THREAD_ID", "gemini-cli": "GEMINI_CLI", "opencode": "BATON_CHAT"}
    value = f"opencode:{inner.id}" if kind.client == "opencode" else inner.id
    inherited = {"CLAUDE_CODE_SESSION_ID": outer.id}
    inherited[own.get(kind.client, "CLAUDE_CODE_SESSION_ID")] = value
    inner.shell("git commit -am Mine", **inherited)
    assert inner.ran.returncode == 0, inner.ran.stderr


def test_a_person_is_not_taken_for_an_agent_that_happens_to_be_busy(hub, briefed, shop):
    chat = briefed()
    chat.edit("src/cart.py")
    chat.shell("git commit --dry-run")
    chat.tool(chat.before, "Bash", {"command": "make test"})
    assert try_commit(shop, hub, "--all").returncode == 1


def test_a_person_and_a_named_session_commit_their_own_claims(hub, shop):
    hub.cli("claim", "README.md", cwd=shop)
    write(shop, "README.md")
    assert try_commit(shop, hub, "--all").returncode == 0
    rose = hub.boot("rose")
    rose.claim(paths=["src/"])
    write(shop, "src/cart.py")
    assert try_commit(shop, hub, "--all", BATON_SESSION="stale").returncode == 1
    assert try_commit(shop, hub, "--all", BATON_SESSION=rose.session).returncode == 0


def test_another_checkouts_edit_passes_but_its_claim_does_not(hub, briefed, shop, tmp_path):
    git(shop, "worktree", "add", "../fix")
    chat = briefed()
    chat.edit("src/cart.py")
    write(tmp_path / "fix", "src/cart.py", "first\n")
    assert try_commit(tmp_path / "fix", hub, "--all").returncode == 0
    chat.call(hub, "claim", paths=["src/cart.py"])
    write(tmp_path / "fix", "src/cart.py", "second\n")
    assert try_commit(tmp_path / "fix", hub, "--all").returncode == 1


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_merge_passes(hub, shop, tmp_path, how):
    git(shop, "worktree", "add", "../fix")
    write(tmp_path / "fix", "src/cart.py")
    commit(tmp_path / "fix")
    hub.boot("rose").claim(paths=["src/cart.py"])
    git(shop, "merge", how, "--no-commit", "fix")
    assert try_commit(shop, hub).returncode == 0


def test_with_the_hub_down_the_commit_passes_with_a_warning(hub, shop):
    hub.boot("rose").claim(paths=["src/cart.py"])
    hub.stop()
    write(shop, "src/cart.py")
    done = try_commit(shop, hub, "--all")
    assert (done.returncode, "this commit is unchecked" in done.stderr) == (0, True)
