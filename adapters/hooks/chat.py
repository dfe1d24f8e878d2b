"""A chat as the hook sees it: who it is, where it has worked, and its requests to the hub."""

from __future__ import annotations

from adapters.hooks import local_hub
from adapters.hooks.local_hub import find_hub
from adapters.hooks.scratch import Scratch, file_name
from adapters.hooks.transport import Address, HubError
from hub.base.discovery.checkout import find_enrolled
from hub.base.discovery.machine import host_name, this_machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.event import Event
    from hub.base.discovery.checkout import EnrolledCheckout
    from hub.base.discovery.fastjson import Json

MOST_PATHS = 1000  # In one request.
# The names of a chat's scratch files.
PROJECT = "project-"  # And a project's name: a checkout in which the chat has used it.
LAST_USED = "last-used"  # The checkout of the last edit or tool call.
SHELL = "shell-"  # And a digest: a shell command that is running.
COMPACTED = "compacted"  # The chat is owed the short briefing.
WARNED = "warned"  # The user knows of the present outage.


class Chat:
    def __init__(self, client: str, event: Event) -> None:
        self.event = event
        self.agent = client.partition("-")[0]
        self.name = f"{client}:{event.chat}"
        self.scratch = Scratch(self.name)
        self.offline_arguments: Json | None = None  # For Baton's tool, if the hub fails the hook.
        self.notice = ""  # For the user.

    def place(self, checkout: EnrolledCheckout) -> Json:
        """What finds the chat's session, or makes it."""
        branch, base = checkout.position()
        return {
            "project": checkout.project,
            "agent": self.agent,
            "chat": self.name,
            "machine": this_machine(checkout),
            "checkout": checkout.root,
            "branch": branch,
            "base": base,
        }

    def used(self) -> list[EnrolledCheckout]:
        """A checkout for each project that the chat has worked in."""
        roots = [note["root"] for note in self.scratch.all(PROJECT).values() if "root" in note]
        return list(filter(None, map(find_enrolled, roots)))

    def last_used(self) -> EnrolledCheckout | None:
        root = (self.scratch.get(LAST_USED) or {}).get("root")
        return find_enrolled(root) if root else None

    def ask(self, operation: str, checkout: EnrolledCheckout, **arguments: object) -> Json:
        event, scratch = self.event, self.scratch
        # A turn can end in another folder than it edited in, and must free those files too.
        if not scratch.get(project_note := PROJECT + file_name(checkout.project)):
            scratch.put(project_note, {"root": checkout.root})
        if event.moment in ("edit", "call") and scratch.get(LAST_USED) != {"root": checkout.root}:
            scratch.put(LAST_USED, {"root": checkout.root})
        request: Json = {
            **self.place(checkout),
            "hears": event.reaches_model,
            "subagent": event.subagent,
            "compacted": scratch.has(COMPACTED),
            **arguments,
        }
        reply = self._post(operation, request)
        scratch.drop(WARNED)
        briefed = reply.get("context") and not event.subagent and event.moment != "turn_end"
        if request["compacted"] and briefed:
            scratch.drop(COMPACTED)
        return reply

    def _post(self, operation: str, request: Json) -> Json:
        hub = find_hub()
        request = request | {"machine": machine_name_for(hub, request["machine"])}
        if self.event.moment in ("turn_end", "end"):
            return local_hub.call(hub, operation, request)
        try:
            reply = local_hub.call_or_start(hub, operation, request)
        except HubError:
            local_hub.upgrade_if_outdated(hub)  # Its successor may mend the fault.
            raise
        local_hub.upgrade_if_outdated(hub)
        self.notice = self.notice or local_hub.version_notice(hub)
        return reply


def machine_name_for(hub: Address, machine: str) -> str:
    """A local hub that states no version is 0.1, which knows a machine by its host name alone."""
    return host_name() if hub.instance and hub.url and not hub.version else machine


def in_requests(paths: list[str]) -> list[list[str]]:
    return [paths[start : start + MOST_PATHS] for start in range(0, len(paths), MOST_PATHS)]
