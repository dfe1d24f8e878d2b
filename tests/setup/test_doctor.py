import json

import pytest

from tests.setup.machine import PROJECT, write
from tests.support.tiers import slow


def examine(machine, **options):
    """The problems by check, and the states of all."""
    done = machine.baton("doctor", "--json", status=None, **options)
    report = json.loads(done.stdout)
    problems = {c["check"]: c["message"] for c in report["checks"] if c["state"] == "problem"}
    assert (done.returncode, report["ok"]) == ((1, False) if problems else (0, True))
    return problems


@pytest.fixture
def team(machine, lite_hub):
    machine.env |= {"BATON_URL": lite_hub.url, "BATON_TOKEN": lite_hub.token}
    machine.baton("setup", "claude-code")
    return lite_hub


@pytest.mark.slow
def test_after_setup_everything_works_with_no_manual_start(machine):
    machine.baton("setup", "claude-code", "opencode", "cursor", "git")

    lines = machine.baton("doctor").stdout.splitlines()

    passed = [line.split()[1] for line in lines if line.startswith("ok")]
    assert passed == [
        *("hub", "token", "project", "bridge"),
        *("claude-code", "opencode", "cursor", "git"),
    ]
    assert sum("its hook reaches the hub" in line for line in lines) == 2
    assert machine.api().projects().projects == []


def test_before_setup_it_says_to_run_setup(machine, lite_hub):
    problems = examine(machine, env={"BATON_URL": lite_hub.url, "BATON_TOKEN": lite_hub.token})

    assert problems.keys() == {"project", "clients"}
    assert all("baton setup" in message for message in problems.values())


@pytest.mark.slow
def test_a_hub_that_is_down_is_the_only_problem_named(machine, team):
    team.stop()
    problems = examine(machine)
    team.start()

    assert problems.keys() == {"hub"}
    assert team.url in problems["hub"]


@pytest.mark.slow
def test_tokens_that_will_not_do_are_told_apart(machine, team):
    def problems_with(token):
        return examine(machine, env={"BATON_TOKEN": token})

    assert "baton login" in problems_with("wrong")["token"]
    assert "write role" in problems_with(team.user("ana", role="read").token)["token"]
    assert PROJECT in problems_with(team.user("bo", projects=["other"]).token)["project"]


@pytest.mark.slow
@pytest.mark.usefixtures("team")
def test_hooks_and_commands_both_follow_the_enrolment(machine):
    write(machine.repository / ".git/baton-project", "orchard\n")

    assert examine(machine) == {}
    assert json.loads(machine.baton("status", "--json").stdout)["project"] == PROJECT


@pytest.mark.usefixtures("team")
@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("/baton-hook", "/moved/baton-hook", "Run `baton setup claude-code`"),
        slow('"Stop"', '"Halt"', "Run `baton setup claude-code`"),
        slow("{", '{"disableAllHooks": true,', "Remove disableAllHooks"),
        slow("{", "{{", "line 1"),
    ],
)
def test_settings_that_were_changed_are_noticed(machine, old, new, advice):
    settings = machine.home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace(old, new, 1))

    assert advice in examine(machine)["claude-code"]


@pytest.mark.slow
@pytest.mark.usefixtures("team")
def test_missing_instructions_are_noticed(machine):
    machine.baton("setup", "cursor")
    (machine.repository / ".cursor/rules/baton.mdc").unlink()

    assert "baton.mdc is missing" in examine(machine)["cursor"]


@pytest.mark.slow
@pytest.mark.usefixtures("team")
def test_a_hook_that_cannot_run_is_noticed(machine):
    broken = "import os, sys\nif sys.orig_argv[1].endswith('baton-hook'):\n    os._exit(1)\n"
    folder = write(machine.folder / "site/sitecustomize.py", broken).parent

    assert "gave no answer" in examine(machine, env={"PYTHONPATH": str(folder)})["claude-code"]


@pytest.mark.slow
@pytest.mark.usefixtures("team")
def test_geminis_trust_follows_the_nearest_rule(machine):
    machine.baton("setup", "gemini-cli")

    def problem_with(rules):
        write(machine.home / ".gemini/trustedFolders.json", json.dumps(rules))
        return examine(machine).get("gemini-cli")

    around = {str(machine.home / "a"): "TRUST_PARENT"}
    assert "trust the folder" in problem_with({})
    assert problem_with(around) is None
    assert problem_with(around | {str(machine.repository): "DO_NOT_TRUST"})
