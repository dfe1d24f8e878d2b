"""Settings from the environment, and the home folder's files."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import platformdirs

DEFAULT_PORT = 7420


class Settings:
    """The `BATON_*` variables. An empty one counts as unset."""

    def __init__(self, environ: Mapping[str, str] = os.environ) -> None:
        self.environ = environ

    def get(self, name: str, default: str = "") -> str:
        """The value of `BATON_<name>`."""
        return self.environ.get(f"BATON_{name}", "").strip() or default

    @cached_property
    def home(self) -> Path:
        """The folder for the database, keys and tokens; made, owner-only, on first use."""
        self._home_path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._home_path

    @property
    def has_home(self) -> bool:
        """A caller of a team's hub needs none, and may be unable to make one."""
        return os.path.isdir(self._home_path)

    @cached_property
    def _home_path(self) -> Path:
        chosen = self.get("HOME") or platformdirs.user_data_dir("baton", appauthor=False)
        return Path(chosen).expanduser().absolute()

    @property
    def token_file(self) -> Path:
        return self.home / "token"

    @property
    def address_file(self) -> Path:
        """Where the last local hub listened."""
        return self.home / "hub.json"

    @property
    def database_file(self) -> Path:
        """Which PostgreSQL database the last local hub used."""
        return self.home / "database.json"

    @property
    def login_file(self) -> Path:
        return self.home / "login.json"

    @property
    def lock_file(self) -> Path:
        """Locked for as long as a hub uses this home."""
        return self.home / "hub.lock"

    @property
    def log_file(self) -> Path:
        """The output of a hub that was started in the background."""
        return self.home / "hub.log"


def read_token(settings: Settings) -> str:
    """The token in the home, or "" if its file is missing or damaged."""
    try:
        token = settings.token_file.read_text("utf-8-sig", "replace").strip()
    except FileNotFoundError:
        return ""
    return token if token.isascii() and token.isprintable() else ""
