"""The tutorial's commands, typed into one shell in a new home, print what the page shows."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

PAGE = Path(__file__).parent.parent / "docs/tutorial.md"
HOME_ON_THE_PAGE = "/home/ada"
END_OF_OUTPUT = "<end of output>\n"

ID = re.compile(r"\bs-[0-9a-z]{16}\b|\b[chmt]-[0-9a-z]{10}\b|(?<=Root )\S{43}=")
TIME = re.compile(r"(\d{4}-\d\d-\d\d )?\d\d:\d\d(:\d\d)?|just now|\b\d+ (s|min)\b( ago)?")


def steps():
    """Each command of the page, with the output under it."""
    blocks = re.findall(r"^```console\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)


@contextmanager
def terminal(home):
    """A function that types a command into a new user's shell, and returns what it printed."""
    (home / ".gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.test\n")
    programs = Path(sys.executable).parent
    env = {"HOME": str(home), "PATH": f"{programs}:{os.environ['PATH']}", "BATON_PORT": "0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["sh"], cwd=home, env=env, encoding="utf-8", **pipes) as shell:

        def enter(command):
            shell.stdin.write(f"{{ {command}\n}} </dev/null; printf '{END_OF_OUTPUT}'\n")
            shell.stdin.flush()
            printed = ""
            while not printed.endswith(END_OF_OUTPUT):
                line = shell.stdout.readline()
                assert line, f"The shell ended at: {command}"
                printed += line
            return printed.removesuffix(END_OF_OUTPUT).replace(str(home), HOME_ON_THE_PAGE)

        try:
            yield enter
        finally:
            enter('[ -z "$BATON_HOME" ] || baton stop')


def follow(steps, enter):
    """Do as a reader does: where the page has an id, use the one that was printed in its place."""
    real_ids = {}

    def with_real_ids(text):
        return ID.sub(lambda found: real_ids.get(found[0], found[0]), text)

    for command, shown in steps:
        printed = enter(with_real_ids(command))
        for on_the_page, real in zip(ID.findall(shown), ID.findall(printed), strict=False):
            if real not in real_ids.values():
                real_ids.setdefault(on_the_page, real)
        assert TIME.sub("TIME", printed) == TIME.sub("TIME", with_real_ids(shown)), command


def test_the_tutorial_prints_what_it_shows(tmp_path):
    typed = re.findall(r"^\$ (.*)", PAGE.read_text("utf-8"), re.M)
    assert [command for command, _ in steps()] == typed != []
    with terminal(tmp_path) as enter:
        follow(steps(), enter)


@pytest.mark.parametrize(
    "wrong",
    [
        [("echo Released 2 leases.", "Released 1 lease.\n")],
        [("no-such-command", "")],
        [("echo t-0000000000 t-1111111111", "t-aaaaaaaaaa t-aaaaaaaaaa\n")],
        [("echo t-0000000000", "t-aaaaaaaaaa\n"), ("echo t-0000000000", "t-bbbbbbbbbb\n")],
    ],
    ids=["other words", "an error", "two ids shown as one", "one id shown as two"],
)
def test_a_page_that_is_wrong_fails(wrong, tmp_path):
    with terminal(tmp_path) as enter, pytest.raises(AssertionError, match=wrong[-1][0]):
        follow(wrong, enter)
