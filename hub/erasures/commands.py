"""`baton erasures`."""

import click

from hub.access.principal import PERSONAL
from hub.audit.commands._options import personal_option
from hub.audit.commands.erasing import confirm_erasure
from hub.cli.context import Here, in_project, json_option
from hub.cli.output import say_json, show_result
from hub.erasures import operations
from hub.errors import Invalid
from hub.text.quoting import plural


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

    Their text is hidden until you decide. Without an ID, all that are listed are meant.
    """
    if accept and refuse:
        raise Invalid("Give --accept or --refuse, not both.")
    report = say_json if as_json else show_result
    project = PERSONAL if personal else here.project
    waiting = here.client.call(operations.erasures, project, list(ids))
    if not (waiting.erasures and (accept or refuse)):
        return report(waiting)
    if accept and not yes:
        if not as_json:
            show_result(waiting)
        hidden = sum(each.hidden for each in waiting.erasures)
        count = plural(len(waiting.erasures), "erasure")
        confirm_erasure(f"Accept {count}, and destroy {plural(hidden, 'text')} for good?")
    listed = [each.id for each in waiting.erasures]
    decided = here.client.call(
        operations.decide_erasures, project, listed, "accept" if accept else "refuse"
    )
    return report(decided)


COMMANDS = {"erasures": erasures}
