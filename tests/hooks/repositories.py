"""Real git repositories for tests."""

import os
import subprocess
from pathlib import Path

from hub.base.discovery.checkout import find_checkout
from hub.base.discovery.project_files import record_text

ISOLATED = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Dev",
    "GIT_AUTHOR_EMAIL": "dev@example.test",
    "GIT_COMMITTER_NAME": "Dev",
    "GIT_COMMITTER_EMAIL": "dev@example.test",
}


def git(folder, *arguments, check=True, env=None):
    return subprocess.run(
        ["git", *map(str, arguments)],
        cwd=folder,
        env=os.environ | ISOLATED | (env or {}),
        check=check,
        capture_output=True,
        text=True,
    )


def write(folder, name, text="changed\n"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def commit(folder, message="Change"):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", message)


def repository(folder, files=("src/cart.py", "src/old.py", "src/deep/only.py", "README.md")):
    for name in files:
        write(folder, name, "total = 0\n")
    git(folder, "init", "-b", "main")
    commit(folder, "Start")
    return folder


def enrol(folder, project="shop", **options):
    Path(find_checkout(str(folder)).record_file).write_text(record_text(project, **options))
    return folder
