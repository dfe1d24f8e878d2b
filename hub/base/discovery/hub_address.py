"""Finding the home, the hub and the token. A stored token goes only to its own hub.

Hooks and commands both go by these rules, so this imports only what a hook can afford.
"""

from __future__ import annotations

import os
import sys

from hub.base.discovery import fastjson
from hub.base.discovery.hub_url import clean_url, is_same_hub
from hub.errors import Invalid, Unauthorized

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    from hub.base.discovery.fastjson import Json

ADDRESS_FILE, LOGIN_FILE, TOKEN_FILE = "hub.json", "login.json", "token"


class ChosenHub:
    """The local hub's `url` and `token` are empty until it has first run."""

    def __init__(self, url: str, token: str, source: Literal["named", "login", "home"]) -> None:
        self.url, self.token, self.source = url, token, source


def setting(name: str, environ: Mapping[str, str] = os.environ) -> str:
    """The value of `BATON_<name>`."""
    return environ.get(f"BATON_{name}", "").strip()


def home(*names: str, environ: Mapping[str, str] = os.environ) -> str:
    """The path of the home, or of something in it. It may not exist."""
    chosen = setting("HOME", environ) or os.path.join(_user_data_folder(), "baton")
    return os.path.join(os.path.abspath(os.path.expanduser(chosen)), *names)


def choose_hub(environ: Mapping[str, str], url: str = "", token: str = "") -> ChosenHub:
    """`url`, then `BATON_URL`, then the login, then the local hub. It only reads files."""
    url = url or setting("URL", environ)
    url = url and clean_url(url)
    token = check_token(token or setting("TOKEN", environ))
    if url and token:
        return ChosenHub(url, token, "named")
    login = read_login(environ)
    if login and url in ("", login.url):
        return ChosenHub(login.url, token or login.token, "named" if url else "login")
    local_url = last_local_hub(environ).get("url", "")
    if url and not is_same_hub(url, local_url):
        raise Unauthorized(
            f"There is no token for {url}. Run `baton login {url}`, or set BATON_TOKEN."
        )
    return ChosenHub(local_url, token or read_token(environ), "home")


def read_login(environ: Mapping[str, str]) -> ChosenHub | None:
    """What `baton login` stored. A damaged file must not lead to the local hub instead."""
    path = home(LOGIN_FILE, environ=environ)
    try:
        login = fastjson.load(path)
        if login is None:
            return None
        url, token = login.get("url"), login.get("token")
        if not (isinstance(url, str) and isinstance(token, str)):
            raise ValueError("no address or no token")
        return ChosenHub(clean_url(url), check_token(token), "login")
    except (ValueError, Invalid):
        raise Invalid(f"{path} is damaged. Run `baton login` or `baton logout`.") from None


def last_local_hub(environ: Mapping[str, str]) -> Json:
    """What the home's last hub wrote of itself. Empty if that is missing or damaged."""
    try:
        record = fastjson.load(home(ADDRESS_FILE, environ=environ)) or {}
        clean_url(str(record.get("url")))
    except (OSError, ValueError, Invalid):
        return {}
    return record


def read_token(environ: Mapping[str, str]) -> str:
    """The token in the home, or "" if its file is missing or damaged."""
    try:
        with open(home(TOKEN_FILE, environ=environ), "rb") as file:
            return check_token(file.read().decode(errors="replace").removeprefix("\ufeff").strip())
    except (FileNotFoundError, Invalid):
        return ""


def check_token(token: str) -> str:
    """The token, if a header can carry it."""
    if not (token.isascii() and token.isprintable()):
        raise Invalid("The token has characters that no token has. Copy it again.")
    return token


def _user_data_folder() -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or r"~\AppData\Local"
    chosen = os.environ.get("XDG_DATA_HOME", "")
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return chosen if os.path.isabs(chosen) else usual
