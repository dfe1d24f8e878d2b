"""`baton import`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from adapters.importers import sources
from adapters.importers.delivery import deliver
from adapters.importers.import_batch import ImportBatch
from hub import app
from hub.base.discovery.checkout import find_project
from hub.base.names import project_name
from hub.base.quoting import name, names
from hub.cli.context import Here, json_option
from hub.cli.output import say_json, show
from hub.client.transfer import PERSONAL
from hub.errors import BatonError, Unavailable

_SECONDS_PER_LOOK = 2


def _pairs(context: object, option: object, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(old.strip() and new.strip() for old, _, new in pairs):
        raise click.BadParameter("give the source's project and Baton's, as in shop=acme/shop")
    return {old: new for old, _, new in pairs}


@click.command("import")
@click.argument("source", metavar="FILE", type=click.Path(path_type=Path))
@click.option(
    "--project", "-p", metavar="NAME", help="For what names none; by default, this checkout's."
)
@click.option(
    "--rename",
    "renames",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Put the source's project OLD into NEW. May be repeated.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@click.option("--wait", is_flag=True, help="Return only when the embeddings are ready.")
@json_option
def import_(
    source: Path,
    project: str | None,
    renames: dict[str, str],
    dry_run: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Import Baton's JSON Lines, a Soul data folder, or Engram's export, folder or database.

    FILE is never changed. If any of it is bad, none of it is imported. Importing it again adds
    only what is new.
    """

    run_import(Here(project), source, renames, dry_run=dry_run, wait=wait, as_json=as_json)


def run_import(
    here: Here,
    source: Path,
    renames: Mapping[str, str],
    *,
    dry_run: bool,
    wait: bool,
    as_json: bool,
) -> None:
    app.register_ledger()  # The source may be an exported ledger.
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reading", total=None)
        batch = ImportBatch(lambda: here.project, renames)
        try:
            sources.read(source, batch)
            batch.check_renames()
        except BatonError as error:
            raise type(error)(f"{error.message} Nothing was imported.", error.code) from None

        bar.reset(task, description="Importing", total=sum(map(len, batch.records.values())))
        client = here.client
        try:
            result = deliver(client, batch, dry_run, partial(bar.advance, task))
        except Unavailable as error:
            advice = "Run the same import again: it adds what is still missing."
            raise Unavailable(f"{error.message} {advice}", error.code) from None

        with suppress(BatonError):  # This folder may belong to no project.
            own = here.named_project or find_project(here.checkout, remember=False)[0]
            result.notes += _elsewhere(batch, project_name(own))
        if wait and not dry_run:
            # Any project's index includes the caller's personal memories.
            for project in _projects(batch) or [here.project]:
                look = partial(client.search_index, project=project, wait=_SECONDS_PER_LOOK)
                while not (index := look()).done:
                    done = index.documents - index.pending
                    bar.update(task, description="Embedding", total=index.documents, completed=done)
            result.notes.append(index.search)
    if as_json:
        say_json(result)
    else:
        show(result.for_terminal())


def _projects(batch: ImportBatch) -> list[str]:
    return [project for project in batch.records if project != PERSONAL]


def _elsewhere(batch: ImportBatch, own: str) -> list[str]:
    projects = _projects(batch)
    if not projects or own in projects:
        return []
    return [
        f"These records are for {names(projects)}, but the project here is {name(own)}, so agents "
        f"here will not see them. To bring them here, import with --rename OLD={name(own)}, where "
        "OLD is the source's project."
    ]
