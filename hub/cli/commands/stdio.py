"""`baton stdio`."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from hub.base.discovery.checkout import offers_tools
from hub.base.settings import Settings
from hub.client.target import find_target


@click.command()
@click.option("--soul", is_flag=True, help="Offer Soul's tools in place of Baton's.")
@click.option(
    "--if-enrolled", is_flag=True, help="Offer no tools where `baton setup` has not been run."
)
@click.option(
    "--session-from-hook", is_flag=True, help="List `session` as optional, since a hook adds it."
)
def stdio(soul: bool, if_enrolled: bool, session_from_hook: bool) -> None:
    """Serve MCP on standard input and output, for a client to start.

    It finds the hub and the token as other commands do, and starts the local hub if need be.
    """
    if if_enrolled and not offers_tools(os.getcwd()):
        from adapters.stdio.bridge import serve_nothing

        return serve_nothing()
    find = partial(find_target, Settings(), listener="bridges")
    # Clients wait only a few seconds for their tools, so the hub starts while the SDK loads.
    # The bridge looks again for itself, and reports any failure to the client.
    with ThreadPoolExecutor() as background:
        background.submit(find)
        from adapters.stdio.bridge import serve
    return serve(find, soul=soul, session_from_hook=session_from_hook)
