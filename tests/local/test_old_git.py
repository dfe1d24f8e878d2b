"""A git that is too old is named, wherever it would fail or give a wrong answer."""

import os
import shutil

import pytest

from tests.hooks.chats import HOOK
from tests.hooks.repositories import write

# As old versions do, it refuses the option that it lacks, but `rev-parse` prints it back.
OLD_GIT = """#!/bin/sh
case "$*" in
--version) echo "git version {version}"; exit ;;
*--path-format=*) printf '%s\\n' --path-format=absolute "$PWD" .git .git/hooks; exit ;;
*{lacks}*) exit 129 ;;
esac
exec '{git}' "$@"
"""


@pytest.fixture
def old_git(tmp_path):
    def install(version, lacks):
        script = OLD_GIT.format(version=version, lacks=lacks, git=shutil.which("git"))
        write(tmp_path, "old/git", script)
        (tmp_path / "old/git").chmod(0o755)
        return {"PATH": f"{tmp_path / 'old'}{os.pathsep}{os.environ['PATH']}"}

    return install


@pytest.mark.slow
def test_setup_and_doctor_name_the_least_version(laptop, old_git):
    old, named = old_git("2.30.2", "--path-format"), "needs git 2.31 or later, and this is 2.30.2"
    assert named in laptop.baton("setup", "git", status=2, **old).stderr
    assert named in laptop.baton("setup", "claude-code", **old).stderr
    assert named in laptop.doctor(**old)["git"]["message"]
    laptop.baton("setup", "--remove", **old)


def test_an_option_that_git_lacks_does_not_pass_for_an_empty_answer(laptop, old_git):
    laptop.baton("start")
    laptop.chat().edit("src/cart.py")
    chat = laptop.chat(**old_git("2.25.1", "--no-relative"))
    assert "needs git 2.31" in chat.tool(chat.before, "Bash", {"command": "git stash"}).warning
    chat.shell(f"'{HOOK}' git")
    assert "unchecked, because Baton needs git 2.31" in chat.ran.stderr

    older = old_git("2.20.1", "--show-current")
    laptop.baton("claim", "a.py", **older)  # A command reads the branch from git's files.
    assert "needs git 2.31" in laptop.doctor(**older)["git"]["message"]
