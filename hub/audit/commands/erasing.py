"""`baton erase`."""

from typing import Any

import click
import msgspec

from hub.audit.commands._options import personal_option
from hub.audit.operations import erasing
from hub.audit.operations.reading import entry_grid
from hub.cli.context import Here, in_project, json_option, session_option
from hub.cli.generated import send
from hub.cli.output import say_json, show, show_result
from hub.errors import Invalid


def _erase(here: Here, **sent: Any) -> erasing.ErasureReport:
    return msgspec.json.decode(send(here, erasing.erase, sent), type=erasing.ErasureReport)


def confirm_erasure(question: str) -> None:
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        raise Invalid("Nothing was erased. Answer y, or add --yes.") from None


@click.command(help=erasing.erase.description)
@click.argument("named", metavar="ID")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@personal_option
@json_option
@session_option
@in_project
def erase(here: Here, named: str, yes: bool, personal: bool, as_json: bool) -> None:
    if not yes:
        plan = _erase(here, id=named, personal=personal, dry_run=True)
        if plan.erased:
            if not as_json:
                show([entry_grid(plan.preview)])
            count = f"{len(plan.erased):,} of the ledger's entries"
            confirm_erasure(f"Destroy the text of {count} for good?")
    report = _erase(here, id=named, personal=personal)
    say_json(report) if as_json else show_result(report)


COMMANDS = {"erase": erase}
