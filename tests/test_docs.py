"""The manual's examples run, and what it names exists."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from hub.cli.generated import command_for
from hub.cli.main import baton
from tests.support.git import make_repository
from tests.support.hubs import BATON
from tests.support.needs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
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


def test_the_example_of_a_new_operation_gives_a_command(lite_hub):
    [module] = blocks(ROOT / "docs/contributing.md", "python")
    defined = {"__name__": "example"}
    exec(module, defined)
    assert command_for(defined["count_leases"]).help == "Count the project's leases."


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
