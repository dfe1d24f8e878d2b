"""`baton sync` and `baton keygen`."""

from pathlib import Path

import click

from adapters.sync import FOLDER, exchange
from hub.base import encryption
from hub.base.quoting import printable
from hub.base.settings import Settings
from hub.cli.context import Here, json_option, project_option
from hub.cli.output import say, say_json, warn
from hub.errors import Invalid


@click.command()
@project_option
@click.option("--import", "import_only", is_flag=True, help="Only read the folder.")
@click.option("--all", "everything", is_flag=True, help="Every project, and personal memories.")
@click.option(
    "--dir",
    "directory",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder; by default, this checkout's {FOLDER}.",
)
@click.option(
    "--recipient",
    "recipients",
    multiple=True,
    metavar="KEY",
    help="From now on, encrypt to this age or SSH public key too. May be repeated.",
)
@click.option(
    "--identity",
    "identity_files",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file with your secret key; by default, that of `baton keygen`.",
)
@click.option("--plain", is_flag=True, help="From now on, do not encrypt.")
@click.option("--scrub", is_flag=True, help="Replace files with erased or unencrypted text.")
@click.option("--yes", "-y", is_flag=True, help="Answer yes to every question.")
@json_option
def sync(
    project: str | None,
    import_only: bool,
    everything: bool,
    directory: Path | None,
    recipients: tuple[str, ...],
    identity_files: tuple[Path, ...],
    plain: bool,
    scrub: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Exchange memories, handoffs and todos through a folder that git carries.

    Imports what is new in the folder, then exports what is new here. Commit the folder to share it.
    """
    if everything and (project or not directory or directory.name == FOLDER):
        raise Invalid(f"--all needs --dir with a private folder, not {FOLDER}, and no --project.")
    if import_only and (recipients or plain or scrub):
        raise Invalid(
            "--import only reads, so it does not go with --recipient, --plain or --scrub."
        )
    here = Here(project)
    root = directory.expanduser().resolve() if directory else here.checkout.path / FOLDER
    if import_only and directory and not root.exists():
        raise Invalid(f"There is no folder {root} to import from.")
    choices = exchange.Choices(
        project="" if everything else here.project,
        confirm=lambda question: yes or _confirm(question),
        may_export=bool(project) or everything,
        import_only=import_only,
        recipients=recipients,
        identity_files=identity_files,
        plain=plain,
        scrub=scrub,
    )
    try:
        outcome = exchange.sync(here.client, here.settings, root, choices)
    except OSError as error:
        raise Invalid(f"Cannot use {error.filename or root}: {error.strerror}.") from None
    for line in outcome.warnings():
        warn(line)
    if as_json:
        say_json(outcome)
    else:
        say(outcome.summary())
    click.get_current_context().exit(2 if outcome.refused else int(outcome.declined))


def _confirm(question: str) -> bool:
    try:
        return click.confirm(printable(question), err=True)
    except click.Abort:  # Nobody is there to answer.
        warn("")
        return False


@click.command()
def keygen() -> None:
    """Print your public key for encrypted sync files and backups, making the pair if need be."""
    path = encryption.own_identity_file(Settings())
    if not path.exists():
        encryption.create_identity(path)
        warn(f"Your secret key is in {path}. Keep a copy elsewhere: nothing can replace it.")
    for key in encryption.public_keys(path):
        say(key)
