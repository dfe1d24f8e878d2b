"""Real clients after `baton setup`. None has Baton on its PATH, or is told where its home is."""

import json
import os
import socket

import pytest

from adapters.setup.probes import CLIENT_INFO, ask
from hub.client.local import control
from tests.clients.agents import PROGRAMS, ClaudeCode, Codex, GeminiCli, OpenCode
from tests.setup.machine import PROJECT, write
from tests.support.git import git, make_repository

pytestmark = pytest.mark.slow

SUMMARY = "Prices are now kept in cents"
REASON = "Rewriting the totals"


def test_claude_hands_off_and_the_others_are_briefed_and_kept_off_a_held_file(machine):
    shop, worktree = machine.repository, machine.home / "shop fix"
    write(shop / "src/cart.py", "total = 0\n")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Add the cart")
    claude, *others = (
        kind(machine.home, machine.home) for kind in (ClaudeCode, Codex, GeminiCli, OpenCode)
    )
    machine.baton("setup", claude.name, *(agent.name for agent in others))
    git(shop, "worktree", "add", "-b", "fix", worktree)
    hub = machine.api()

    shown = claude.run(
        shop / "src",
        claude.baton("claim", paths=["src/prices.py"], reason="Cents"),
        claude.write(shop / "src/prices.py", "CENTS = 100\n"),
        claude.baton("handoff", summary=SUMMARY, todos=["Round the totals"]),
    )

    assert "src/prices.py" in shown[1].partition("tool_result")[2]
    assert (shop / "src/prices.py").read_text() == "CENTS = 100\n"
    rose = hub.boot("rose", PROJECT)
    assert rose.claim(paths=["src/cart.py"], reason=REASON).granted
    for agent, checkout in zip(others, (worktree, shop, worktree), strict=True):
        held, free = checkout / "src/cart.py", checkout / f"src/{agent.name}.py"

        shown = agent.run(
            checkout / "src", agent.write(held, "total = 1\n"), agent.write(free, "ok = 1\n")
        )

        assert SUMMARY in shown[0], agent.name
        assert "Round the totals" in shown[0], agent.name
        denial = shown[1].partition("Baton: this edit is blocked")[2]
        assert rose.handle in denial and REASON in denial, agent.name
        assert held.read_text() == "total = 0\n", agent.name
        assert free.read_text() == "ok = 1\n", agent.name
    assert [lease.handle for lease in hub.status(project=PROJECT).leases] == [rose.handle]


def test_after_a_reboot_the_first_chat_has_its_briefing_and_tools(machine, agent):
    machine.baton("handoff", SUMMARY)
    machine.baton("stop")
    mine = machine.repository / "prices.py"

    shown = agent.run(
        machine.repository,
        agent.baton("claim", paths=["prices.py"]),
        agent.write(mine, "CENTS = 100\n"),
        agent.baton("handoff", summary="Rounded the totals"),
    )

    assert SUMMARY in shown[-1]
    assert mine.read_text() == "CENTS = 100\n"
    assert machine.api().handoffs(project=PROJECT).handoffs[0].summary == "Rounded the totals"


def test_a_teams_hub_is_reached_with_a_token_from_the_environment(machine, agent, lite_hub):
    ana = lite_hub.user("ana")
    theirs = write(machine.repository / "cart.py", "total = 0\n")
    lite_hub.boot("rose", PROJECT).claim(paths=["cart.py"], reason=REASON)

    shown = agent.run(
        machine.repository,
        agent.shell("echo 'total = 1' > cart.py"),
        agent.baton("handoff", summary=SUMMARY),
        BATON_URL=lite_hub.url,
        BATON_TOKEN=ana.token,
    )

    assert theirs.read_text() == "total = 1\n"
    assert shown[1].count("rose-1") > shown[0].count("rose-1"), "the shell's write is reported"
    assert ana.handoffs(project=PROJECT).handoffs[0].handle.startswith("ana/")
    assert control.read_address(machine.settings) is None
    assert not [path for path, content in machine.files().items() if ana.token.encode() in content]


def test_a_hub_that_is_down_blocks_no_edit(machine, agent):
    with socket.socket() as nobody_listens:
        nobody_listens.bind(("127.0.0.1", 0))
        login = {"url": f"http://127.0.0.1:{nobody_listens.getsockname()[1]}", "token": "t"}
        write(machine.baton_home / "login.json", json.dumps(login))

        agent.run(machine.repository, agent.write(machine.repository / "cart.py", "total = 1\n"))

    assert (machine.repository / "cart.py").read_text() == "total = 1\n"
    assert control.read_address(machine.settings) is None
    if agent.name == "opencode":  # The one client whose warnings Baton's own code shows.
        assert "unchecked" in agent.printed


def test_opencodes_plugin_passes_on_notes_and_puts_a_subagent_under_its_parent(machine):
    agent, shop = OpenCode(machine.home), machine.repository
    machine.baton("setup", agent.name)
    machine.api().boot("rose", PROJECT).remember(
        text="Totals exclude tax", files=["cart.py"], kind="decision"
    )

    shown = agent.run(
        shop,
        agent.write(shop / "cart.py", "total = 0\n"),
        agent.baton("claim", paths=["prices.py"]),
        agent.subagent("Write the prices"),
        agent.write(shop / "prices.py", "CENTS = 100\n"),
    )

    assert "Totals exclude tax" in json.loads(shown[1])["messages"][-1]["content"]
    assert "Work on the cart" not in shown[3], "the subagent makes the last call"
    assert (shop / "prices.py").read_text() == "CENTS = 100\n"
    assert machine.api().status(project=PROJECT).leases == []


def test_another_repository_is_left_alone(machine, agent):
    private = make_repository(machine.home / "private")

    shown = agent.run(private, agent.write(private / "diary.md", "Dear diary\n"))

    assert (private / "diary.md").read_text() == "Dear diary\n"
    assert "Call boot first" not in shown[-1]
    assert control.read_address(machine.settings) is None


def test_the_doctor_asks_codex_whether_it_trusts_the_hooks(machine):
    Codex(machine.home, machine.home)
    machine.baton("setup", "codex")
    machine.env["PATH"] = os.pathsep.join([str(PROGRAMS), os.defpath])

    assert "type /hooks" in machine.baton("doctor", status=1).stdout

    # What /hooks stores when the user approves.
    hello, params = {"clientInfo": CLIENT_INFO}, {"cwds": [str(machine.repository)]}
    listing = ask(["codex", "app-server"], hello, "hooks/list", params, machine.env)
    with (machine.home / ".codex/config.toml").open("a") as config:
        for hook in listing["data"][0]["hooks"]:
            config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
    assert "nothing to change" in machine.baton("setup", "codex").stdout.splitlines()[0]
    assert "its hook reaches the hub" in machine.baton("doctor").stdout
