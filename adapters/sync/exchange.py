"""One sync from start to end: import, then export."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from adapters.sync.exporting import export_new, scrub
from adapters.sync.folder import Folder, digest
from adapters.sync.importing import import_new
from adapters.sync.index import open_index
from adapters.sync.recipients import Recipients
from adapters.sync.run import Outcome, SyncRun
from hub.base import encryption
from hub.base.names import project_name
from hub.base.settings import Settings
from hub.client import transfer
from hub.client.sync import Client
from hub.client.transfer import PERSONAL
from hub.errors import Forbidden, Refused
from hub.oversight.exchange.checking import label


@dataclass(kw_only=True)
class Choices:
    project: str = ""
    """Empty for every project, and personal memories."""
    confirm: Callable[[str], bool]
    may_export: bool = False
    """The user named what to export, and need not be asked."""
    import_only: bool = False
    recipients: Sequence[str] = ()
    identity_files: Sequence[Path] = ()
    plain: bool = False
    scrub: bool = False


def sync(client: Client, settings: Settings, root: Path, choices: Choices) -> Outcome:
    project = choices.project and project_name(choices.project)
    folder, outcome = Folder(root, everything=not project), Outcome(folder=str(root))
    kept_in = settings.home / "sync"
    kept_in.mkdir(exist_ok=True)
    key_files = choices.identity_files or [encryption.own_identity_file(settings)]
    identities = cache(partial(encryption.read_identities, key_files))
    origin = label(settings.get("ORIGIN") or f"sync:{socket.gethostname().partition('.')[0]}")
    with open_index(kept_in / f"{digest(folder.records, project)}.db") as index:
        run = SyncRun(client, folder, index, outcome, project, identities, origin)
        keys = Recipients(folder, kept_in)
        if choices.plain:
            keys.drop_encryption()
        if choices.recipients:
            keys.add(choices.recipients)
        _mark_heads(run)
        kept_out = import_new(run)
        if not choices.import_only:
            _export(run, keys, choices)
        _mark_heads(run)
        for each in sorted(index.progress):
            with suppress(Forbidden):  # It is a project that this token does not reach.
                outcome.notes += transfer.erasure_notes(client, each, kept_out[each])
    return outcome


def _mark_heads(run: SyncRun) -> None:
    """Note where each ledger ends. If the hub was replaced or restored, start again."""
    noted = {known.project for known in run.index.files().values()}
    for project in sorted(noted | set(run.index.progress)):
        progress = run.index.progress[project]
        try:
            progress.head = transfer.head(run.client, project, progress.head)
        except (Refused, Forbidden):
            run.index.drop_project(project)


def _export(run: SyncRun, keys: Recipients, choices: Choices) -> None:
    recipients = keys.settle(choices.confirm)
    if recipients is None:
        run.outcome.declined = True
        run.outcome.notes.append("Nothing was exported. To accept the new keys, add --yes.")
        return
    for project in [run.project] if run.project else _everything(run):
        run.index.progress[project].allowed |= choices.may_export
        ask = partial(choices.confirm, _question(run, project, recipients))
        if export_new(run, project, recipients, ask):
            scrub(run, project, recipients, tracked_too=choices.scrub)
        else:
            run.outcome.declined = True
            run.outcome.notes.append(f"Nothing was exported. To export, add --project {project}.")


def _question(run: SyncRun, project: str, recipients: list[str]) -> str:
    readers = "Only the listed keys" if recipients else "Anyone who can read the repository"
    return (
        f"Export the memories, handoffs and todos of {project} to {run.folder.root}? "
        f"{readers} can then read them."
    )


def _everything(run: SyncRun) -> list[str]:
    names = sorted(set(run.hub_projects().values()))
    if run.folder.repository:
        run.outcome.notes.append(
            f"Personal memories were left out, because {run.folder.root} is in a git repository."
        )
        return names
    return [*names, PERSONAL]
