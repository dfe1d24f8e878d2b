"""What Soul's tools have in common. They name an agent, where Baton's name a session."""

from typing import Annotated

from msgspec.structs import replace

from adapters.soul.shapes import Fields
from hub.brain.operations.remember import Remember, Remembered, save
from hub.core.arguments import parse
from hub.core.call import Call, View
from hub.core.request import ForProject, doc
from hub.core.result import Result
from hub.sessions import lifecycle, presence
from hub.sessions.names import slug
from hub.sessions.session import Session

MOST_MEMORIES = 100
"""In one list of a call. A call is one transaction, which others wait for."""

Agent = Annotated[str, doc("Your name", min_length=1, max_length=64)]

_MOST_AT_WORK = 200


class InCheckout(ForProject, kw_only=True):
    """`baton stdio --soul` adds the place, so that absolute paths work."""

    checkout: Annotated[str, doc("The repository's path", hidden=True, max_length=1024)] = ""
    machine: Annotated[str, doc("The checkout's machine", hidden=True, max_length=255)] = ""
    branch: Annotated[str, doc("The git branch", hidden=True, max_length=255)] = ""

    def chat(self, agent: str) -> str:
        """One name in one checkout is one session, across restarts of the client and the hub."""
        return f"soul {slug(agent)} {self.machine} {self.checkout}"


class AsAgent(InCheckout, kw_only=True):
    agent: Agent


class Reply(Result):
    text: str

    def tell(self) -> str:
        return self.text

    def for_model(self) -> str:
        # A notice's advice names tools that this caller does not have.
        self.notices = [replace(notice, advice="") for notice in self.notices]
        return super().for_model()


def arrive(call: Call, request: AsAgent, task: str = "") -> None:
    """Make the named agent's session the caller, starting it if need be."""
    arrival = lifecycle.Arrival(
        project=request.project,
        agent=request.agent,
        task=task,
        branch=request.branch,
        checkout=request.checkout,
        machine=request.machine,
        chat=request.chat(request.agent),
    )
    lifecycle.arrive(call, arrival)


def at_work(view: View, request: InCheckout) -> list[Session]:
    """The caller's Soul sessions in this checkout that have not handed off."""
    agents = {session.slug for session in presence.at_work(view, _MOST_AT_WORK)}
    sessions = (presence.by_chat(view, request.chat(agent)) for agent in sorted(agents))
    return [session for session in sessions if session and session.working]


def remember(call: Call, fields: Fields) -> Remembered:
    """Parsed anew, since a text that is put together can hold a secret that its parts hid."""
    return save(call, parse(Remember, fields | {"session": ""}))
