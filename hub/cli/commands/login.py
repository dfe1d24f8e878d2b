"""Joining a team's hub."""

import sys
from contextlib import closing
from ipaddress import ip_address
from urllib.parse import urlsplit

import click
import msgspec

from hub.base.discovery.hub_url import clean_url
from hub.base.files import write_whole
from hub.base.settings import Settings
from hub.cli.output import say, warn
from hub.client.connection import Connection
from hub.client.target import find_target
from hub.errors import Invalid
from hub.oversight.access.tokens import Caller


@click.command()
@click.argument("url")
@click.option(
    "--token", help="By default, BATON_TOKEN, or else it is asked for or read from stdin."
)
@click.option("--allow-http", is_flag=True, help="Accept plain HTTP to another machine.")
def login(url: str, token: str | None, allow_http: bool) -> None:
    """Join a team's hub: check a token, and store it for the CLI, hooks and MCP."""
    settings, url = Settings(), clean_url(url)
    if url.startswith("http:") and not (allow_http or _is_loopback(url)):
        raise Invalid(
            f"{url} would get your token unencrypted. Use https, or pass --allow-http on a "
            "network that you trust."
        )
    token = (token or settings.get("TOKEN") or _ask_for_token()).strip()
    if not token:
        raise Invalid("No token was given. An admin makes one with `baton token create`.")
    with closing(Connection(url, token)) as connection:
        caller = msgspec.json.decode(connection.post("whoami", {}, exact=False), type=Caller)
    write_whole(settings.login_file, msgspec.json.encode({"url": url, "token": token}))
    say(f"Signed in to {url} as {caller.for_model()}")
    if (other := settings.get("URL")) and clean_url(other) != url:
        warn(f"BATON_URL is {other}, which comes first. Unset it to use this hub.")


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _ask_for_token() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True))
    return sys.stdin.readline()


@click.command()
def logout() -> None:
    """Forget the team's hub, and use the local one again."""
    Settings().login_file.unlink(missing_ok=True)
    say("Signed out. Commands now use the local hub.")


@click.command()
def show() -> None:
    """Print the token that commands use, to give to an MCP client or a script."""
    say(find_target(Settings()).token)
