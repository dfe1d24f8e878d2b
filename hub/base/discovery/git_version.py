"""The least version of git that Baton works with."""

import re
import subprocess

from hub.errors import Invalid

LEAST = (2, 31)
UNKNOWN_OPTION = 129
"""Git's exit status for an option that it lacks. Its empty output must not pass for an answer."""


def git_problem() -> str:
    """Empty if the installed git will do."""
    needed = f"Baton needs git {LEAST[0]}.{LEAST[1]} or later"
    try:
        said = subprocess.run(["git", "--version"], capture_output=True, text=True).stdout
    except OSError:
        return f"{needed}, and finds none. Install git."
    version = re.search(r"(\d+)\.(\d+)\S*", said)
    if version and (int(version[1]), int(version[2])) < LEAST:
        return f"{needed}, and this is {version[0]}. Upgrade git."
    return ""


def require_git() -> None:
    if problem := git_problem():
        raise Invalid(problem, "git_version")
