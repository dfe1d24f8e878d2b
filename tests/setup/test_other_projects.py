"""A command refuses a path whose owner it would look for in the wrong project."""

import pytest

from tests.hooks.chats import Claude
from tests.setup.machine import PROJECT, write
from tests.support.git import git, make_repository


@pytest.fixture
def dev(machine, lite_hub):
    machine.env |= {"BATON_URL": lite_hub.url, "BATON_TOKEN": lite_hub.token}
    return machine


@pytest.fixture
def worktree(dev):
    """A worktree inside the repository, on a branch that names the project `store`."""
    dev.baton("setup", "claude-code")
    git(dev.repository, "worktree", "add", "next")
    return write(dev.repository / "next/.baton.toml", 'project = "store"\n').parent


def test_a_worktree_that_names_another_project_is_refused(dev, worktree):
    assert "project store" in dev.baton("claim", "next/app.py", status=2).stderr


def test_two_names_of_a_renamed_project_are_one_project(dev, worktree):
    dev.baton("todo", "add", "Make the project")
    dev.baton("projects", "rename", PROJECT, "store")

    dev.baton("claim", "next/app.py")

    assert Claude(worktree, dev.env).edit("app.py").denial


def test_an_inner_repository_with_its_own_project_is_refused_before_setup_too(dev):
    inner = make_repository(dev.repository / "tools", "https://git.example.test/acme/tools")
    dev.baton("claim", "app.py", cwd=inner)

    assert "acme/tools" in dev.baton("claim", "tools/app.py", status=2).stderr


def test_a_submodule_with_a_project_file_keeps_its_project_until_setup(dev):
    library = make_repository(dev.home / "lib")
    git(dev.repository, "-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    inner = write(dev.repository / "lib/.baton.toml", 'project = "library"\n').parent
    dev.baton("todo", "add", "Keep me", "-p", "library")

    assert "Keep me" in dev.baton("todo", cwd=inner).stdout
    assert "project library" in dev.baton("claim", "lib/app.py", status=2).stderr
