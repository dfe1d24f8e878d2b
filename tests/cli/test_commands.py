import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hub.base.settings import Settings
from hub.cli.grid import lay_out
from hub.client.local import control
from tests.support.git import make_repository
from tests.support.hubs import BATON, clean_environment, run_baton, until
from tests.support.tiers import by_tier


@pytest.fixture
def hub(lite_hub):
    return lite_hub


@pytest.fixture
def fresh(tmp_path):
    """The environment of a new user, whose hub is stopped afterwards."""
    home = {"BATON_HOME": str(tmp_path / "home"), "BATON_PORT": "0", "BATON_EMBEDDINGS": "off"}
    yield clean_environment(**home, BATON_PROJECT="shop")
    control.stop(Settings(home))


def test_a_person_need_not_boot(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["b.py"], reason="mine")

    assert "Granted a.py" in hub.cli("claim", "a.py", "--reason", "by hand").stdout
    assert "You hold a.py" in hub.cli("check", "a.py").stdout
    assert "owner/rose-1" in hub.cli("claim", "b.py", status=1).stdout
    assert json.loads(hub.cli("check", "b.py", "--json", status=1).stdout)["free"] is False
    status = hub.cli("status").stdout
    assert all(words in status for words in ("by hand", "mine", "Conflicts"))
    hub.cli("handoff", "Did it", "--todo", "one", "--todos", "two", "--decision", "why")
    hub.cli("handoff", "Did it", "--todo", "one", "--todos", "two", "--decision", "why")  # Again.
    assert rose.check(paths=["a.py"]).free

    taken = json.loads(hub.cli("todo", "take", "--json").stdout)["todos"][0]["id"]
    hub.cli("todo", "done", taken)
    hub.cli("todo", "--action", "add", "three")
    assert [line.split()[1] for line in hub.cli("todo").stdout.splitlines()[1:]] == ["two", "three"]
    assert "b.py" in hub.cli("release", "**", env={"BATON_SESSION": rose.session}).stdout


def test_in_an_agents_shell_commands_act_as_its_chat(hub):
    claude = hub.boot("claude", chat="claude-code:abc")
    hub.cli("claim", "a.py", env={"CLAUDE_CODE_SESSION_ID": "abc"})
    hub.cli("claim", "b.py", env={"CLAUDE_CODE_SESSION_ID": "a chat without hooks"})
    checked = claude.check(paths=["*"])
    assert (checked.yours[0].path, checked.holders[0].path) == ("a.py", "b.py")


def test_paths_are_taken_from_the_current_folder(hub, tmp_path):
    below = make_repository(tmp_path / "shop") / "src"
    below.mkdir()
    done = hub.cli("claim", "a.py", "../b.py", below / "c.py", "@port/80", ".", "--json", cwd=below)
    paths = [lease["path"] for lease in json.loads(done.stdout)["leases"]]
    assert paths == ["src/a.py", "b.py", "src/c.py", "@port/80", "src/"]


def test_a_table_wraps_its_prose_and_keeps_its_ids_whole():
    rows = [["Id", "Todo"], ["t-0123456789", "check the rounding of every refund\n" + "語" * 12]]
    assert list(lay_out(rows, 34)) == [
        "Id            Todo",
        "t-0123456789  check the rounding",
        "              of every refund",
        "              " + "語" * 10,
        "              語語",
    ]
    assert len(list(lay_out(rows, None))) == 2


def test_errors_are_one_helpful_line(hub):
    assert hub.cli("claim", "../x", status=2).stderr.startswith("Error: '../x' climbs out")
    assert "Missing PATHS" in hub.cli("release", status=2).stderr
    assert "Did you mean 'claim'" in hub.cli("clam", status=2).stderr
    failed = hub.cli("status", "--json", env={"BATON_TOKEN": "wrong"}, status=2)
    assert json.loads(failed.stdout)["error"]["code"] == "unauthorized"
    hub.stop()
    assert f"Cannot reach the hub at {hub.url}" in hub.cli("status", status=2).stderr


def test_agents_text_stays_text_in_a_terminal(hub):
    nasty = "\x1b]0;title\x07[bold red]x\x9b2J\u202e ✅"
    rose = hub.boot("rose", task=nasty)
    rose.claim(paths=["[red]a"], reason=nasty)
    rose.todo(action="add", text=nasty)
    for command in (["status"], ["todo"], ["briefing"], ["status", "--json"]):
        shown = hub.cli(*command, env={"PYTHONIOENCODING": "ascii"}).stdout
        assert "[bold red]x" in shown
        assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_a_program_and_commands_that_write_at_once_lose_nothing(hub):
    rose = hub.boot("rose")
    with ThreadPoolExecutor(4) as pool:
        saves = [
            pool.submit(hub.cli, "remember", f"typed {number}")
            for number in range(by_tier(quick=4, full=50))
        ]
        for number, save in enumerate(saves):
            rose.remember(text=f"sent {number}")
            save.result()
    assert hub.sql("SELECT count(DISTINCT text) FROM memories") == [(2 * len(saves),)]
    hub.cli("verify")


@pytest.mark.parametrize("attempt", range(by_tier(quick=1, full=20 if os.environ.get("CI") else 2)))
def test_commands_that_start_together_share_one_hub(fresh, attempt):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: run_baton("todo", "add", f"todo {n}", env=fresh), range(6)))

    assert len(json.loads(run_baton("todo", "--json", env=fresh).stdout)["todos"]) == 6
    log = Path(fresh["BATON_HOME"], "hub.log").read_text()
    assert log.count("Migrated") == log.count("is serving") == 1
    assert run_baton("stop", env=fresh).stdout == "Stopped the hub.\n"
    assert run_baton("stop", env=fresh).stdout == "No local hub is running.\n"


@pytest.mark.slow
def test_another_hub_on_the_old_port_gets_no_token(fresh, hub):
    home = Path(fresh["BATON_HOME"] + "2")
    home.mkdir()
    (home / "hub.json").write_text(json.dumps({"url": hub.url, "pid": 1, "instance": "i-old"}))
    env = fresh | {"BATON_HOME": str(home), "BATON_PORT": ""}
    try:
        assert hub.url not in run_baton("start", env=env).stdout
        run_baton("status", env=env)
    finally:
        run_baton("stop", env=env)


def test_the_demo_tells_the_story(fresh):
    told = run_baton("demo", env=fresh).stdout
    assert told.index("Refused") < told.index("killed") < told.rindex("Rotate the signing key")
    assert not Path(fresh["BATON_HOME"]).exists()


def test_run_holds_the_lease_for_as_long_as_the_command(hub):
    inside = [BATON, "check", "db/schema.sql", "--session", hub.boot("rose").session]
    done = hub.cli("run", "--claim", "db/", "--reason", "migrating", "--", *inside, status=1)
    assert "migrating" in done.stdout
    assert hub.api.check(project="shop", paths=["db/"]).free

    code = "import os; print(os.environ['BATON_FENCING_TOKEN']); exit(7)"
    assert int(hub.cli("run", "--claim", "a", "--", sys.executable, "-c", code, status=7).stdout)
    assert "No such file" in hub.cli("run", "--claim", "a", "--", "no-such-one", status=2).stderr
    assert hub.api.status(project="shop").leases == []


def test_run_does_not_start_without_the_lease_and_stops_when_it_is_lost(hub):
    # Its output stays open, and so the command unfinished, for as long as the grandchild lives.
    forever = ["sh", "-c", "echo started; sleep 1000; true"]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(hub.cli, "run", "--claim", "a", "--ttl", "2", "--", *forever, status=1)
        until(lambda: hub.api.status(project="shop").leases)

        inherited = {"BATON_SESSION": hub.sql("SELECT id FROM presence")[0][0]}
        second = hub.cli("run", "--claim", "a", "--", *forever, env=inherited, status=1)
        assert (second.stdout, "Refused" in second.stderr) == ("", True)

        hub.api.break_lease(project="shop", paths=["a"], note="maintenance")
        assert 'owner broke it: "maintenance"' in first.result().stderr
