"""`baton extract`."""

from pathlib import Path

import click

from adapters.extract.model import Extractor
from adapters.extract.operations import author
from adapters.extract.storing import Report, as_memory, store
from adapters.extract.transcripts import read_transcript
from hub.base.discovery.environment import login_name
from hub.base.names import agent_of
from hub.cli.context import Here, in_project, json_option, session_option
from hub.cli.output import say, say_json, show
from hub.engine.result import Grid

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
    findings = Extractor(here.settings, prompt).findings(read_transcript(transcript))
    report = Report()
    if findings:
        project, agent, handle = _authorship(here, agent or "", handle or "")
        memories = [as_memory(finding, agent, handle) for finding in findings]
        report = store(here.client, lambda: project or here.project, memories, dry_run=dry_run)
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


def _authorship(here: Here, agent: str, handle: str) -> tuple[str, str, str]:
    """The project, agent and handle. A named session supplies what the options leave out."""
    project = ""
    if here.named_session:
        named = here.client.call(author, session=here.named_session)
        project, agent, handle = named.project, agent or named.agent, handle or named.handle
    return project, agent or agent_of(handle) or login_name(), handle
