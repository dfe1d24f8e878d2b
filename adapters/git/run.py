"""Run git for an answer."""

import os
import subprocess

from hub.base.discovery.git_version import UNKNOWN_OPTION, require_git

# Reading must not take the index lock from the agent's own git command, or go to the network.
QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def git(folder: str, *arguments: str) -> str | None:
    """What git prints, or None if it fails. Raises if it fails for being too old."""
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | QUIET,
        )
    except (OSError, ValueError):
        return None
    if done.returncode == UNKNOWN_OPTION:
        require_git()
    return None if done.returncode else os.fsdecode(done.stdout).rstrip("\n")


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
