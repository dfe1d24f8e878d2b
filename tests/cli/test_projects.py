"""Which project a folder belongs to."""

import json

import pytest

from hub.base.discovery.checkout import find_checkout
from hub.base.discovery.naming import find_project
from hub.errors import Invalid
from tests.support.git import git, make_repository


def project_of(folder):
    return find_project(find_checkout(str(folder)), dict)


@pytest.mark.parametrize("remote", [None, "git@git.example.test:acme/shop.git"])
def test_worktrees_and_subfolders_share_a_project(tmp_path, remote):
    shop = make_repository(tmp_path / "shop", remote)
    others = [tmp_path / "shop-fix", shop / ".claude/worktrees/w1"]
    for worktree in others:
        git(shop, "worktree", "add", worktree)
    others.append(shop / "packages/ui")
    others[-1].mkdir(parents=True)
    assert {project_of(folder) for folder in others} == {project_of(shop)}


def test_unrelated_folders_of_one_name_do_not(tmp_path):
    folders = [make_repository(tmp_path / owner / "api") for owner in ("acme", "zeta")]
    folders.append(tmp_path / "plain/api")
    folders[-1].mkdir(parents=True)
    assert len({project_of(folder) for folder in folders}) == 3


@pytest.mark.parametrize(
    "remote",
    [
        "git@git.example.test:Old/shop.git",
        "https://ana:secret@git.example.test/old/shop",
        "ssh://git@git.example.test:2222/old/shop.git/",
    ],
)
def test_a_remotes_spelling_changes_nothing(tmp_path, remote):
    assert project_of(make_repository(tmp_path / "x", remote)) == "git.example.test/old/shop"


def test_clones_of_a_local_repository_share_its_project(tmp_path):
    origin = make_repository(tmp_path / "origin")
    git(tmp_path, "clone", origin, "copy")
    assert project_of(tmp_path / "copy") == project_of(origin)


def test_history_stays_attached_when_the_remote_is_renamed(lite_hub, tmp_path):
    shop = make_repository(tmp_path / "shop", "git@git.example.test:old/shop.git")
    detect = {"env": {"BATON_PROJECT": ""}, "cwd": shop}
    lite_hub.cli("todo", "add", "keep me", **detect)
    git(shop, "remote", "set-url", "origin", "https://git.example.test/new/store.git")

    listed = lite_hub.cli("todo", "--json", **detect)

    assert json.loads(listed.stdout)["todos"][0]["text"] == "keep me"
    assert ".baton.toml" in listed.stderr


@pytest.mark.parametrize(
    "content", [b'project = "Orchard"', b'\xef\xbb\xbf# ours\r\n\r\nProject="orchard" # note\r\n']
)
def test_the_project_file_comes_first(tmp_path, content):
    shop = make_repository(tmp_path / "shop", "git@git.example.test:acme/shop.git")
    (shop / ".baton.toml").write_bytes(content)
    assert project_of(shop) == "orchard"


@pytest.mark.parametrize("content", ["project = orchard", "name = 'x'", "project = 1"])
def test_a_bad_project_file_is_named(tmp_path, content):
    (tmp_path / ".baton.toml").write_text(content)
    with pytest.raises(Invalid, match=r"\.baton\.toml"):
        project_of(tmp_path)
