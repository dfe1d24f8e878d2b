"""The checkout that a folder is in, and the project that it has joined.

Hooks, the commit gate, commands and the bridge all ask here, since two answers would give a file
two owners. It runs before every edit, so it only reads files and imports nothing slow.
"""

from __future__ import annotations

import os

from hub.base.discovery.hub_address import setting
from hub.base.discovery.layout import WorkTree, find_work_tree, nearest_with, read_text
from hub.base.discovery.project_files import (
    KEPT_NAME_FILE,
    PROJECT_FILE,
    RECORD,
    RECORD_OUTSIDE_GIT,
    Enrolment,
    first_existing,
    read_project_file,
    read_record,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

_MARKS_OF_A_TOP = (".git", ".jj", RECORD_OUTSIDE_GIT)


class Checkout:
    """One work tree of a repository, with its submodules; or a folder outside any repository."""

    def __init__(self, top: str, tree: WorkTree | None) -> None:
        self.top = top  # As the caller spelt it, perhaps through a symlink.
        self.root = os.path.realpath(top)
        self.tree = tree

    @property
    def path(self) -> Path:
        from pathlib import Path

        return Path(self.root)

    @property
    def uses_git(self) -> bool:
        """Whether git commands work here. In a workspace that only jj knows, they do not."""
        return bool(self.tree and self.tree.git_dir)

    @property
    def can_enrol(self) -> bool:
        """Enrolling the home folder, or one above it, would enrol everything that the user has."""
        user_home = os.path.realpath(os.path.expanduser("~"))
        return not os.path.join(user_home, "").startswith(os.path.join(self.root, ""))

    @property
    def record_file(self) -> str:
        if self.tree is None:
            return os.path.join(self.root, RECORD_OUTSIDE_GIT)
        shared = os.path.join(self.tree.common_dir, RECORD)
        if self.uses_git:
            return shared
        # Baton 0.1 enrolled a jj workspace as a plain folder.
        own, main = (os.path.join(top, RECORD_OUTSIDE_GIT) for top in (self.root, self.tree.main))
        return first_existing(own, shared, main) or shared

    @property
    def project_file(self) -> str | None:
        """This work tree's own, or else the main one's."""
        tops = (self.root, self.tree.main) if self.tree else (self.root,)
        return first_existing(*(os.path.join(top, PROJECT_FILE) for top in tops))

    @property
    def kept_name_file(self) -> str | None:
        return os.path.join(self.tree.common_dir, KEPT_NAME_FILE) if self.tree else None

    @property
    def is_enrolled(self) -> bool:
        """A damaged record still shows that the user wanted Baton here."""
        return os.path.isfile(self.record_file)

    @property
    def has_project(self) -> bool:
        """Whether any of its files names a project, as they do from the first command on."""
        kept = self.kept_name_file
        return self.is_enrolled or bool(self.project_file or (kept and os.path.exists(kept)))

    def position(self) -> tuple[str | None, str | None]:
        return self.tree.position() if self.tree else (None, None)

    def joined_project(self) -> str:
        """The name that this checkout's files give, or "". A bad project file is a ValueError."""
        try:
            enrolment = read_record(self.record_file)
        except ValueError:  # Hooks and `baton doctor` report it.
            enrolment = None
        recorded = enrolment.project if enrolment else ""
        if file := self.project_file:
            return read_project_file(file, expected=recorded)
        kept = self.kept_name_file
        return recorded or (read_text(kept) if kept else "")


class EnrolledCheckout(Checkout):
    """A checkout where `baton setup` was run, and so one where hooks act."""

    def __init__(self, checkout: Checkout, enrolment: Enrolment) -> None:
        self.top, self.root, self.tree = checkout.top, checkout.root, checkout.tree
        self.extract = enrolment.extract
        try:
            self.project = setting("PROJECT") or self.joined_project()
        except ValueError:  # Such as in the middle of a merge. Edits must still be checked.
            self.project = enrolment.project


def find_checkout(folder: str) -> Checkout:
    """The checkout around a folder, which need not exist."""
    folder = os.path.abspath(folder)
    if tree := find_work_tree(folder):
        return _with_its_superproject(tree)
    top = nearest_with(RECORD_OUTSIDE_GIT, folder) or nearest_with(PROJECT_FILE, folder)
    return Checkout(top or folder, None)


def find_enrolled(folder: str) -> EnrolledCheckout | None:
    """The same checkout, if it is enrolled. A damaged record is a ValueError."""
    checkout = find_checkout(folder)
    enrolment = read_record(checkout.record_file) if checkout.is_enrolled else None
    return EnrolledCheckout(checkout, enrolment) if enrolment else None


def enrolled_below(folder: str, depth: int = 2) -> list[str]:
    """The tops of the enrolled checkouts in a folder such as `code/`, or in its subfolders."""
    if depth == 0 or not Checkout(folder, None).can_enrol:
        return []
    try:
        with os.scandir(folder) as entries:
            children = sorted(e.path for e in entries if e.is_dir() and e.name[0] != ".")
    except OSError:
        return []
    found = []
    for child in children:
        if not any(os.path.exists(os.path.join(child, name)) for name in _MARKS_OF_A_TOP):
            found += enrolled_below(child, depth - 1)
        elif find_checkout(child).is_enrolled:
            found.append(child)
    return found


def offers_tools(folder: str) -> bool:
    """Whether a chat that starts in this folder gets Baton's tools."""
    return find_checkout(folder).is_enrolled or bool(enrolled_below(folder))


def _with_its_superproject(tree: WorkTree) -> Checkout:
    """A submodule is part of the repository around it, unless it already has its own project."""
    own = Checkout(tree.top, tree)
    if own.is_enrolled or not (superproject := tree.superproject()):
        return own
    outer = _with_its_superproject(superproject)
    return outer if outer.is_enrolled or (outer.can_enrol and not own.has_project) else own
