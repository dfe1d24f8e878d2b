"""Machines that each have a hub and a clone of one bare repository."""

import json
from contextlib import ExitStack

from adapters.sync import exchange
from hub.client import transfer
from hub.client.sync import Client
from hub.oversight.exchange.records import as_dict
from tests.support.git import git, make_repository
from tests.support.hubs import Clock, ThreadHub, parse


class Machine:
    def __init__(self, name, hub, clone):
        self.name, self.hub, self.clone = name, hub, clone
        self.folder = clone / ".baton"
        self.agent = hub.boot(name)

    def run(self, *arguments, **options):
        return self.hub.cli(*arguments, cwd=self.clone, **options)

    def sync(self, *arguments, **options):
        done = self.run("sync", "--project", "shop", "--json", *arguments, **options)
        return parse(done.stdout)

    def quick_sync(self, root=None, token=None, **choices):
        """What the command does, without the cost of starting it."""
        defaults = {"project": "shop", "may_export": True, "confirm": lambda question: False}
        with self.client(token) as client:
            chosen = exchange.Choices(**defaults | choices)
            return exchange.sync(client, self.hub.settings, root or self.folder, chosen)

    def client(self, token=None):
        return Client(self.hub.url, token or self.hub.token)

    def commit(self):
        git(self.clone, "add", "-A")
        git(self.clone, "commit", "--allow-empty", "-m", f"Work on {self.name}")

    def pull(self):
        """Fails on a merge conflict."""
        self.commit()
        git(self.clone, "pull", "--no-rebase", "--no-edit")

    def push(self):
        self.pull()
        git(self.clone, "push")

    def share(self, **choices):
        self.pull()
        outcome = self.quick_sync(**choices)
        self.push()
        return outcome

    def erase(self, erased_id):
        self.hub.api.erase(project="shop", id=erased_id)

    def decide(self, decision, project="shop"):
        """Accept or refuse every erasure that waits."""
        if waiting := [each.id for each in self.hub.api.erasures(project=project).erasures]:
            self.hub.api.decide_erasures(project=project, ids=waiting, decision=decision)

    def texts(self, **filters):
        return sorted(found.text for found in self.agent.recall(limit=50, **filters).results)

    def records(self, project="shop"):
        with self.client() as client:
            return [as_dict(record) for record in transfer.fetch(client, project)]

    def files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def stored_prose(self):
        return " ".join(prose or "" for (prose,) in self.hub.sql("SELECT prose FROM entries"))


class Team(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root, self.clock, self.remote = root, Clock(), root / "shop.git"
        git(root, "clone", "--bare", make_repository(root / "start"), self.remote)

    def join(self, name, *clone_options, database_url=""):
        clone = self.root / name
        git(self.root, "clone", *clone_options, self.remote, clone)
        hub = ThreadHub(self.root / f"{name}-home", database_url, self.clock, BATON_ORIGIN=name)
        return Machine(name, self.enter_context(hub), clone)


def record(tag="memory", /, **fields):
    content = {"text": "Prices are in cents"} if tag in ("memory", "todo") else {}
    common = {"type": tag, "id": "m-1", "at": "2026-05-04T10:00:00Z", "agent": "eve"}
    return common | {"origin": "far"} | content | fields


def plant(folder, name, *records, **header):
    """Write a sync file by hand."""
    header = {"baton": "sync", "format": 1, "project": "shop", "records": len(records)} | header
    path = folder / "records" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in (header, *records)), "utf-8")
    return path
