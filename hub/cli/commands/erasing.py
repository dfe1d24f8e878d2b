"""`baton erase` and `baton erasures`."""

from typing import Any, Literal

import click

from hub.base.names import PERSONAL
from hub.base.quoting import plural
from hub.cli.commands.options import personal_option
from hub.cli.context import Here, in_project, json_option, session_option
from hub.cli.generated import send
from hub.cli.output import say_json, show, show_result
from hub.errors import Invalid
from hub.oversight.erasure import erase as erasing
from hub.oversight.erasure import proposals
from hub.oversight.history.reading import entry_grid


def _erase(here: Here, **sent: Any) -> erasing.ErasureReport:
    return send(here, erasing.erase, sent)


def _confirm(question: str, if_declined: str = "Nothing was erased.") -> None:
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        raise Invalid(f"{if_declined} Answer y, or add --yes.") from None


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
            _confirm(f"Destroy the text of {count} for good?")
    report = _erase(here, id=named, personal=personal)
    say_json(report) if as_json else show_result(report)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--accept", is_flag=True, help="Destroy their text, and let sync pass them on.")
@click.option("--refuse", is_flag=True, help="Bring their text back.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before destroying.")
@personal_option
@json_option
@in_project
def erasures(
    here: Here,
    ids: tuple[str, ...],
    accept: bool,
    refuse: bool,
    yes: bool,
    personal: bool,
    as_json: bool,
) -> None:
    """List, accept or refuse the erasures that came by sync or import.

    Their text is hidden until you decide. Without an ID, all that wait are meant.
    """
    if accept and refuse:
        raise Invalid("Give --accept or --refuse, not both.")
    report = say_json if as_json else show_result
    project = PERSONAL if personal else here.project
    waiting = here.client.call(proposals.erasures, project, list(ids))
    if not (waiting.erasures and (accept or refuse)):
        return report(waiting)
    decision: Literal["accept", "refuse"] = "accept" if accept else "refuse"
    decided: list[str] = []
    # A listing has a limit, so a long one is decided a page at a time.
    while listed := [each.id for each in waiting.erasures if each.id not in decided]:
        if accept and not yes:
            if not as_json:
                show_result(waiting)
            _confirm_accepting(waiting, len(decided))
        decided += here.client.call(proposals.decide_erasures, project, listed, decision).ids
        if not waiting.more:
            break
        waiting = here.client.call(proposals.erasures, project)
    return report(proposals.ErasuresDecided(decision, decided))


def _confirm_accepting(waiting: proposals.WaitingErasures, accepted: int) -> None:
    texts = plural(sum(each.hidden for each in waiting.erasures), "text")
    question = f"Accept {plural(len(waiting.erasures), 'erasure')}, and destroy {texts} for good?"
    if accepted:
        _confirm(question, f"Accepted {plural(accepted, 'erasure')}. The others still wait.")
    else:
        _confirm(question)
