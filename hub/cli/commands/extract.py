"""`baton extract`."""

from pathlib import Path

import click
from msgspec import Struct

from adapters.extract.model import Finding
from adapters.extract.operations import author
from hub.base.discovery.environment import login_name
from hub.base.names import agent_of
from hub.base.redaction.masking import redact
from hub.base.times import rfc3339, system_clock
from hub.cli.context import Here, in_project, json_option, session_option
from hub.cli.output import say, say_json, show
from hub.client import transfer
from hub.engine.result import Grid
from hub.errors import Invalid
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import Memory, as_dict, stable_id

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("transcript", type=_FILE)
@click.option("--agent", metavar="NAME", help="The agent that held the conversation.")
@click.option("--handle", metavar="HANDLE", help="Its session, such as ana/claude-2.")
@click.option(
    "--prompt",
    type=_FILE,
    envvar="BATON_EXTRACT_PROMPT",
    help="A file with the model's instructions, in place of Baton's.",
)
@click.option("--dry-run", is_flag=True, help="Show what the model found, and store nothing.")
@session_option
@json_option
@in_project
def extract(
    here: Here,
    transcript: Path,
    agent: str | None,
    handle: str | None,
    prompt: Path | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Remember the lasting facts of a conversation, as a model picks them out.

    It is off until BATON_EXTRACT_URL and BATON_EXTRACT_MODEL are set. The transcript, with
    credentials redacted, is sent to that service.
    """
    from adapters.extract.model import Extractor
    from adapters.extract.transcripts import read_transcript

    findings = Extractor(here.settings, prompt).findings(read_transcript(transcript))
    report = store(here, findings, agent or "", handle or "", dry_run)
    if as_json:
        say_json(report)
    elif report.memories:
        rows = [(each.id, each.kind, each.scope, each.text) for each in report.memories]
        show([Grid(("Id", "Kind", "Scope", "Text"), rows)])
        say(
            f"{'Would add' if dry_run else 'Added'} {report.added}; {report.skipped} known already."
        )
    else:
        say("Nothing in this conversation is worth remembering.")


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
