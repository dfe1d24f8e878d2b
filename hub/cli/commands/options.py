"""Options of the commands that read the ledger."""

from collections.abc import Callable
from typing import Any

import click

from hub.cli.context import Here

personal_option = click.option(
    "--personal", is_flag=True, help="Your own log of personal memories, not the project's."
)

_FILTERS = {
    "--since": ("TIME", "From a date, time or age such as 7d; UTC unless it has an offset."),
    "--until": ("TIME", "Up to a date, time or age."),
    "--agent": ("NAME", "By an agent's name, or a session's handle."),
    "--kind": ("KIND", "Of kinds or families, such as handoff or lease,todo.done."),
    "--path": ("PATH", "That touch a file, folder or pattern."),
}


def filter_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for flag, (metavar, about) in reversed(_FILTERS.items()):
        command = click.option(flag, metavar=metavar, help=about)(command)
    return command


def chosen(here: Here, filters: dict[str, Any]) -> dict[str, Any]:
    """The filters that were given, with the path taken from the current folder."""
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    return given | ({"path": here.relative(given["path"])} if "path" in given else {})
