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

from hub.base.discovery.checkout import Checkout, find_checkout, find_project
from hub.base.discovery.environment import login_name, named_chats, persons_chat
from hub.base.discovery.machine import this_machine
from hub.base.paths.spelling import normalise
from hub.base.settings import Settings
from hub.cli.output import warn
from hub.client.connection import Connection
from hub.errors import Invalid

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
        return find_checkout(Path.cwd())

    @cached_property
    def project(self) -> str:
        if self.named_project:
            return self.named_project
        name, warning = find_project(self.checkout)
        if warning:
            warn(warning)
        return name

    def place(self) -> dict[str, str]:
        """What `boot` wants to know of this checkout."""
        root, _, branch = self.checkout
        return {"checkout": str(root), "branch": branch, "machine": this_machine()}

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
        """A path as typed in this folder, relative to the checkout, as git takes it."""
        root = self.checkout.root
        if path and not path.endswith("/") and os.path.isdir(path):
            path += "/"  # A bare name would not keep off patterns such as **/*.py.
        if Path(path).is_absolute():
            folder, last = os.path.split(path)
            for spelling in (path, os.path.join(os.path.realpath(folder), last)):
                with suppress(Invalid):
                    return normalise(spelling, str(root))
            return path  # The session may be in another checkout; the hub decides.
        below = Path.cwd().resolve().relative_to(root).as_posix()
        is_anchored = path == "**" or path.startswith(("@", "/", "\\", "~/")) or path[1:2] == ":"
        return path if below == "." or is_anchored or not path else f"{below}/{path}"


def in_project(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command `--project`, and a `Here` as its first argument."""

    @project_option
    @functools.wraps(command)
    def with_here(project: str | None, **options: Any) -> Any:
        return command(Here(project, options.pop("session", None)), **options)

    return with_here
