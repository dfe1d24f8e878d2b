"""Stores what the model found, under the user, agent and session of the conversation."""

from msgspec import Struct

from adapters.extract.model import Finding
from adapters.extract.operations import author
from hub.chats.environment import login_name
from hub.cli.context import Here
from hub.errors import Invalid
from hub.exchange import transfer
from hub.exchange.checking import checked
from hub.exchange.records import Memory, as_dict, stable_id
from hub.sessions.names import agent_of
from hub.text.redaction import redact
from hub.text.times import rfc3339, system_clock


class Extracted(Struct):
    id: str
    kind: str
    scope: str
    text: str


class Report(Struct):
    memories: list[Extracted]
    added: int = 0
    skipped: int = 0


def store(here: Here, findings: list[Finding], agent: str, handle: str, dry_run: bool) -> Report:
    """The same text has the same id, so reading a longer transcript adds only what is new."""
    project = ""
    if findings and here.named_session:
        named = here.client.call(author, session=here.named_session)
        project, agent, handle = named.project, agent or named.agent, handle or named.handle
    agent = agent or agent_of(handle) or login_name()
    report = Report([])
    records: dict[str, list[Memory]] = {}
    found: list[tuple[Memory, str]] = []
    for finding in findings:
        text = redact(finding.text.strip())
        record = Memory(
            id=stable_id("m", "extract", text.casefold()),
            at=rfc3339(system_clock()),
            agent=agent,
            handle=handle,
            origin="extract",
            kind=finding.kind,
            text=text,
            topics=finding.topics,
        )
        checked(as_dict(record))  # All are checked before any is stored.
        # What someone said of their own habits in a chat is not the team's to read.
        scope = "personal" if finding.kind == "preference" else "project"
        records.setdefault(scope, []).append(record)
        found.append((record, scope))
    for scope, batch in records.items():
        place = transfer.PERSONAL if scope == "personal" else project or here.project
        ids = transfer.ids_for(here.client, place, [record.id for record in batch])
        for record in batch:
            record.id = ids[record.id]
        sent = transfer.send(here.client, place, batch, dry_run=dry_run)
        if refusal := next((skip for skip in sent.skipped if skip.code != "duplicate"), None):
            raise Invalid(f"The hub refused {refusal.id}: {refusal.reason}", refusal.code)
        report.added += sent.added
        report.skipped += len(sent.skipped)
    report.memories = [Extracted(one.id, one.kind, scope, one.text) for one, scope in found]
    return report
