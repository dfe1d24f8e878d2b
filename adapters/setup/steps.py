"""What `baton setup` does, as titled steps that are all planned before any is taken."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from adapters.git.install import GateError, gate_installed, install_gate, remove_gate
from adapters.setup import repository
from adapters.setup.changes import Change, Part, plan
from adapters.setup.clients import CLIENTS, Client
from adapters.setup.instructions import instruction_parts
from adapters.setup.launch import Launch
from hub.base.discovery.checkout import Checkout
from hub.base.discovery.git import git_problem
from hub.errors import Refused


class Action(Protocol):
    @property
    def summary(self) -> str: ...

    def diff(self) -> Iterable[str]: ...

    def apply(self) -> object: ...


@dataclass(frozen=True)
class Task:
    """An action that has no lines to show."""

    summary: str
    apply: Callable[[], object]

    def diff(self) -> Iterable[str]:
        return ()


@dataclass(frozen=True)
class Step:
    title: str
    actions: Sequence[Action]


@dataclass(frozen=True)
class Planner:
    launch: Launch
    checkout: Checkout
    folder: str
    """Where setup runs. A submodule has its own git hooks, and so its own commit gate."""

    def connect(self, client: Client, project: str) -> Step:
        # Clients go on to keep credentials in the settings files that are made here.
        settings = plan(client.parts(self.launch), private=True)
        return Step(client.title, settings + self.instruct(client, project))

    def instruct(self, client: Client, project: str) -> list[Change]:
        if not self.checkout.can_enrol:
            return []
        parts = instruction_parts(client.name, self.checkout.path, project)
        for part in parts:
            # A cloned repository chooses where its links lead.
            real = part.path.resolve()
            if not real.is_relative_to(self.checkout.root) or real.suffix not in (".md", ".mdc"):
                raise Refused(f"{part.path} leads to {real}, not to a page here. Remove the link.")
        return plan(parts)

    def enrol(self, project: str, extract: bool | None) -> Step:
        parts = repository.enrolment_parts(self.checkout, project, extract)
        return Step(f"{self.checkout.root} (project {project})", plan(parts))

    def add_gate(self) -> Step:
        return _gate_step(partial(install_gate, self.folder, self.launch.hook))

    def disconnect(self, clients: Sequence[Client], *, gate: bool) -> Iterator[Step]:
        """The repository stays enrolled for as long as a client or the gate needs it."""
        for client in clients:
            parts = client.parts(self.launch) + self._instructions([client])
            yield Step(f"{client.title}, in every repository", plan(parts, remove=True))
        if gate:
            yield self._remove_gate()
        others = (client for client in CLIENTS.values() if client not in clients)
        keeps_gate = not gate and gate_installed(self.folder)
        if not keeps_gate and not any(client.is_connected(self.launch) for client in others):
            yield self._unenrol([])

    def leave(self) -> Iterator[Step]:
        """Take this repository out, and keep the clients connected for the others."""
        if self.checkout.uses_git and not git_problem():  # An old git never got the gate.
            yield self._remove_gate()
        yield self._unenrol(self._instructions(CLIENTS.values()))

    def _instructions(self, clients: Iterable[Client]) -> list[Part]:
        root = self.checkout.path
        return [part for client in clients for part in instruction_parts(client.name, root, "")]

    def _remove_gate(self) -> Step:
        return _gate_step(partial(remove_gate, self.folder))

    def _unenrol(self, more: list[Part]) -> Step:
        parts = repository.removable_parts(self.checkout) + more
        return Step(self.checkout.root, plan(parts, remove=True))


def _gate_step(change: Callable[..., list[str]]) -> Step:
    def attempt(*, dry_run: bool = False) -> list[str]:
        try:
            return change(dry_run=dry_run)
        except GateError as error:
            raise Refused(str(error)) from error

    lines = attempt(dry_run=True)
    return Step("Git's pre-commit check", [Task("\n".join(lines), attempt)] if lines else [])
