"""What a command knows of where it runs: its hub, project, checkout and session."""

import functools
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from hub.base.discovery import naming
from hub.base.discovery.checkout import Checkout, find_checkout
from hub.base.discovery.environment import login_name, named_chats, persons_chat
from hub.base.discovery.hub_address import home
from hub.base.discovery.machine import this_machine
from hub.base.names import fold
from hub.base.paths.spelling import normalise
from hub.base.settings import Settings
from hub.cli.output import warn
from hub.client.connection import Connection
from hub.errors import BatonError, Invalid

if TYPE_CHECKING:
    from hub.client.sync import Client

project_option = click.option(
    "--project", "-p", metavar="NAME", help="The project; by default, this checkout's."
)
session_option = click.option(
    "--session", "-s", metavar="ID", help="The session; by default, your own for this checkout."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


class Here:
    """Everything is found on first use, so a command pays only for what it needs."""

    def __init__(self, project: str | None = None, session: str | None = None) -> None:
        self.settings = Settings()
        self.named_project = project or self.settings.get("PROJECT")
        self.named_session = session or self.settings.get("SESSION")

    @cached_property
    def connection(self) -> Connection:
        connection = Connection(settings=self.settings)
        click.get_current_context().call_on_close(connection.close)
        return connection

    @cached_property
    def client(self) -> "Client":
        from hub.client.sync import Client

        return click.get_current_context().with_resource(Client(settings=self.settings))

    @cached_property
    def checkout(self) -> Checkout:
        return find_checkout(os.getcwd())

    @cached_property
    def project(self) -> str:
        if self.named_project:
            return self.named_project
        name = self.own_project()
        naming.keep_name(self.checkout, name)
        for warning in self.project_warnings(name):
            warn(warning)
        return name

    def own_project(self) -> str:
        """This checkout's project, whatever the command names. Nothing is saved or printed."""
        return naming.find_project(self.checkout, self.hub_projects)

    def project_warnings(self, project: str) -> list[str]:
        warnings = [naming.subfolder_warning(self.checkout, os.getcwd(), project)]
        with suppress(BatonError):  # The command itself reports a hub that is out of reach.
            warnings.append(naming.clones_warning(self.checkout, project, self.hub_projects))
        return list(filter(None, warnings))

    def hub_projects(self) -> dict[str, str]:
        """For every name of each project on the hub, its current name."""
        if not (os.path.isdir(home()) or self.settings.get("URL")):
            return {}  # No hub has run yet, and a dry run must not start one.
        listed = msgspec.json.decode(self.connection.post("projects", {}, exact=False))
        return {
            name: project["name"]
            for project in listed["projects"]
            for name in (project["name"], *project.get("former_names", ()))
        }

    def is_same_project(self, one: str, other: str) -> bool:
        """Different names are put to the hub, since a renamed project has several."""
        one, other = fold(one), fold(other)
        if one == other:
            return True
        current = self.hub_projects()
        return current.get(one, one) == current.get(other, other)

    def place(self) -> dict[str, str]:
        """What `boot` wants to know of this checkout."""
        checkout = self.checkout
        branch = checkout.position()[0] or ""
        return {"checkout": checkout.root, "branch": branch, "machine": this_machine(checkout)}

    def session(self, *, create: bool = True) -> str:
        """The named session; in an agent's shell, its chat's; or else this person's own."""
        if self.named_session:
            return self.named_session
        place, person = self.place(), login_name()

        def attach(chat: str, create: bool) -> str:
            arguments = {"project": self.project, "agent": person, "chat": chat, "create": create}
            attached = self.connection.post("attach", arguments | place, exact=False)
            return str(msgspec.json.decode(attached)["session"] or "")

        for chat in named_chats(self.settings.environ):
            if session := attach(chat, create=False):
                return session
        return attach(persons_chat(person, place["machine"], place["checkout"]), create)

    def relative(self, path: str) -> str:
        """A path as typed in this folder, relative to the checkout that holds it."""
        if path in ("", "**") or path.startswith(("@", "~/")):
            return path
        if not path.endswith("/") and os.path.isdir(path):
            path += "/"  # A bare name would not keep off patterns such as **/*.py.
        root = self._root_around(path)
        if os.path.isabs(path) or root != self.checkout.root:
            folder, last = os.path.split(os.path.join(os.getcwd(), path))
            for spelling in (folder, os.path.realpath(folder)):
                with suppress(Invalid):
                    return normalise(os.path.join(spelling, last), root)
            return path  # The session may be in another checkout; the hub decides.
        below = Path.cwd().resolve().relative_to(root).as_posix()
        is_anchored = path.startswith(("/", "\\")) or path[1:2] == ":"
        return path if below == "." or is_anchored else f"{below}/{path}"

    def _root_around(self, path: str) -> str:
        """A worktree or another repository may lie inside this checkout, or beside it."""
        folder, own = os.path.dirname(os.path.join(os.getcwd(), path)), self.checkout
        other = find_checkout(folder)
        if other.root == own.root or not (other.tree or other.is_enrolled):
            return own.root
        is_worktree = other.tree and own.tree and other.tree.main == own.tree.main
        if not (is_worktree or other.has_project):
            return own.root
        if self.named_session or (is_worktree and self.named_project):
            return other.root
        # Even a worktree can be in another project, by a project file on its branch.
        theirs = self.settings.get("PROJECT") or naming.find_project(other, self.hub_projects)
        if not self.is_same_project(theirs, self.named_project or self.own_project()):
            raise Invalid(f"{path} is in the project {theirs}. Run the command in {other.root}.")
        return other.root


def in_project(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command `--project`, and a `Here` as its first argument."""

    @project_option
    @functools.wraps(command)
    def with_here(project: str | None, **options: Any) -> Any:
        return command(Here(project, options.pop("session", None)), **options)

    return with_here
