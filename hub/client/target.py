"""Which hub to call, and with which token. A stored token goes only to its own hub."""

from urllib.parse import urlsplit

import msgspec

from hub.base.discovery import database_url, versions
from hub.base.settings import Settings, read_token
from hub.client.local import control
from hub.client.local.address import Address
from hub.client.wire import Target, clean_url
from hub.errors import Invalid, Refused, Unauthorized


class Login(msgspec.Struct):
    url: str
    token: str


def read_login(settings: Settings) -> Login | None:
    try:
        login = msgspec.json.decode(settings.login_file.read_text("utf-8-sig"), type=Login)
        return Login(clean_url(login.url), _sendable(login.token))
    except FileNotFoundError:
        return None
    except (ValueError, Invalid) as error:
        raise Invalid(
            f"{settings.login_file} is damaged ({error}). Run `baton login` or `baton logout`."
        ) from None


def find_target(
    settings: Settings, url: str = "", token: str = "", *, listener: str = "commands"
) -> Target:
    """`url`, then `BATON_URL`, then the login, then the local hub, which is started if need be.

    Each kind of `listener` is warned once of a local hub with another version or other settings.
    """
    if url and token:
        return Target(clean_url(url), _sendable(token))
    named, token = url or settings.get("URL"), _sendable(token or settings.get("TOKEN"))
    url = named and clean_url(named)
    if not (url and token) and (login := read_login(settings)) and url in ("", login.url):
        url, token = login.url, token or login.token
    if not url or (not token and _is_the_homes(settings, url)):
        return local_target(settings, token, listener)
    if not token:
        raise Unauthorized(
            f"There is no token for {url}. Run `baton login {url}`, or set BATON_TOKEN."
        )
    if _was_the_homes(settings, url):
        if address := control.find_running(settings):
            _warn_once(settings, address, listener, versions.mismatch(address.version))
    elif not named and settings.get("DATABASE_URL"):
        raise Refused(f"{database_url.conflict_with_login(url)}.", "other_database")
    return Target(url, token)


def local_target(settings: Settings, token: str = "", listener: str = "commands") -> Target:
    address = control.ensure_running(settings)
    _warn_once(settings, address, listener, versions.mismatch(address.version))
    _warn_once(settings, address, listener, control.settings_notice(settings, address))
    token = token or settings.get("TOKEN") or read_token(settings)
    if not token:
        raise Unauthorized(_why_no_token(settings, address))
    return Target(address.url, token, local=True)


def require_named_database(settings: Settings, target: Target) -> None:
    """For a verdict on a database. Only of the local hub is it known which database it uses."""
    if settings.get("DATABASE_URL") and not _was_the_homes(settings, target.url):
        raise Refused(
            f"Baton cannot tell whether the hub at {target.url} uses the database in "
            "BATON_DATABASE_URL. Unset that, or BATON_URL.",
            "other_database",
        )


def _sendable(token: str) -> str:
    if not (token.isascii() and token.isprintable()):
        raise Invalid("The token has characters that no token has. Copy it again.")
    return token


def _was_the_homes(settings: Settings, url: str) -> bool:
    address = control.read_address(settings) if settings.has_home else None
    return address is not None and address.is_at(url)


def _is_the_homes(settings: Settings, url: str) -> bool:
    """Even if `hub.json` is lost, which finding the hub mends."""
    if urlsplit(url).hostname in ("localhost", "127.0.0.1") and not _was_the_homes(settings, url):
        control.find_running(settings)
    return _was_the_homes(settings, url)


def _why_no_token(settings: Settings, address: Address) -> str:
    if not versions.is_older(address.version):  # Such a hub writes its token again, if it has one.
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
