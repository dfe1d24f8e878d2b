"""The three files in which a checkout names its project."""

from __future__ import annotations

import os

from hub.base.discovery import fastjson
from hub.base.discovery.layout import read_text

# The user's choice, at the top of the checkout, where it can be committed.
PROJECT_FILE = ".baton.toml"
# The first name that a repository got, in git's own folder. It outlives the enrolment.
KEPT_NAME_FILE = "baton-project"
# The enrolment, which lets hooks act. It is in git's own folder, so that every worktree shares it
# and no commit can carry it.
RECORD = "baton.json"
RECORD_OUTSIDE_GIT = ".baton-folder.json"
RECORD_VERSION = 1


class Enrolment:
    def __init__(self, project: str, extract: bool) -> None:
        self.project = project
        self.extract = extract


def read_record(path: str) -> Enrolment | None:
    """A damaged record is a ValueError."""
    record = fastjson.load(path)
    if record is None:
        return None
    if record.get("version") != RECORD_VERSION or not isinstance(record.get("project"), str):
        raise ValueError(
            f"{path} is not a version {RECORD_VERSION} record; run `baton setup` again"
        )
    return Enrolment(record["project"], record.get("extract") is True)


def record_text(project: str, *, extract: bool = False) -> str:
    record = {"version": RECORD_VERSION, "project": project, "extract": extract}
    return fastjson.dumps(record).decode() + "\n"


def read_project_file(path: str, expected: str = "") -> str:
    """The name in a project file, or a ValueError that says what is wrong with the file.

    A file that only sets the `expected` name needs no TOML parser, whose import is slow.
    """
    lines = (line.strip().lower() for line in read_text(path).splitlines())
    settings = [line for line in lines if line and not line.startswith("#")]
    if expected and len(settings) == 1:
        key, _, value = settings[0].partition("#")[0].partition("=")
        if key.strip() == "project" and value.strip() in (f'"{expected}"', f"'{expected}'"):
            return expected
    return _parse_project_file(path)


def _parse_project_file(path: str) -> str:
    import tomllib

    from hub.base.names import fold

    try:
        with open(path, encoding="utf-8-sig") as file:
            settings = tomllib.loads(file.read())
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise ValueError(f"{path} is not valid UTF-8 TOML: {error}.") from None
    name = {key.lower(): value for key, value in settings.items()}.get("project")
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f'{path} must name the project, as in: project = "shop"')
    return fold(name.strip())


def first_existing(*paths: str) -> str | None:
    return next(filter(os.path.isfile, paths), None)
