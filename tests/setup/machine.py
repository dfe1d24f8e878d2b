"""A developer's machine: an empty home, and one repository. The paths need quoting."""

import os
from pathlib import Path

from hub.base.settings import Settings
from hub.client.connection import Connection
from hub.client.local import control
from tests.support.commands import PATIENT_HOOKS
from tests.support.git import make_repository
from tests.support.hubs import Caller, run_baton

PROJECT = "git.example.test/acme/shop"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


class Machine:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.home = self.folder / "Ana O'Neil"
        self.repository = make_repository(self.home / "my shop", f"https://{PROJECT}.git")
        self.baton_home = self.folder / "Baton's data"
        self.env = {
            "HOME": str(self.home),
            "PATH": os.defpath,
            "BATON_HOME": str(self.baton_home),
            "BATON_EMBEDDINGS": "off",
            "BATON_PORT": "0",
            **PATIENT_HOOKS,
        }
        self.settings = Settings(self.env)
        self._connections = []

    def baton(self, *arguments, cwd=None, env=None, **options):
        variables = self.env | (env or {})
        starts_no_hub = arguments[0] == "setup" or bool(variables.get("BATON_URL"))
        options.setdefault("in_process", starts_no_hub)
        return run_baton(*arguments, env=variables, cwd=cwd or self.repository, **options)

    def files(self):
        """Everything on the machine."""
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def api(self):
        """A caller of the hub that this machine uses, which is started if need be."""
        self._connections.append(Connection(settings=self.settings))
        return Caller(self._connections[-1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for connection in self._connections:
            connection.close()
        if self.baton_home.exists() and control.running(self.settings):
            self.baton("stop")
