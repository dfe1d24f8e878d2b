"""Give a checkout its project's first name, and say when other clones would get another."""

import os
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path

from hub.base.discovery import remotes
from hub.base.discovery.checkout import Checkout, find_checkout
from hub.base.discovery.project_files import PROJECT_FILE
from hub.base.names import fold
from hub.errors import Invalid

HubProjects = Callable[[], Mapping[str, str]]
"""Asks the hub for every name that reaches a project, each with that project's present name."""

_LONGEST_CHAIN_OF_CLONES = 8


def find_project(checkout: Checkout, hub_projects: HubProjects) -> str:
    """The project that the checkout has joined, or else the one that it would join."""
    if joined := _joined_project(checkout):
        return joined
    name, literal_name = _names_by_remote(checkout)
    # Baton 0.1 took a remote's address literally. A new clone joins the history under that name.
    if literal_name != name and literal_name in hub_projects():
        return literal_name
    return name or _name_by_folder(checkout)


def keep_name(checkout: Checkout, project: str) -> None:
    """Save a repository's first name, so that a moved remote or folder starts no empty project."""
    file = checkout.kept_name_file
    if file and not checkout.joined_project() and os.access(os.path.dirname(file), os.W_OK):
        Path(file).write_text(f"{project}\n", encoding="utf-8")


def clones_warning(checkout: Checkout, project: str, hub_projects: HubProjects) -> str:
    """What to do if other clones of this repository would work in another project; or ""."""
    name = "" if checkout.project_file else _names_by_remote(checkout)[0]
    if name in ("", project):
        return ""
    known = hub_projects()
    if known.get(name, name) == known.get(project, project):
        return ""
    situation = f"This repository's project is {project}, but other clones may use {name}."
    commit = f'commit {PROJECT_FILE} with: project = "{project}"'
    if name in known:
        return f"{situation} To join them, run `baton setup -p {name}`. To keep yours, {commit}"
    if project in known:
        return f"{situation} Run `baton projects rename {project} {name}`, or {commit}"
    return f"{situation} To keep them together, {commit}"


def subfolder_warning(checkout: Checkout, folder: str, project: str) -> str:
    """Why a project file between `folder` and the top of the checkout is not used; or ""."""
    start = Path(folder).resolve()
    for parent in (start, *start.parents):
        # A submodule's file is meant for its other clones.
        if parent == checkout.path or (parent / ".git").exists():
            break
        if (file := parent / PROJECT_FILE).is_file():
            return (
                f"{file} is not used. A checkout has one project, here {project}, or its files "
                f"could have two owners. Move the file to {checkout.root}, or delete it."
            )
    return ""


def _joined_project(checkout: Checkout) -> str:
    try:
        return fold(checkout.joined_project())
    except ValueError as error:
        raise Invalid(str(error)) from None


def _names_by_remote(checkout: Checkout, clones: int = 0) -> tuple[str, str]:
    """The name that all clones share, and the one that the address literally gives; or blanks."""
    tree = checkout.tree
    if tree is None or not (written := remotes.remote_url(tree)):
        return "", ""
    literal = remotes.host_and_path(written) or _name_by_path(_local_remote(checkout, written))
    url = remotes.without_shorthand(tree, written)
    if name := remotes.host_and_path(url):
        return remotes.usual_spelling(name), literal
    folder = _local_remote(checkout, url)
    origin = find_checkout(str(folder))
    if origin.tree is None or origin.path != folder or clones == _LONGEST_CHAIN_OF_CLONES:
        return _name_by_path(folder), literal
    name = _joined_project(origin) or _names_by_remote(origin, clones + 1)[0]
    return name or _name_by_folder(origin), literal


def _local_remote(checkout: Checkout, url: str) -> Path:
    return _without_dot_git((checkout.path / url.removeprefix("file://")).resolve())


def _name_by_folder(checkout: Checkout) -> str:
    if checkout.tree is None:
        return _name_by_path(checkout.path)
    folder = checkout.tree.common_dir
    if ".jj" in Path(folder).parts:
        folder = checkout.tree.main
    return _name_by_path(_without_dot_git(Path(folder).resolve()))


def _name_by_path(folder: Path) -> str:
    """The digest keeps unrelated folders of one name apart."""
    digest = sha256(os.fsencode(fold(str(folder)))).hexdigest()[:6]
    return f"{fold(folder.name).removesuffix('.git').lstrip('~!')}-{digest}"


def _without_dot_git(folder: Path) -> Path:
    return folder.parent if folder.name == ".git" else folder
