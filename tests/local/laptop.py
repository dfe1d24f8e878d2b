"""A user's machine, with one enrolled repository, on which hubs come and go."""

import json
import subprocess
import sys

from hub.base.settings import Settings
from hub.client.local import control
from tests.hooks.chats import Claude
from tests.hooks.repositories import enrol, repository
from tests.support.commands import PATIENT_HOOKS
from tests.support.hubs import clean_environment, run_baton, until


class Laptop:
    def __init__(self, folder):
        self.home, self.shop = folder / "home", enrol(repository(folder / "shop"))
        self.env = clean_environment(
            HOME=str(folder / "user"),
            BATON_HOME=str(self.home),
            BATON_PORT="0",
            BATON_EMBEDDINGS="off",
            BATON_PROJECT="shop",
        )
        self.settings = Settings(self.env)
        self._by_hand = []

    def baton(self, *arguments, status=0, input=None, **variables):
        env = self.env | variables
        return run_baton(*arguments, env=env, cwd=self.shop, status=status, input=input)

    def chat(self, **variables):
        """Its hook waits for a hub that runs now, and gives up on one that has yet to start."""
        return Claude(self.shop, self.env | (PATIENT_HOOKS if self.hub else {}) | variables)

    def bridge(self, **variables):
        """Greet `baton stdio`, and return its answer and what it wrote to stderr."""
        client = {"name": "test", "version": "1"}
        params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
        done = self.baton("stdio", input=json.dumps(hello) + "\n", **variables)
        return json.loads(done.stdout), done.stderr

    def doctor(self, **variables):
        """The first finding of each check."""
        variables = PATIENT_HOOKS | variables
        report = json.loads(self.baton("doctor", "--json", status=None, **variables).stdout)
        return {finding["check"]: finding for finding in reversed(report["checks"])}

    def todos(self, **variables):
        listed = json.loads(self.baton("todo", "--json", **variables).stdout)
        return [todo["text"] for todo in listed["todos"]]

    def serve_by_hand(self, version=None, options=(), **variables):
        """Run `baton serve`, perhaps under another version number."""
        renumber = f"import hub; hub.__version__ = {version!r}; " if version else ""
        code = f"{renumber}from hub.cli.main import main; main()"
        command = [sys.executable, "-P", "-c", code, "serve", *options]
        self._by_hand.append(subprocess.Popen(command, env=self.env | variables))
        return until(lambda: self.hub, "the hub to start")

    @property
    def hub(self):
        return control.running(self.settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        control.stop(self.settings)
        for process in self._by_hand:
            process.kill()
            process.wait()
