"""The manual's examples run, and what it names exists."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

from hub.cli.main import baton
from hub.storage import schema
from tests.support.git import make_repository
from tests.support.hubs import BATON, ProcessHub
from tests.support.needs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FILES_THAT_READERS_MAKE = {
    "docs/ledger.checkpoint",
    "hub/storage/migrations/NNNN_pins.sql",
    "hub/work/pins.py",
    "hub/work/pins.sql",
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def test_the_examples_of_each_interface_run(lite_hub, tmp_path):
    require(shutil.which("curl"), "curl")
    page, shop = ROOT / "docs/interfaces.md", make_repository(tmp_path / "shop")
    env = lite_hub.env | {"BATON_PROJECT": "shop"}
    env["PATH"] = f"{Path(BATON).parent}:{env['PATH']}"
    for language, command in (("sh", ["sh", "-ec"]), ("python", [sys.executable, "-c"])):
        for block in blocks(page, language):
            subprocess.run([*command, block], env=env, cwd=shop, check=True)
    handoffs = lite_hub.api.handoffs(project="shop").handoffs
    assert {handoff.summary for handoff in handoffs} == {"Refresh works", "Built the release."}
    assert lite_hub.api.ledger(project="shop", agent="script").entries


def add_the_example(source):
    """Write each file, and make each edit, that the page on contributing shows."""
    page = (ROOT / "docs/contributing.md").read_text("utf-8")
    number = f"{max(schema.migrations()) + 1:04}"
    for path, language, block in re.findall(r"`(\S+)`:\n\n```(\w+)\n(.*?)^```", page, re.M | re.S):
        file = source / path.replace("NNNN", number)
        if language != "diff":
            file.write_text(block, "utf-8")
            continue
        for hunk in re.split(r"^@@.*\n", block, flags=re.M):
            lines, text = hunk.splitlines(keepends=True), file.read_text("utf-8")
            before = "\n" + "".join(line[1:] for line in lines if not line.startswith("+"))
            after = "\n" + "".join(line[1:] for line in lines)
            assert text.count(before) == 1, f"{path} must have this once: {before}"
            file.write_text(text.replace(before, after), "utf-8")


def test_the_example_of_an_operation_that_writes_works(tmp_path, database_url):
    source = tmp_path / "source"
    for package in ("hub", "adapters"):
        shutil.copytree(ROOT / package, source / package)
    add_the_example(source)
    [console] = blocks(ROOT / "docs/contributing.md", "console")
    with ProcessHub(tmp_path / "home", database_url, PYTHONPATH=str(source)) as hub:
        env, printed = hub.env | {"BATON_PROJECT": "shop"}, ""
        for line in re.findall(r"^\$ baton (.*)", console, re.M):
            command = [BATON, *shlex.split(line)]
            output = subprocess.check_output(command, env=env, cwd=tmp_path, text=True)
            printed += f"$ baton {line}\n{output}"
        assert printed == console

        agent = hub.boot("claude")
        assert agent.pin(name="release", text="Open again").previous == "Open again"
        newest, _ = hub.api.ledger(project="shop", kind="pin").entries
        hub.api.erase(project="shop", id=str(newest.index))
        assert hub.sql("SELECT name, text FROM pins") == [("release", "[erased]")]
        assert hub.api.verify(project="shop").ok
        hub.sql("DELETE FROM pins")
        assert not hub.api.verify(project="shop").ok


def test_the_architecture_page_lists_each_layer_in_order_and_each_adapter():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    [layers] = [contract["layers"] for contract in contracts if contract.get("exhaustive")]
    assert re.findall(r"^  (\w+)(?:/|\.py) ", page, re.M) == layers
    adapters = {file.parent.name for file in ROOT.glob("adapters/*/__init__.py")}
    assert set(re.findall(r"^\| `adapters/(\w+)/`", page, re.M)) == adapters


@every_page
def test_each_file_and_module_that_a_page_names_exists(page):
    text = page.read_text("utf-8")
    start = r"(?<![\w./~-])(?:hub|adapters|tests|docs|benchmarks|scripts|\.ci)"
    paths = {path.rstrip(".") for path in re.findall(rf"{start}/[\w./*-]*", text)}
    modules = re.findall(r"(?:-m |`(?=benchmarks))((?:benchmarks|tests|scripts)(?:\.\w+)+)", text)
    missing = [path for path in paths - FILES_THAT_READERS_MAKE if not any(ROOT.glob(path))]
    missing += [module for module in modules if not find_spec(module)]
    assert missing == []


@every_page
def test_each_command_in_an_example_has_those_options(page):
    for block in blocks(page, "sh"):
        for line in re.findall(r"^(?:\w+=\S+ )*baton (.*?)\\?$", block, re.M):
            words, command = shlex.split(line, comments=True), baton()
            context = click.Context(command)
            while isinstance(command, click.Group):
                name = words.pop(0) if words and not words[0].startswith("-") else "list"
                command = command.get_command(context, name)
                assert command, line
            known = {name for each in command.params for name in each.opts + each.secondary_opts}
            own = words[: words.index("--")] if "--" in words else words
            assert {word.partition("=")[0] for word in own if word.startswith("--")} <= known, line


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}
