"""`baton open`, `baton tui` and `baton demo`."""

import sys
from urllib.parse import urlencode

import click
import msgspec

from hub.cli.context import Here, in_project, json_option
from hub.cli.output import say, say_json, warn
from hub.client.connection import Connection
from hub.errors import Invalid
from hub.oversight.access.sign_ins import SignInCode


def new_link(connection: Connection, project: str) -> tuple[str, str]:
    """A link and its expiry. The code is in the fragment, which reaches no server's log."""
    made = msgspec.json.decode(connection.post("sign_in_link", {}), type=SignInCode)
    fragment = urlencode({"project": project, "link": made.code})
    return f"{connection.target.url}/#{fragment}", made.expires_at


def open_dashboard(connection: Connection, project: str, *, browser: bool = True) -> None:
    import webbrowser

    url, _ = new_link(connection, project)
    say(url)
    opened = browser and webbrowser.open(url)
    start = "Opened the dashboard." if opened else "Open that link in a browser."
    warn(f"{start} The link signs in once, within ten minutes.")


@click.command("open")
@click.option("--no-browser", "--print", is_flag=True, help="Only print the link.")
@json_option
@in_project
def open_command(here: Here, no_browser: bool, as_json: bool) -> None:
    """Open the dashboard in your browser, signed in as you."""
    if not as_json:
        return open_dashboard(here.connection, here.project, browser=not no_browser)
    url, expires_at = new_link(here.connection, here.project)
    return say_json({"url": url, "expires_at": expires_at})


@click.command()
@in_project
def tui(here: Here) -> None:
    """Browse leases, sessions, handoffs and memories in this terminal."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Invalid("`baton tui` needs a terminal. In a script, use `baton status --json`.")
    from hub.chats.status import status
    from hub.cli.tui.app import Baton
    from hub.client.aio import AsyncClient

    # A wrong address, token or project is reported before the screen is taken over.
    project = here.client.call(status, project=here.project, limit=1).project
    Baton(AsyncClient(settings=here.settings), project).run()


@click.command()
def demo() -> None:
    """Watch scripted agents claim, collide and hand off, on a throw-away hub."""
    import asyncio

    from hub.cli.demo import play

    asyncio.run(play())
