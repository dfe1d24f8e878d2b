"""`baton backup` and `baton restore`."""

from pathlib import Path

import click

from hub.base.quoting import plural
from hub.base.settings import Settings
from hub.cli.output import say

_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--recipient", "-r", "recipients", multiple=True, help="Encrypt to this age or SSH public key."
)
def backup(file: Path, recipients: tuple[str, ...]) -> None:
    """Write everything that the hub stores to FILE, while it goes on serving."""
    from hub.client import backups

    name = backups.back_up(Settings(), file, recipients)
    say(f"Backed up {name} to {file} ({file.stat().st_size:,} bytes).")


@click.command()
@click.argument("file", type=_EXISTING)
@click.option("--identity", "-i", type=_EXISTING, help="The secret key of an encrypted backup.")
def restore(file: Path, identity: Path | None) -> None:
    """Fill an empty database from a backup: BATON_DATABASE_URL, or else the local hub's."""
    from hub.client import backups

    settings = Settings()
    name, restored = backups.restore(settings, file, identity)
    say(f"Restored {restored.entries:,} ledger entries into {name}.")
    if settings.get("DATABASE_URL"):  # Otherwise the next steps may reach another database.
        say("Start a hub on it, as `baton start` does with the same BATON_DATABASE_URL.")
    say("Check with `baton verify`. Text that was erased after the backup is back: erase it again.")
    if restored.unconfirmed_tokens:
        say(
            f"{plural(restored.unconfirmed_tokens, 'access token')} will not work until you "
            "confirm, since the backup lacks later revocations.\nLook at `baton token list`, "
            "revoke any that must not return, and run `baton token confirm --all`."
        )
