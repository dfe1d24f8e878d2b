"""Running the hub."""

import os

import click

from hub.base.discovery import versions
from hub.base.settings import DEFAULT_PORT, Settings
from hub.cli.output import say, warn
from hub.client.local import control
from hub.client.local.home_database import database_url_to_start

_FILE = click.Path(exists=True, dir_okay=False)
_sqlite_option = click.option(
    "--sqlite", is_flag=True, help="Go back to SQLite, in a home that last used PostgreSQL."
)


@click.command()
@click.option("--host", default="127.0.0.1", envvar="BATON_HOST", show_default=True)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    envvar="BATON_PORT",
    show_default=True,
    help="0 takes any free port.",
)
@click.option("--tls-cert", type=_FILE, envvar="BATON_TLS_CERT", help="Serve HTTPS (PEM).")
@click.option("--tls-key", type=_FILE, envvar="BATON_TLS_KEY", help="The certificate's key.")
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning"], case_sensitive=False),
    default="info",
    envvar="BATON_LOG_LEVEL",
    help="debug also logs each operation.",
)
@_sqlite_option
@click.option("--replace", type=int, hidden=True)  # The process of the hub to take over from.
def serve(
    host: str,
    port: int,
    tls_cert: str | None,
    tls_key: str | None,
    log_level: str,
    sqlite: bool,
    replace: int | None,
) -> None:
    """Run the hub in this terminal."""
    from hub import app
    from hub.server import process

    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key needs --tls-cert.")
    process.configure_logging(log_level)
    url = "" if sqlite else database_url_to_start(Settings())
    settings = Settings(os.environ | {"BATON_DATABASE_URL": url})
    os.umask(0o077)
    hub = app.build_hub(settings)
    routes = app.adapter_routes(hub)
    if replace:
        process.stop_predecessor(settings, replace)
    process.serve(hub, routes, host, port, tls_cert, tls_key)


@click.command()
@_sqlite_option
@click.option("--on-demand", is_flag=True, hidden=True)  # For hooks, which change no setting.
def start(sqlite: bool, on_demand: bool) -> None:
    """Start the local hub in the background. Other commands do so when they need it.

    A running hub is restarted if BATON_DATABASE_URL, or another of its settings, differs here.
    """
    settings = Settings()
    address = (
        control.ensure_running(settings) if on_demand else control.start(settings, sqlite=sqlite)
    )
    say(f"The hub is running at {address.url}, on {address.database or 'an unknown database'}.")
    if not on_demand and (mismatch := versions.mismatch(address.version)):
        warn(mismatch)


@click.command()
def stop() -> None:
    """Stop the local hub."""
    say("Stopped the hub." if control.stop(Settings()) else "No local hub is running.")
