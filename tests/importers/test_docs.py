"""Runs the examples of docs/coming-from.md, in their order."""

import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

from hub.base.times import system_clock
from tests.importers.sources import ENGRAM, SOUL, everything, run_import

PAGE = (Path(__file__).parents[2] / "docs/coming-from.md").read_text(encoding="utf-8")
# A line of a shell block, or a command that fills a table's last cell.
COMMAND = r"^baton (.+)$|\| `baton ([^`]+)` \|$"


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_every_command_works(lite_hub, tmp_path):
    shutil.copytree(ENGRAM, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ENGRAM, tmp_path / "~/.engram")
    shutil.copytree(SOUL, tmp_path / "node_modules/n2-soul/data")
    item = {"id": "5e1f", "memory": "Ana reads diffs on paper", "created_at": "2026-05-01T10:00Z"}
    with chdir(tmp_path):
        exec(block("python"), {"memory": SimpleNamespace(get_all=lambda **_: {"results": [item]})})

    lite_hub.clock.now = max(lite_hub.clock.now, system_clock())
    commands = [shlex.split("".join(found)) for found in re.findall(COMMAND, PAGE, re.MULTILINE)]
    assert len(commands) > 25
    for command in commands:
        assert "Nothing found" not in lite_hub.cli(*command, cwd=tmp_path).stdout, command
    personal = [one.text for one in everything(lite_hub.api, "shop") if one.scope == "personal"]
    assert item["memory"] in personal


def test_the_sample_lines_import(lite_hub, tmp_path):
    (tmp_path / "notes.jsonl").write_text(block("json"), encoding="utf-8")
    assert run_import(lite_hub, tmp_path / "notes.jsonl").added == 2
