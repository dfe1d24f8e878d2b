"""`baton doctor`: check each link between an agent and the hub, in the order to mend them."""

import os
from collections.abc import Generator, Iterator
from typing import Literal

import click
from msgspec import Struct

from adapters.git.install import gate_installed
from adapters.setup import probes, repository
from adapters.setup.changes import plan
from adapters.setup.clients import CLIENTS, Client
from adapters.setup.launch import Launch
from adapters.setup.obstacles import obstacles
from adapters.setup.steps import Planner
from hub import __version__
from hub.base.discovery import versions
from hub.base.discovery.checkout import find_enrolled
from hub.base.discovery.git import git_problem, visible_files
from hub.base.discovery.hub_address import read_login
from hub.base.discovery.naming import subfolder_warning
from hub.base.discovery.project_files import PROJECT_FILE
from hub.base.settings import Settings
from hub.cli.context import Here, in_project, json_option
from hub.cli.output import say, say_json
from hub.client.local import control
from hub.client.wire import Target
from hub.errors import BatonError, Unauthorized, Unavailable
from hub.oversight.access.tokens import Caller


class Finding(Struct):
    check: str
    state: Literal["ok", "note", "problem"]
    message: str

    def line(self) -> str:
        state = self.state.upper() if self.state == "problem" else self.state
        return f"{state:8}{self.check:16}{self.message}"


@click.command()
@json_option
@in_project
def doctor(here: Here, as_json: bool) -> None:
    """Check the hub, token, project, clients and hooks, and say how to mend each."""
    findings = []
    for finding in examine(here):
        findings.append(finding)
        if not as_json:
            say(finding.line())
    healthy = all(finding.state != "problem" for finding in findings)
    if as_json:
        say_json({"ok": healthy, "checks": findings})
    click.get_current_context().exit(0 if healthy else 1)


def examine(here: Here) -> Iterator[Finding]:
    launch = Launch.installed()
    caller = yield from _hub_and_token(here)
    checkout = here.checkout
    project = _project(here, caller)
    yield project
    if project.state == "ok":
        yield from _project_notes(here)
    if caller:
        yield _bridge(launch)
    ready = caller is not None and project.state == "ok"
    connected = [client for client in CLIENTS.values() if client.is_connected(launch)]
    for client in CLIENTS.values():
        if client in connected:
            yield from _client(client, launch, here, ready)
        elif client.is_installed(launch):
            yield _unconnected(client, launch)
    gated = gate_installed(os.getcwd())
    if gated:
        yield Finding("git", "ok", "Commits are checked against leases.")
    elif checkout.uses_git and (problem := git_problem()):
        yield Finding("git", "problem", problem)
    elif checkout.uses_git:
        yield Finding("git", "note", "Commits are not checked. To check them: baton setup git")
    if not connected and not gated:
        yield Finding("clients", "problem", "None is connected. Run `baton setup`.")


def _hub_and_token(here: Here) -> Generator[Finding, None, Caller | None]:
    try:
        target, caller = here.connection.target, here.client.whoami()
        hub = _hub(here.settings, target)
    except Unauthorized as error:
        advice = "Check BATON_TOKEN, or run `baton login URL` with a new token."
        yield Finding("token", "problem", f"{error.message} {advice}")
        return None
    except BatonError as error:
        down = isinstance(error, Unavailable) and error.code == "unreachable"
        advice = " Start it, or correct BATON_URL or `baton login`." if down else ""
        yield Finding("hub", "problem", error.message + advice)
        return None
    yield hub
    if caller.role == "read":
        yield Finding("token", "problem", "It may only read. Ask for one with the write role.")
    else:
        yield Finding("token", "ok", caller.for_model())
    login = read_login(here.settings.environ)
    if not target.local and (login is None or login.url != target.url):
        advice = f"For clients started elsewhere, run `baton login {target.url}`."
        yield Finding("hub", "note", f"Only this shell's BATON_URL names it. {advice}")
    return caller


def _hub(settings: Settings, target: Target) -> Finding:
    address = control.running(settings)
    if address is None or not address.is_at(target.url):
        if (version := probes.hub_version(target)) == __version__:
            return Finding("hub", "ok", target.url)
        return Finding(
            "hub", "note", f"{target.url} is Baton {version}, and this is {__version__}."
        )
    if mismatch := versions.mismatch(address.version or probes.hub_version(target)):
        return Finding("hub", "problem", mismatch)
    if notice := control.settings_notice(settings, address):
        return Finding("hub", "note", notice)
    started = "on demand" if address.started_by_baton else "by hand"
    return Finding("hub", "ok", f"{target.url} (local, started {started}, on {address.database})")


def _project(here: Here, caller: Caller | None) -> Finding:
    root = here.checkout.root
    try:
        enrolled = find_enrolled(root)
        project = repository.choose_project(here.checkout, here.named_project, here.own_project)
    except (BatonError, ValueError) as error:
        return Finding("project", "problem", str(error))
    if enrolled is None:
        problem = f"{root} is not enrolled, so hooks do nothing here. Run `baton setup` in it."
    elif not _is_same_project(here, enrolled.project.casefold(), project, caller):
        problem = f"{root} is enrolled in {enrolled.project}, not in {project}."
    elif caller and caller.projects and project not in caller.projects:
        problem = f"Your token does not reach {project}. Ask for one that does."
    else:
        return Finding("project", "ok", f"{project}, in {root}")
    return Finding("project", "problem", problem)


def _is_same_project(here: Here, one: str, other: str, caller: Caller | None) -> bool:
    """Without a caller, the hub cannot be asked about renames."""
    return here.is_same_project(one, other) if caller else one == other


def _project_notes(here: Here) -> Iterator[Finding]:
    checkout, project = here.checkout, here.own_project()
    warnings = here.project_warnings(project)
    for file in visible_files(checkout.root, f"*/{PROJECT_FILE}"):
        warnings.append(subfolder_warning(checkout, str((checkout.path / file).parent), project))
    for warning in dict.fromkeys(filter(None, warnings)):
        yield Finding("project", "note", warning)


def _bridge(launch: Launch) -> Finding:
    try:
        return Finding("bridge", "ok", f"`baton stdio` offers {probes.count_tools(launch)} tools.")
    except BatonError as error:
        return Finding("bridge", "problem", error.message)


def _client(client: Client, launch: Launch, here: Here, ready: bool) -> Iterator[Finding]:
    """The hook is tried only when the hub and the project are `ready`, to say each fault once."""
    root, tries_hook = here.checkout.path, ready and client.has_hooks
    try:
        stale = plan(client.parts(launch))
        if ready:
            project = repository.choose_project(here.checkout, here.named_project, here.own_project)
            stale += Planner(launch, here.checkout, os.getcwd()).instruct(client, project)
        if stale:
            files = " and ".join(str(change.path) for change in stale)
            advice = f"Run `baton setup {client.name}`."
            problems = [f"Baton's part of {files} is missing or out of date. {advice}"]
        else:
            problems = list(obstacles(client, launch, root))
            if tries_hook and (problem := probes.hook_problem(launch, client.name, root)):
                problems.append(problem)
    except BatonError as error:
        problems = [error.message]
    for problem in problems:
        yield Finding(client.name, "problem", problem)
    if not problems:
        reached = ", and its hook reaches the hub" if tries_hook else ""
        yield Finding(client.name, "ok", f"Its settings are right{reached}.")


def _unconnected(client: Client, launch: Launch) -> Finding:
    try:
        plan(client.parts(launch), remove=True)
    except BatonError as error:
        return Finding(client.name, "problem", error.message)
    return Finding(client.name, "note", f"Not connected. To connect it: baton setup {client.name}")
