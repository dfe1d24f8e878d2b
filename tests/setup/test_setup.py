"""What setup does for a repository, and what it asks and tells."""

import json
import os
import subprocess
import tomllib

import pytest

from adapters.git.install import gate_installed
from adapters.setup.clients import CLIENTS
from adapters.setup.launch import Launch, is_hook
from hub.base.discovery.checkout import find_enrolled
from hub.cli.commands.setup import NAMES
from tests.setup.machine import PROJECT, write
from tests.support.git import git, make_repository
from tests.support.hubs import BATON


def project_of_commands(machine, folder):
    return json.loads(machine.baton("status", "--json", cwd=folder).stdout)["project"]


def test_the_command_offers_every_client():
    assert (*CLIENTS, "git") == NAMES


def test_setup_in_a_subfolder_enrols_the_repository_and_later_worktrees_only(machine):
    subfolder = write(machine.repository / "src/cart.py", "").parent
    other = make_repository(machine.home / "private")

    machine.baton("setup", "claude-code", cwd=subfolder)
    git(machine.repository, "worktree", "add", machine.home / "fix")

    for folder in (machine.repository, subfolder, machine.home / "fix"):
        assert find_enrolled(str(folder)).project == PROJECT
    assert find_enrolled(str(other)) is None


def test_clients_with_hooks_leave_nothing_for_git_to_commit(machine):
    machine.baton("setup", "claude-code", "codex", "gemini-cli", "opencode", "git")

    assert git(machine.repository, "status", "--porcelain", "--ignored") == ""


def test_instructions_name_the_project_and_nothing_of_this_machine(machine):
    told = machine.baton("setup", "cursor", "vscode", "antigravity", "claude-desktop").stdout

    pages = git(machine.repository, "ls-files", "--others").splitlines()
    assert pages == [
        ".agents/rules/baton.md",
        ".cursor/rules/baton.mdc",
        ".github/copilot-instructions.md",
    ]
    for page in pages:
        text = (machine.repository / page).read_text()
        assert f'`boot` with project "{PROJECT}"' in text
        assert str(machine.folder) not in text
    assert f'`boot` with project "{PROJECT}"' in told


@pytest.mark.parametrize(
    ("target", "status"), [("../notes.md", 2), ("run.sh", 2), ("AGENTS.md", 0)]
)
def test_instructions_follow_a_link_only_to_a_page_of_the_repository(machine, target, status):
    real = write(machine.repository / target, "Mine.\n")
    (machine.repository / ".github").mkdir()
    (machine.repository / ".github/copilot-instructions.md").symlink_to(real)

    machine.baton("setup", "vscode", status=status)

    assert ("Baton" in real.read_text()) == (status == 0)


def test_new_settings_files_are_private(machine):
    machine.baton("setup", "claude-code")

    assert (machine.home / ".claude.json").stat().st_mode & 0o777 == 0o600


def test_a_teams_token_is_kept_in_batons_home_alone(machine, lite_hub):
    token = lite_hub.user("ana").token

    machine.baton("setup", *CLIENTS, "git", env={"BATON_URL": lite_hub.url, "BATON_TOKEN": token})

    holders = [path for path, content in machine.files().items() if token.encode() in content]
    assert holders == [machine.baton_home / "login.json"]
    assert holders[0].stat().st_mode & 0o077 == 0
    assert machine.baton("whoami").stdout.startswith("ana")


def test_an_existing_login_is_not_replaced(machine, lite_hub):
    login = write(machine.baton_home / "login.json", '{"url": "https://a.test", "token": "t"}')

    machine.baton("setup", "codex", env={"BATON_URL": lite_hub.url, "BATON_TOKEN": "other"})

    assert json.loads(login.read_text())["token"] == "t"


def test_a_login_that_cannot_be_saved_is_said_and_setup_goes_on(machine, lite_hub):
    done = machine.baton("setup", "codex", env={"BATON_URL": lite_hub.url, "BATON_TOKEN": "wrong"})

    assert f"baton login {lite_hub.url}" in done.stderr
    assert not (machine.baton_home / "login.json").exists()
    assert find_enrolled(str(machine.repository))


@pytest.mark.slow
def test_the_local_hub_is_never_saved_as_a_teams(machine):
    token = machine.baton("token", "show").stdout.strip()
    url = machine.api().connection.target.url.replace("127.0.0.1", "localhost")

    machine.baton("setup", "codex", env={"BATON_URL": url, "BATON_TOKEN": token})

    assert not (machine.baton_home / "login.json").exists()


def test_trust_steps_are_told_and_not_taken(machine):
    told = machine.baton("setup", "codex", "gemini-cli").stdout

    assert "/hooks" in told
    assert "trust the folder" in told
    config = tomllib.loads((machine.home / ".codex/config.toml").read_text())
    assert not config.keys() & {"projects", "hooks"}
    assert not (machine.home / ".gemini/trustedFolders.json").exists()


@pytest.mark.slow
@pytest.mark.parametrize("in_git", [True, False])
def test_hooks_and_commands_agree_on_a_named_project(machine, in_git):
    root = machine.repository if in_git else machine.home / "notes"
    subfolder = write(root / "src/cart.py", "").parent

    machine.baton("setup", "codex", "--project", "Orchard", cwd=root)
    machine.baton("setup", "opencode", cwd=subfolder)

    assert find_enrolled(str(subfolder)).project == "orchard"
    assert project_of_commands(machine, subfolder) == "orchard"


def test_a_name_that_contradicts_the_project_file_is_refused(machine):
    write(machine.repository / ".baton.toml", 'project = "shop"\n')

    error = machine.baton("setup", "codex", "--project", "orchard", status=2).stderr

    assert ".baton.toml names the project shop" in error


def test_a_renamed_remote_keeps_the_project(machine):
    machine.baton("setup", "codex")
    git(machine.repository, "remote", "set-url", "origin", "https://git.example.test/new/store")

    machine.baton("setup", "codex")

    assert find_enrolled(str(machine.repository)).project == PROJECT


def test_extraction_is_off_until_asked_for_and_then_stays_on(machine):
    def extracts_after(*options):
        machine.baton("setup", "codex", *options)
        return find_enrolled(str(machine.repository)).extract

    choices = [(), ("--extract",), (), ("--no-extract",)]
    assert [extracts_after(*choice) for choice in choices] == [False, True, True, False]


def test_the_home_folder_is_never_enrolled(machine):
    told = machine.baton("setup", "claude-code", "cursor", cwd=machine.home).stdout

    assert "Run `baton setup` in each repository" in told
    assert find_enrolled(str(machine.home)) is None
    assert not (machine.home / ".cursor/rules").exists()


def test_a_repository_stays_enrolled_until_nothing_needs_it(machine):
    machine.baton("setup", "claude-code", "codex", "git")

    def enrolled_without(name):
        machine.baton("setup", name, "--remove")
        return find_enrolled(str(machine.repository)) is not None

    assert [enrolled_without(n) for n in ("codex", "claude-code", "git")] == [True, True, False]


def test_one_repository_leaves_and_the_others_go_on(machine):
    other = make_repository(machine.home / "other")
    machine.baton("setup", "cursor", "git")
    machine.baton("setup", cwd=other)

    told = machine.baton("setup", "--remove").stdout

    assert find_enrolled(str(machine.repository)) is None
    assert not gate_installed(str(machine.repository))
    assert git(machine.repository, "status", "--porcelain") == ""
    assert find_enrolled(str(other)) is not None
    assert "baton setup cursor --remove" in told


def test_the_git_check_needs_a_repository(machine):
    folder = write(machine.home / "notes/a.md", "").parent

    assert "git init" in machine.baton("setup", "git", cwd=folder, status=2).stderr
    assert find_enrolled(str(folder)) is None


@pytest.fixture
def with_two_clients(machine):
    (machine.home / ".codex").mkdir()
    write(machine.folder / "bin/claude", "").chmod(0o755)
    (machine.folder / "bin/git").symlink_to(f"{git(machine.repository, '--exec-path')}/git")
    machine.env["PATH"] = str(machine.folder / "bin")


def connected(machine):
    return [
        name for name in (".claude.json", ".codex/hooks.json") if (machine.home / name).exists()
    ]


@pytest.mark.usefixtures("with_two_clients")
def test_a_person_is_asked_about_each_client_that_is_found(machine):
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(b"n\ny\n")
        asked = subprocess.check_output(
            [BATON, "setup"], stdin=stdin, env=machine.env, cwd=machine.repository, text=True
        )

    assert "Connect Claude Code?" in asked
    assert connected(machine) == [".codex/hooks.json"]


@pytest.mark.usefixtures("with_two_clients")
def test_a_script_is_told_what_was_found_and_must_say_yes(machine):
    assert "baton setup claude-code codex\n" in machine.baton("setup").stdout
    assert connected(machine) == []

    machine.baton("setup", "--yes")

    assert connected(machine) == [".claude.json", ".codex/hooks.json"]


def test_a_hook_command_survives_odd_paths_and_a_missing_program(tmp_path):
    hook = write(tmp_path / "it's $HOME `here`/baton-hook", '#!/bin/sh\necho "$BATON_HOME $1"\n')
    hook.chmod(0o755)
    launch = Launch("baton", str(hook), "/my $data; x")
    command = launch.hook_command("codex")

    assert is_hook({"command": command})
    assert subprocess.check_output(launch.in_shell(command)) == b"/my $data; x codex\n"
    hook.unlink()
    assert subprocess.run(launch.in_shell(command), capture_output=True).returncode == 0


def test_on_windows_the_hook_command_is_for_powershell():
    launch = Launch("baton.exe", r"C:\Ana O'Neil\baton-hook.exe", r"C:\My data", powershell=True)

    command = launch.hook_command("codex")

    assert command == (
        r"Set-Item Env:BATON_HOME 'C:\My data'; & 'C:\Ana O''Neil\baton-hook.exe' codex; exit 0"
    )
    assert is_hook({"command": command})
