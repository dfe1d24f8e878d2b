"""The state of some files of a checkout, to compare before and after a shell command."""

import os
import stat


def take(root: str, watch: list[str]) -> dict[str, str]:
    """A stamp for each file that `watch` names, or that git sees in its folders and patterns."""
    names, pathspecs = [], []
    listings: dict[str, dict[str, str]] = {}
    for leased in watch:
        fixed = leased.removesuffix("/**")
        if "*" in fixed or "?" in fixed:
            pathspecs.append(":(glob,icase)" + leased.replace("[", "\\["))
        elif os.path.isdir(os.path.join(root, name := _on_disk(root, fixed, listings))):
            pathspecs.append(f":(literal){name}")
        else:
            names.append(name)
    if pathspecs:
        from hub.base.discovery.git import visible_files

        names += visible_files(root, *pathspecs)
    return {name: stamp for name in names if (stamp := _stamp(f"{root}/{name}"))}


def _stamp(path: str) -> str:
    try:
        status = os.lstat(path)
    except OSError:
        return ""
    if stat.S_ISDIR(status.st_mode):  # A submodule.
        return ""
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"


def _on_disk(root: str, leased: str, listings: dict[str, dict[str, str]]) -> str:
    """Leases ignore letter case, and this file system may not."""
    if os.path.lexists(os.path.join(root, leased)):
        return leased
    parent, _, last = leased.rpartition("/")
    parent = parent and _on_disk(root, parent, listings)
    if parent not in listings:
        folder = os.path.join(root, parent)
        entries = os.listdir(folder) if os.path.isdir(folder) else []
        listings[parent] = {entry.casefold(): entry for entry in entries}
    return f"{parent}/{listings[parent].get(last.casefold(), last)}".lstrip("/")
