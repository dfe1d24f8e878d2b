"""What Soul's tools have in common. They name an agent, where Baton's name a session."""

from typing import Annotated

from msgspec.structs import replace

from adapters.soul.shapes import Fields
from hub.base.names import slug
from hub.base.paths.spelling import first_host_name
from hub.brain.drafts import Remember
from hub.brain.operations.remember import Remembered, save
from hub.engine.arguments import parse
from hub.engine.request import ForProject, doc
from hub.engine.result import Result
from hub.engine.session import Session
from hub.engine.transaction import ReadTransaction, WriteTransaction
from hub.work.sessions import lifecycle, presence

MOST_MEMORIES = 100
"""The limit for one list in a call. A call is one transaction, which others wait for."""

Agent = Annotated[str, doc("Your name", min_length=1, max_length=64)]

_MOST_AT_WORK = 200


class InCheckout(ForProject, kw_only=True):
    """`baton stdio --soul` adds the place, so that absolute paths work."""

    checkout: Annotated[str, doc("The repository's path", hidden=True, max_length=1024)] = ""
    machine: Annotated[str, doc("The checkout's machine", hidden=True, max_length=255)] = ""
    branch: Annotated[str, doc("The git branch", hidden=True, max_length=255)] = ""

    def chat(self, agent: str) -> str:
        """One name in one checkout is one session, across restarts of the client and the hub."""
        return f"soul {slug(agent)} {first_host_name(self.machine)} {self.checkout}"


class AsAgent(InCheckout, kw_only=True):
    agent: Agent


class Reply(Result):
    text: str

    def for_model(self) -> str:
        return self.text

    def for_model_with_news(self) -> str:
        # A notice's advice names tools that this caller does not have.
        self.notices = [replace(notice, advice="") for notice in self.notices]
        return super().for_model_with_news()


def arrive(tx: WriteTransaction, request: AsAgent, task: str = "") -> None:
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
    lifecycle.arrive(tx, arrival)


def at_work(tx: ReadTransaction, request: InCheckout) -> list[Session]:
    """The caller's Soul sessions in this checkout that have not handed off."""
    agents = {session.slug for session in presence.at_work(tx, _MOST_AT_WORK)}
    sessions = (presence.by_chat(tx, request.chat(agent)) for agent in sorted(agents))
    return [session for session in sessions if session and session.working]


def remember(tx: WriteTransaction, fields: Fields) -> Remembered:
    """Parse again to redact again: joining texts can form a secret that no part showed."""
    return save(tx, parse(Remember, fields | {"session": ""}))
