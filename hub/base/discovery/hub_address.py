"""Which hub to talk to, and with which token.

These are the rules of `hub.settings` and `hub.client.target`, which the hook cannot afford to
import. A test checks that they agree.
"""

from __future__ import annotations

import os
import sys

from hub.base.discovery import fastjson
from hub.base.discovery.layout import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.fastjson import Json


class Address:
    def __init__(self, url: str, token: str, local: Json | None = None) -> None:
        """`local` is what `hub.json` says, for the hub of this home."""
        self.url = url
        self.token = token
        # Whoever has the local hub's port must show this to get the token.
        self.instance = "" if local is None else str(local.get("instance") or "unknown")
        self.version = str((local or {}).get("version", ""))
        self.started_by_baton = bool((local or {}).get("started_by_baton"))


def setting(name: str) -> str:
    return os.environ.get(f"BATON_{name}", "").strip()


def home(*names: str) -> str:
    chosen = setting("HOME") or os.path.join(_user_data_folder(), "baton")
    return os.path.join(os.path.abspath(os.path.expanduser(chosen)), *names)


def find_hub() -> Address:
    url, token = _tidy(setting("URL")), setting("TOKEN")
    if url and token:
        return Address(url, token)
    login = fastjson.load(home("login.json"))
    if login is not None and not all(isinstance(login.get(key), str) for key in ("url", "token")):
        raise ValueError(f"{home('login.json')} is damaged; run `baton login` or `baton logout`")
    if login and url in ("", login["url"]):
        if not url:
            _check_database(login["url"])
        return Address(login["url"], token or login["token"])
    last = _last_local_hub()
    local_url = last.get("url", "")
    if url and _on_loopback(url) != local_url:
        raise ValueError(f"there is no token for {url}; run `baton login {url}`")
    _check_database(local_url)
    return Address(local_url, token or read_text(home("token")), last)


def _last_local_hub() -> Json:
    try:
        last = fastjson.load(home("hub.json")) or {}
    except ValueError:  # Starting the hub, or finding it, writes the file anew.
        return {}
    return last if isinstance(last.get("url"), str) else {}


def _check_database(url: str) -> None:
    if not (named := setting("DATABASE_URL")):
        return
    from hub.base.discovery import database_url

    last = _last_local_hub()
    if _on_loopback(url) != last.get("url", ""):
        raise ValueError(database_url.conflict_with_login(url))
    if "database" in last and (problem := database_url.conflict(named, last["database"])):
        raise ValueError(problem)


def _tidy(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    usual_port = ":443" if scheme.lower() == "https" else ":80"
    origin = f"{scheme}{separator}{authority.removesuffix(usual_port)}".lower()
    return origin + (slash + path).rstrip("/").removesuffix("/mcp")


def _on_loopback(url: str) -> str:
    return url.replace("//localhost:", "//127.0.0.1:")


def _user_data_folder() -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or r"~\AppData\Local"
    chosen = os.environ.get("XDG_DATA_HOME", "")
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return chosen if os.path.isabs(chosen) else usual
