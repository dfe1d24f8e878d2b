"""Read a repository's layout from its files, since running git would cost more than the hook."""

from __future__ import annotations

import os


class WorkTree:
    def __init__(self, top: str) -> None:
        self.top = top
        self.git_dir = os.path.join(top, ".git")
        if link := read_text(self.git_dir):
            self.git_dir = os.path.join(top, link.removeprefix("gitdir: "))
        shared = read_text(os.path.join(self.git_dir, "commondir"))
        self.common_dir = os.path.join(self.git_dir, shared) if shared else self.git_dir
        self.is_submodule = bool(link) and not shared and "/modules/" in link.replace("\\", "/")

    def position(self) -> tuple[str | None, str | None]:
        """The current branch (None when detached) and commit (None before the first)."""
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
    top = nearest_with(".git", folder)
    return WorkTree(top) if top else None


def nearest_with(name: str, folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, name)):
        folder, child = os.path.split(folder)
        if not child:
            return None
    return folder


def read_text(path: str) -> str:
    """A small file's text without the space around it, or "" if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).removeprefix("\ufeff").strip()
    except OSError:
        return ""
