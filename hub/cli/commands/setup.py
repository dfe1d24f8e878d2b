"""`baton setup`: ask which clients to connect, take the steps, and say what comes next."""

import os
import sys
from collections.abc import Sequence
from textwrap import indent

import click

from adapters.setup import repository
from adapters.setup.clients import CLIENTS, Client
from adapters.setup.instructions import instructions
from adapters.setup.launch import Launch
from adapters.setup.steps import Planner, Step
from hub.base.discovery.git import git_problem
from hub.base.discovery.hub_url import clean_url
from hub.base.discovery.naming import subfolder_warning
from hub.base.settings import Settings
from hub.cli.commands.login import login
from hub.cli.context import Here, in_project
from hub.cli.output import say, warn
from hub.client.local import control
from hub.errors import BatonError, Invalid, NotFound

GATE = "git"
NAMES = (*CLIENTS, GATE)


@click.command(epilog=f"CLIENT is one of {', '.join(NAMES)}.")
@click.argument(
    "clients", nargs=-1, type=click.Choice(NAMES, case_sensitive=False), metavar="[CLIENT]..."
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
@click.option(
    "--remove", is_flag=True, help="Disconnect the clients; with none, take this repository out."
)
@click.option("--yes", "-y", is_flag=True, help="Connect every client that is found, unasked.")
@click.option(
    "--extract/--no-extract",
    default=None,
    help="Run `baton extract` when a chat ends here. Off until you turn it on.",
)
@in_project
def setup(
    here: Here,
    clients: tuple[str, ...],
    dry_run: bool,
    remove: bool,
    yes: bool,
    extract: bool | None,
) -> None:
    """Connect coding agents to Baton in this repository.

    Without a client, it offers those that it finds. `git` adds a check before each commit.
    """
    if remove:
        disconnect(here, clients, dry_run=dry_run)
    elif names := clients or offer(ask=not (yes or dry_run)):
        connect(here, names, extract=extract, dry_run=dry_run)


def offer(*, ask: bool) -> list[str]:
    """The clients on this machine that the user wants. Those connected already are not asked."""
    launch = Launch.installed()
    found = [client for client in CLIENTS.values() if client.is_installed(launch)]
    if not found:
        raise NotFound(f"Found no client here. Name one: {', '.join(CLIENTS)} or {GATE}.")
    new = [client for client in found if ask and not client.is_connected(launch)]
    if not sys.stdin.isatty() and new:
        say(f"Found {', '.join(client.title for client in new)}. To connect them, run:")
        say(f"  baton setup {' '.join(client.name for client in new)}")
        return [client.name for client in found if client not in new]
    return [
        client.name
        for client in found
        if client not in new or click.confirm(f"Connect {client.title}?", default=True)
    ]


def connect(here: Here, names: Sequence[str], *, extract: bool | None, dry_run: bool) -> None:
    planner, clients = Planner(Launch.installed(), here.checkout, os.getcwd()), _clients(names)
    enrols = here.checkout.can_enrol
    if GATE in names and not enrols:
        raise Invalid(f"Run `baton setup {GATE}` in a project's repository.")
    project = repository.choose_project(here.checkout, here.named_project, here.own_project)
    steps = [planner.connect(client, project) for client in clients]
    steps += [planner.add_gate()] if GATE in names else []
    steps += [planner.enrol(project, extract)] if enrols else []
    _carry_out(steps, dry_run)
    _save_login(here.settings, dry_run)
    if here.checkout.uses_git and (problem := git_problem()):
        warn(problem)
    if warning := subfolder_warning(here.checkout, os.getcwd(), project):
        warn(warning)
    if dry_run:
        return
    say("\nNext:")
    for client in clients:
        say(f"- {client.next_step}")
        if client.name == "claude-desktop":
            text = instructions(project if enrols else "NAME")
            say(f"  Paste this into your Claude project's instructions:\n\n{indent(text, '    ')}")
    if not enrols:
        say("- Run `baton setup` in each repository where agents should use Baton.")
    say("- `baton doctor` checks that everything works.")


def disconnect(here: Here, names: Sequence[str], *, dry_run: bool) -> None:
    planner = Planner(Launch.installed(), here.checkout, os.getcwd())
    if names:
        _carry_out(list(planner.disconnect(_clients(names), gate=GATE in names)), dry_run)
        return
    _carry_out(list(planner.leave()), dry_run)
    if left := [name for name, client in CLIENTS.items() if client.is_connected(planner.launch)]:
        say("\nClients stay connected for your other repositories. To disconnect them, run:")
        say(f"  baton setup {' '.join(left)} --remove")


def _save_login(settings: Settings, dry_run: bool) -> None:
    """Log in to a team's hub that only this shell knows of.

    Otherwise a client started from the desktop would quietly use a local hub in its place.
    """
    if not (settings.get("URL") and settings.get("TOKEN")) or settings.login_file.exists():
        return
    url, own = clean_url(settings.get("URL")), control.read_address(settings)
    if own and own.is_at(url):
        return
    if dry_run:
        say(f"Would log in to {url}.")
        return
    try:
        click.get_current_context().invoke(login, url=url)
    except BatonError as error:
        warn(f"{error.message} Until `baton login {url}` works, clients need BATON_URL set.")


def _clients(names: Sequence[str]) -> list[Client]:
    return [CLIENTS[name] for name in dict.fromkeys(names) if name != GATE]


def _carry_out(steps: Sequence[Step], dry_run: bool) -> None:
    for step in steps:
        say(step.title if step.actions else f"{step.title}: nothing to change")
        for action in step.actions:
            if not dry_run:
                action.apply()
            say(indent(action.summary, "  would " if dry_run else "  "))
            for line in action.diff() if dry_run else ():
                say(f"    {line}")
