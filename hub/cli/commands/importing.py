"""`baton import`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from adapters.importers import sources
from adapters.importers.delivery import deliver, other_projects_note, wait_for_embeddings
from adapters.importers.import_batch import ImportBatch
from hub import app
from hub.base.names import project_name
from hub.cli.context import Here, json_option
from hub.cli.output import say_json, show
from hub.errors import BatonError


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
    app.register_ledger()  # The source may be an exported ledger.
    here = Here(project)
    with _progress_bar() as bar:
        task = bar.add_task("Reading", total=None)
        batch = ImportBatch(lambda: here.project, renames)
        sources.read_whole(source, batch)

        bar.reset(task, description="Importing", total=sum(map(len, batch.records.values())))
        result = deliver(here.client, batch, dry_run, partial(bar.advance, task))
        with suppress(BatonError):  # This folder may belong to no project.
            own = here.named_project or here.own_project()
            result.notes += other_projects_note(batch, project_name(own), here.hub_projects())

        if wait and not dry_run:
            # Any project's index includes the caller's personal memories.
            for index in wait_for_embeddings(here.client, batch.projects() or [here.project]):
                done = index.documents - index.pending
                bar.update(task, description="Embedding", total=index.documents, completed=done)
            result.notes.append(index.search)
    if as_json:
        say_json(result)
    else:
        show(result.for_terminal())


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
