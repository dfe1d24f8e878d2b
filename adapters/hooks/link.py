"""A chat's line to the hub: who is calling, from where, and what to do when nobody answers."""

from __future__ import annotations

from adapters.hooks import local_hub
from adapters.hooks.local_hub import find_hub
from adapters.hooks.scratch import Scratch, file_name
from adapters.hooks.transport import HubError
from hub.base.discovery.machine import this_machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from adapters.hooks.enrolment import Checkout
    from adapters.hooks.event import Event
    from hub.base.discovery.fastjson import Json

MOST_PATHS = 1000  # In one request.
PROJECT, SHELL, COMPACTED, WARNED = "project-", "shell-", "compacted", "warned"


class Link:
    def __init__(self, client: str, event: Event) -> None:
        self.event = event
        self.agent = client.partition("-")[0]
        self.chat = f"{client}:{event.chat}"
        self.scratch = Scratch(self.chat)
        self.offline_arguments: Json | None = None  # For Baton's tool, if the hub fails the hook.
        self.notice = ""  # For the user.

    def place(self, checkout: Checkout) -> Json:
        """What finds the chat's session, or makes it."""
        branch, base = checkout.position()
        return {
            "project": checkout.project,
            "agent": self.agent,
            "chat": self.chat,
            "machine": this_machine(),
            "checkout": checkout.root,
            "branch": branch,
            "base": base,
        }

    def ask(self, operation: str, checkout: Checkout, **arguments: object) -> Json:
        event, scratch = self.event, self.scratch
        # A turn can end in another folder than it edited in, and must free those files too.
        if not scratch.get(visited := PROJECT + file_name(checkout.project)):
            scratch.put(visited, {"root": checkout.root})
        request: Json = {
            **self.place(checkout),
            "hears": event.hears,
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


def in_requests(paths: list[str]) -> list[list[str]]:
    return [paths[start : start + MOST_PATHS] for start in range(0, len(paths), MOST_PATHS)]
