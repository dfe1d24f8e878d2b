"""Read a repository's layout from its files, since running git takes longer than a whole hook."""

from __future__ import annotations

import os


class WorkTree:
    """A git work tree, a jj workspace, or the folder of a bare repository."""

    def __init__(self, top: str, git_dir: str | None, common_dir: str, main: str = "") -> None:
        self.top = top
        self.git_dir = git_dir  # None in a workspace that only jj knows.
        self.common_dir = common_dir  # What all work trees of the repository share.
        self._main = main

    @property
    def main(self) -> str:
        """The top of the repository's first work tree, or the folder of a bare repository."""
        if self._main:
            return self._main
        common = os.path.realpath(self.common_dir)
        parent = os.path.dirname(common)
        is_its_top = os.path.realpath(_follow(os.path.join(parent, ".git"))) == common
        return parent if is_its_top else common

    def superproject(self) -> WorkTree | None:
        """The work tree that has this one as a submodule."""
        parent = os.path.dirname(self.top)
        is_first_work_tree = self.git_dir == self.common_dir
        outer = find_work_tree(parent) if is_first_work_tree and parent != self.top else None
        if outer is None or outer.git_dir is None:
            return None
        modules = os.path.join(os.path.realpath(outer.git_dir), "modules", "")
        if os.path.realpath(self.common_dir).startswith(modules):
            return outer
        # A clone that was added as a submodule afterwards keeps its own `.git` folder.
        name = os.path.relpath(self.top, outer.top).replace(os.sep, "/")
        lines = read_text(os.path.join(outer.top, ".gitmodules")).splitlines()
        return outer if f"path = {name}" in map(str.strip, lines) else None

    def name_in(self, root: str, name: str) -> str:
        """A file's name from `root`, which within a submodule lies above this work tree's top."""
        return os.path.relpath(os.path.join(self.top, name), root).replace(os.sep, "/")

    def position(self) -> tuple[str | None, str | None]:
        """The current branch (None when detached) and commit (None before the first)."""
        if self.git_dir is None:
            return None, None
        head = read_text(os.path.join(self.git_dir, "HEAD"))
        if not head.startswith("ref: "):
            return None, head or None
        ref = head.removeprefix("ref: ")
        if ref == "refs/heads/.invalid":  # The reftable format keeps refs in binary files.
            from hub.base.discovery.git import git

            branch = git(self.top, "branch", "--show-current")
            return branch or None, git(self.top, "rev-parse", "HEAD")
        commit = read_text(os.path.join(self.common_dir, ref)) or self._packed(ref)
        return ref.removeprefix("refs/heads/"), commit

    def _packed(self, ref: str) -> str | None:
        refs = read_text(os.path.join(self.common_dir, "packed-refs")) + "\n"
        before, found, _ = refs.partition(f" {ref}\n")
        return before.rpartition("\n")[2] if found else None


def find_work_tree(folder: str) -> WorkTree | None:
    """The innermost work tree around an absolute path, which need not exist."""
    folders = _upwards(folder)
    for top in folders:
        if tree := _git_work_tree(top) or _jj_workspace(top):
            return tree
    # Only now, since a work tree may hold such folders: its own `.git`, or test data.
    for top in folders:
        if _is_git_dir(top) and os.path.isdir(os.path.join(top, "objects")):
            return WorkTree(top, top, top)
    return None


def nearest_with(name: str, folder: str) -> str | None:
    return next((top for top in _upwards(folder) if os.path.exists(os.path.join(top, name))), None)


def _git_work_tree(top: str) -> WorkTree | None:
    git_dir = _follow(os.path.join(top, ".git"))
    return WorkTree(top, git_dir, _common_dir(git_dir)) if _is_git_dir(git_dir) else None


def _jj_workspace(top: str) -> WorkTree | None:
    """Each workspace leads to jj's repository, and that to the git folder with its commits."""
    link = os.path.join(top, ".jj", "repo")
    if not os.path.exists(link):
        return None
    repository = os.path.realpath(_follow(link))
    if not os.path.isdir(repository):
        return None
    git_dir = os.path.realpath(_follow(os.path.join(repository, "store", "git_target")))
    common_dir = _common_dir(_follow(git_dir)) if os.path.exists(git_dir) else repository
    return WorkTree(top, None, common_dir, main=os.path.dirname(os.path.dirname(repository)))


def _is_git_dir(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "HEAD"))


def _common_dir(git_dir: str) -> str:
    shared = read_text(os.path.join(git_dir, "commondir"))
    return os.path.join(git_dir, shared) if shared else git_dir


def _follow(path: str) -> str:
    """Git and jj put a file with a folder's path in place of a folder that lies elsewhere."""
    target = read_text(path).removeprefix("gitdir: ")
    return os.path.join(os.path.dirname(path), target) if target else path


def _upwards(folder: str) -> list[str]:
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def read_text(path: str) -> str:
    """A small file's text without the space around it, or "" if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).removeprefix("\ufeff").strip()
    except OSError:
        return ""
