"""The record that lets the hook act in a repository.

It lives in git's own folder: no commit or clone can carry it, every worktree shares it, and it
moves with the repository.
"""

from __future__ import annotations

import os

from hub.base.discovery import fastjson
from hub.base.discovery.hub_address import setting
from hub.base.discovery.layout import WorkTree, find_work_tree, nearest_with, read_text

VERSION = 1
RECORD = "baton.json"
RECORD_OUTSIDE_GIT = ".baton-folder.json"


class Checkout:
    """One work tree of an enrolled repository, or an enrolled folder outside git."""

    def __init__(self, top: str, tree: WorkTree | None, project: str, extract: bool) -> None:
        self.top = top  # As the caller spelt it, perhaps through a symlink.
        self.root = os.path.realpath(top)
        self.tree = tree
        self.project = project
        self.extract = extract

    def position(self) -> tuple[str | None, str | None]:
        return self.tree.position() if self.tree else (None, None)

    def branch(self) -> str | None:
        return self.position()[0]


def find_checkout(folder: str) -> Checkout | None:
    top, tree, path = _locate(folder)
    record = fastjson.load(path)
    if record is None:
        if tree and tree.is_submodule:
            return find_checkout(os.path.dirname(top))
        return None
    if record.get("version") != VERSION or not isinstance(record.get("project"), str):
        raise ValueError(f"{path} is not a version {VERSION} record; run `baton setup` again")
    project = setting("PROJECT") or _committed_name(top, tree, record["project"])
    return Checkout(top, tree, project, record.get("extract") is True)


def record_path(folder: str) -> str:
    return os.path.realpath(_locate(os.path.realpath(folder))[2])


def record_text(project: str, *, extract: bool = False) -> str:
    record = {"version": VERSION, "project": project, "extract": extract}
    return fastjson.dumps(record).decode() + "\n"


def _committed_name(top: str, tree: WorkTree | None, recorded: str) -> str:
    """A `.baton.toml` that arrives after enrolment wins, as it does for every `baton` command."""
    main = os.path.join(tree.common_dir, "..") if tree else top
    for folder in (top, main):
        if text := read_text(os.path.join(folder, ".baton.toml")):
            if any(_plainly_names(line, recorded) for line in text.splitlines()):
                return recorded  # The usual case needs no parser, whose import is slow.
            import tomllib

            try:
                settings = tomllib.loads(text)
            except tomllib.TOMLDecodeError:
                return recorded  # Such as in the middle of a merge. Commands report it.
            name = {key.lower(): value for key, value in settings.items()}.get("project")
            return name.strip() if isinstance(name, str) and name.strip() else recorded
    return recorded


def _plainly_names(line: str, project: str) -> bool:
    key, _, value = line.partition("#")[0].lower().partition("=")
    return (key.strip(), value.strip().strip("'\"")) == ("project", project.lower())


def _locate(folder: str) -> tuple[str, WorkTree | None, str]:
    folder = os.path.abspath(folder)
    if tree := find_work_tree(folder):
        return tree.top, tree, os.path.join(tree.common_dir, RECORD)
    top = nearest_with(RECORD_OUTSIDE_GIT, folder) or folder
    return top, None, os.path.join(top, RECORD_OUTSIDE_GIT)
