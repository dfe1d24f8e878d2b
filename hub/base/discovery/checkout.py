"""The checkout that a folder is in, and its project."""

import os
import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from hub.base.discovery.git import git as run_git
from hub.base.names import fold
from hub.errors import Invalid

PROJECT_FILE = ".baton.toml"
KEPT_NAME_FILE = "baton-project"


class Checkout(NamedTuple):
    root: Path
    git_dir: Path | None
    """The folder that a repository's worktrees share."""
    branch: str


def git(folder: Path, *arguments: str) -> str:
    return run_git(str(folder), *arguments) or ""


def find_checkout(folder: Path) -> Checkout:
    """Outside git, it is the nearest folder with a project file, or else `folder` itself."""
    folder = folder.resolve()
    found = git(folder, "rev-parse", "--show-toplevel", "--git-common-dir").splitlines()
    if len(found) != 2:
        marked = (f for f in (folder, *folder.parents) if (f / PROJECT_FILE).is_file())
        return Checkout(next(marked, folder), None, "")
    root, git_dir = ((folder / path).resolve() for path in found)
    return Checkout(root, git_dir, git(folder, "branch", "--show-current"))


def find_project(checkout: Checkout, *, remember: bool = True) -> tuple[str, str]:
    """The project's name, and a warning or nothing.

    A repository keeps the first name that it gets, in git's own folder. So renaming the remote
    or moving the folder never starts an empty project.
    """
    main = checkout.git_dir or checkout.root
    main = main.parent if main.name == ".git" else main
    for folder in (checkout.root, main):
        if named := _from_file(folder / PROJECT_FILE):
            return named, ""
    if checkout.git_dir is None:
        return _from_folder(main), ""
    remote = _from_remote(checkout.root)
    kept = checkout.git_dir / KEPT_NAME_FILE
    first = kept.read_text(encoding="utf-8").strip() if kept.exists() else ""
    if not first:
        first = remote or _from_folder(main)
        if remember and os.access(checkout.git_dir, os.W_OK):
            kept.write_text(f"{first}\n", encoding="utf-8")
    if remote in ("", first):
        return first, ""
    return first, (
        f"Using this repository's existing project {first}, though a fresh clone would get "
        f'{remote}. To keep all clones together, commit {PROJECT_FILE} with: project = "{first}"'
    )


def _from_file(file: Path) -> str:
    if not file.is_file():
        return ""
    import tomllib

    try:
        settings = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise Invalid(f"{file} is not valid UTF-8 TOML: {error}.") from None
    name = {key.lower(): value for key, value in settings.items()}.get("project")
    if not isinstance(name, str) or not name.strip():
        raise Invalid(f'{file} must name the project, as in: project = "shop"')
    return fold(name.strip())


def _from_remote(root: Path) -> str:
    lines = git(root, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    urls = {key: url for key, _, url in (line.partition(" ") for line in lines)}
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    # scheme://user:password@host:port/path, or scp's user@host:path.
    remote = re.fullmatch(r"(?!file:)[\w+]+://(?:[^/]*@)?([^/]+?)(?::\d+)?/+(.+)", url)
    remote = remote or re.fullmatch(r"(?!file:)(?:[^/@]+@)?([^/:\\]{2,}):/*(.+)", url)
    if remote:
        return fold(f"{remote[1]}/{remote[2].rstrip('/')}").removesuffix(".git")
    folder = (root / url.removeprefix("file://")).resolve()
    return _from_folder(folder.parent if folder.name == ".git" else folder) if url else ""


def _from_folder(folder: Path) -> str:
    """The digest keeps unrelated folders of one name apart."""
    digest = sha256(os.fsencode(fold(str(folder)))).hexdigest()[:6]
    return f"{fold(folder.name).removesuffix('.git').lstrip('~!')}-{digest}"
