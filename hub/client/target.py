"""The hub that a command calls: the chosen one, which is started or upgraded if it is local."""

from hub.base.discovery import versions
from hub.base.discovery.hub_address import ChosenHub, check_token, choose_hub, read_token
from hub.base.discovery.hub_url import clean_url, split_url
from hub.base.settings import Settings
from hub.client.local import control
from hub.client.local.address import Address, read_address
from hub.client.wire import Target
from hub.errors import Refused, Unauthorized


def find_target(
    settings: Settings, url: str = "", token: str = "", *, listener: str = "commands"
) -> Target:
    """Each kind of `listener` is warned once of a local hub with another version or settings."""
    if url and token:
        return Target(clean_url(url), check_token(token))
    chosen = _choose(settings, url, token)
    if chosen.source == "home":
        return local_target(settings, token, listener)
    if _is_the_homes(settings, chosen.url):
        if address := control.find_running(settings):
            _warn_once(settings, address, listener, versions.mismatch(address.version))
    elif chosen.source == "login" and settings.get("DATABASE_URL"):
        raise Refused(
            "BATON_DATABASE_URL names a database, but you are logged in to the hub at "
            f"{chosen.url}. Unset it, or set another BATON_HOME.",
            "other_database",
        )
    return Target(chosen.url, chosen.token)


def local_target(settings: Settings, token: str = "", listener: str = "commands") -> Target:
    address = control.ensure_running(settings)
    _warn_once(settings, address, listener, versions.mismatch(address.version))
    _warn_once(settings, address, listener, control.settings_notice(settings, address))
    token = token or settings.get("TOKEN") or read_token(settings.environ)
    if not token:
        raise Unauthorized(_why_no_token(settings, address))
    return Target(address.url, token, local=True)


def require_named_database(settings: Settings, target: Target) -> None:
    """Refuse to vouch for a named database through a hub that may use another."""
    if settings.get("DATABASE_URL") and not _is_the_homes(settings, target.url):
        raise Refused(
            f"Baton cannot tell whether the hub at {target.url} uses the database in "
            "BATON_DATABASE_URL. Unset that, or BATON_URL.",
            "other_database",
        )


def _choose(settings: Settings, url: str, token: str) -> ChosenHub:
    try:
        return choose_hub(settings.environ, url, token)
    except Unauthorized:
        # The URL may be the local hub's, with `hub.json` lost. Finding the hub writes it again.
        _, host, _, _ = split_url(url or settings.get("URL"))
        if host not in ("localhost", "127.0.0.1") or not control.find_running(settings):
            raise
    return choose_hub(settings.environ, url, token)


def _is_the_homes(settings: Settings, url: str) -> bool:
    address = read_address(settings)
    return address is not None and address.is_at(url)


def _why_no_token(settings: Settings, address: Address) -> str:
    if not versions.is_older(address.version):  # A current hub would have rewritten a lost token.
        return "The local hub was started with BATON_TOKEN. Set it here too."
    return (
        f"{settings.token_file} is missing or damaged. Restart the hub to make a new one, or set "
        "BATON_TOKEN if the hub was started with that."
    )


def _warn_once(settings: Settings, address: Address, listener: str, message: str) -> None:
    record = str(settings.home / f"told-{listener}")
    if message and versions.is_news(record, address.instance, message):
        import logging

        logging.getLogger("baton").warning(message)  # To stderr, unless the program sends it on.
