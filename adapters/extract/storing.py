"""Stores what the model found as memories."""

from collections.abc import Callable

from msgspec import Struct

from adapters.extract.model import Finding
from hub.base.redaction.masking import redact
from hub.base.times import rfc3339, system_clock
from hub.client import transfer
from hub.client.sync import Client
from hub.errors import Invalid
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import Memory, as_dict, stable_id


class Extracted(Struct):
    id: str
    kind: str
    scope: str
    text: str


class Report(Struct):
    memories: list[Extracted] = []
    added: int = 0
    skipped: int = 0


def as_memory(finding: Finding, agent: str, handle: str) -> Memory:
    """The same text has the same id, so reading a longer transcript adds only what is new."""
    text = redact(finding.text.strip())
    memory = Memory(
        id=stable_id("m", "extract", text.casefold()),
        at=rfc3339(system_clock()),
        agent=agent,
        handle=handle,
        origin="extract",
        kind=finding.kind,
        text=text,
        topics=finding.topics,
    )
    checked(as_dict(memory))  # A bad one must fail before any is stored.
    return memory


def store(
    client: Client, project: Callable[[], str], memories: list[Memory], *, dry_run: bool
) -> Report:
    """`project` is called only if some memory is not personal."""
    report = Report()
    for scope in dict.fromkeys(map(_scope, memories)):
        place = transfer.PERSONAL if scope == "personal" else project()
        batch = [memory for memory in memories if _scope(memory) == scope]
        ids = transfer.ids_for(client, place, [memory.id for memory in batch])
        for memory in batch:
            memory.id = ids[memory.id]
        sent = transfer.send(client, place, batch, dry_run=dry_run)
        if refusal := next((skip for skip in sent.skipped if skip.code != "duplicate"), None):
            raise Invalid(f"The hub refused {refusal.id}: {refusal.reason}", refusal.code)
        report.added += sent.added
        report.skipped += len(sent.skipped)
    report.memories = [Extracted(one.id, one.kind, _scope(one), one.text) for one in memories]
    return report


def _scope(memory: Memory) -> str:
    """What someone said of their own habits in a chat is not for the team to read."""
    return "personal" if memory.kind == "preference" else "project"
