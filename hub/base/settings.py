"""Settings from the environment, and the home folder's files."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from hub.base.discovery import hub_address

DEFAULT_PORT = 7420


class Settings:
    """The `BATON_*` variables. An empty one counts as unset."""

    def __init__(self, environ: Mapping[str, str] = os.environ) -> None:
        self.environ = environ

    def get(self, name: str, default: str = "") -> str:
        """The value of `BATON_<name>`."""
        return hub_address.setting(name, self.environ) or default

    @cached_property
    def home(self) -> Path:
        """The folder for the database, keys and tokens; made, owner-only, on first use."""
        home = Path(hub_address.home(environ=self.environ))
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return home

    @property
    def token_file(self) -> Path:
        return self.home / hub_address.TOKEN_FILE

    @property
    def address_file(self) -> Path:
        """Where the last local hub listened."""
        return self.home / hub_address.ADDRESS_FILE

    @property
    def database_file(self) -> Path:
        """Which PostgreSQL database the last local hub used."""
        return self.home / "database.json"

    @property
    def login_file(self) -> Path:
        return self.home / hub_address.LOGIN_FILE

    @property
    def lock_file(self) -> Path:
        """Locked for as long as a hub uses this home."""
        return self.home / "hub.lock"

    @property
    def log_file(self) -> Path:
        """The output of a hub that was started in the background."""
        return self.home / "hub.log"
