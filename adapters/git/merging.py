"""Whether a checkout has the change that someone made to a file on another branch."""

import os

from hub.base.discovery.git import changed_files, git, literal
from hub.base.discovery.layout import find_work_tree


def is_unmerged(root: str, path: str, branch: str, base: str, origin: str) -> bool:
    """The edit was made on top of the commit `base`, in `origin` if that is on this machine."""
    file, ref = literal(path), f"refs/heads/{branch}"
    there = find_work_tree(origin) if os.path.isdir(origin) else None
    if there is None:
        refs = git(root, "for-each-ref", "--format=%(objectname)", ref, f"refs/remotes/*/{branch}")
        if any(_lacks(root, tip, path) for tip in set((refs or "").split())):
            return True
        # A checkout of this machine that is gone took any uncommitted edit with it.
        return not origin and not _pulled_a_change(root, base, file)
    still_there = there.position()[0] == branch and not os.path.samefile(origin, root)
    if still_there and git(origin, "status", "--porcelain", "--", file):
        return True
    tip = git(origin, "rev-parse", "--verify", ref)
    if tip is None:
        return False
    if git(root, "cat-file", "-e", tip) is None:  # Another clone's, and not fetched.
        return not base or bool(changed_files(origin, base, tip, "--", file))
    return _lacks(root, tip, path)


def _pulled_a_change(root: str, base: str, file: str) -> bool:
    """Another machine's edit may not be pushed yet. It can arrive only in a remote's commit."""
    span = f"{base}..HEAD" if base else "HEAD"
    local = git(root, "rev-list", span, "--not", "--remotes", "--", file)
    return local != git(root, "rev-list", span, "--", file)


def _lacks(root: str, tip: str, path: str) -> bool:
    file = literal(path)
    if not changed_files(root, f"HEAD...{tip}", "--", file):
        return False
    if not changed_files(root, "HEAD", tip, "--", file):
        return False
    # A squash or rebase brings the content without the commits.
    return not git(root, "log", "-1", f"--find-object={tip}:{path}", f"{tip}..HEAD", "--", file)
