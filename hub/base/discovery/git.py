"""Run git for an answer, and check that it is new enough."""

import os
import re
import subprocess

from hub.errors import Invalid

LEAST_VERSION = (2, 31)
_UNKNOWN_OPTION = 129  # Git's exit status for an option that it lacks.
# Reading must not take the index lock from the agent's own git command, or go to the network.
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def git(folder: str, *arguments: str) -> str | None:
    """What git prints, or None if it fails. Raises if it fails for being too old."""
    status, output = _run("-C", folder, *arguments)
    if status == _UNKNOWN_OPTION and (problem := git_problem()):
        raise Invalid(problem, "git_version")
    return output if status == 0 else None


def git_problem() -> str:
    """Empty if the installed git will do."""
    needed = f"Baton needs git {LEAST_VERSION[0]}.{LEAST_VERSION[1]} or later"
    status, output = _run("--version")
    if status is None:
        return f"{needed}, and finds none. Install git."
    version = re.search(r"(\d+)\.(\d+)\S*", output)
    if version and (int(version[1]), int(version[2])) < LEAST_VERSION:
        return f"{needed}, and this is {version[0]}. Upgrade git."
    return ""


def git_names(folder: str, command: str, *arguments: str) -> list[str]:
    """The file names that a listing command prints."""
    return (git(folder, command, "-z", *arguments) or "").split("\0")[:-1]


def visible_files(folder: str, *pathspecs: str) -> list[str]:
    """The files under `folder` that git tracks or does not ignore."""
    return git_names(folder, "ls-files", "-co", "--exclude-standard", "--", *pathspecs)


def changed_files(folder: str, *arguments: str) -> list[str]:
    """The names in a diff, from the top of the work tree, with both names of a move."""
    return git_names(folder, "diff", "--name-only", "--no-renames", "--no-relative", *arguments)


def literal(path: str) -> str:
    return f":(top,literal){path}"


def _run(*arguments: str) -> tuple[int | None, str]:
    """The exit status, which is None if git cannot be started, and the output."""
    try:
        done = subprocess.run(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | _READ_ONLY,
        )
    except (OSError, ValueError):
        return None, ""
    return done.returncode, os.fsdecode(done.stdout).rstrip("\r\n")
