"""The samples, which Soul and Engram wrote themselves, and ways to import and look at them."""

import json
from pathlib import Path

from adapters.importers import sources
from adapters.importers.import_batch import ImportBatch
from hub.base.times import system_clock
from tests.support.hubs import parse

SAMPLES = Path(__file__).with_name("samples")
SOUL = SAMPLES / "soul"
ENGRAM = SAMPLES / "engram"
ENGRAM_FORMATS = ("engram-export.json", ".engram", "engram.db")


def run_import(hub, source, *options, **more):
    # What has no time gets the command's, which must not lie in the hub's future.
    hub.clock.now = max(hub.clock.now, system_clock())
    return parse(hub.cli("import", source, "--json", *options, **more).stdout)


def refusal(hub, source, *options, **more):
    """The error, once it is certain that nothing was imported."""
    error = hub.cli("import", source, *options, status=2, **more).stderr
    assert hub.sql("SELECT count(*) FROM entries")[0][0] == 0
    return error


def read(source):
    """What an import would send, without a hub."""
    batch = ImportBatch(lambda: "shop", {})
    sources.read(source, batch)
    return batch


def write_lines(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def edit_json(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    path.write_text(json.dumps(content), encoding="utf-8")


def everything(caller, project, **filters):
    return caller.recall(project=project, limit=1000, **filters).results


def fingerprint(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
