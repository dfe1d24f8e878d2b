"""Hooks, commands, the commit gate and the bridge agree on the project and the checkout."""

import json
import os
import shutil
import subprocess

import pytest

from tests.hooks.chats import Claude
from tests.setup.machine import PROJECT, write
from tests.setup.test_stdio import bridge
from tests.support.commands import PATIENT_HOOKS
from tests.support.git import git, make_repository
from tests.support.needs import require
from tests.support.tiers import slow


@pytest.fixture
def dev(machine, lite_hub):
    """A machine that uses a running hub."""
    machine.env |= {"BATON_URL": lite_hub.url, "BATON_TOKEN": lite_hub.token} | PATIENT_HOOKS
    return machine


@pytest.fixture
def jj(dev):
    program = require(shutil.which("jj"), "jj (conda-forge: jujutsu)")

    def run(folder, *arguments):
        subprocess.run([program, *arguments], cwd=folder, env=dev.env, check=True)

    return run


def project_in(dev, folder):
    return json.loads(dev.baton("status", "--json", cwd=folder).stdout)["project"]


def leased(dev, folder):
    holders = json.loads(dev.baton("check", "**", "--json", cwd=folder, status=None).stdout)
    return [holder["path"] for holder in holders["holders"]]


def add_submodule(dev):
    library = make_repository(dev.home / "lib", "https://git.example.test/acme/lib")
    allow = ("-c", "protocol.file.allow=always")
    git(dev.repository, *allow, "submodule", "add", library, "vendor/lib")
    return dev.repository / "vendor/lib"


@pytest.mark.parametrize("cloned_first", [False, slow(True)])
def test_a_submodules_file_has_one_owner_and_one_memory(dev, cloned_first):
    if cloned_first:
        make_repository(dev.repository / "vendor/lib")
    library = add_submodule(dev)
    dev.baton("setup", "claude-code")

    dev.baton("claim", "app.py", cwd=library)
    dev.baton("remember", "The library is pinned", cwd=library)

    assert "vendor/lib/app.py" in Claude(library, dev.env).edit("app.py").denial
    assert "The library is pinned" in dev.baton("recall", "pinned").stdout


def test_the_gate_checks_a_commit_in_a_submodule(dev, lite_hub):
    library = add_submodule(dev)
    dev.baton("setup", "git", cwd=library)
    lite_hub.boot("rose", project=PROJECT).claim(paths=["vendor/lib/app.py"])
    write(library / "app.py", "")

    chat = Claude(library, dev.env)
    chat.shell("git add app.py && git commit -m Change")

    assert "this commit is refused" in chat.ran.stderr


def test_a_submodule_that_was_enrolled_itself_keeps_its_project_and_one_owner(dev):
    library = add_submodule(dev)
    record = '{"version":1,"project":"lib","extract":false}\n'
    write(dev.repository / ".git/modules/vendor/lib/baton.json", record)
    dev.baton("setup", "claude-code")

    assert project_in(dev, library) == "lib"
    assert "project lib" in dev.baton("claim", "vendor/lib/app.py", status=2).stderr


@pytest.mark.parametrize("store", [".bare", slow(".git"), slow("")])
def test_the_folder_of_a_bare_repository_is_in_its_worktrees_project(dev, store):
    shop = dev.home / "shop"
    git(dev.home, "clone", "--bare", dev.repository, shop / store)
    if store == ".bare":
        write(shop / ".git", "gitdir: ./.bare\n")
    git(shop, "worktree", "add", "main")
    dev.baton("setup", "claude-code", cwd=shop / "main")

    dev.baton("doctor", cwd=shop)
    dev.baton("setup", "git", cwd=shop)
    dev.baton("claim", "main/app.py", cwd=shop)

    assert project_in(dev, shop) == project_in(dev, shop / "main") == PROJECT
    assert Claude(shop / "main", dev.env).edit("app.py").denial


@pytest.mark.slow
@pytest.mark.parametrize("second", ["../shop-2", "workspaces/2"])
@pytest.mark.parametrize("colocation", ["--colocate", "--no-colocate"])
def test_a_second_jj_workspace_is_another_checkout_of_the_project(dev, jj, colocation, second):
    jj(dev.home, "git", "init", colocation, "shop")
    shop, other = dev.home / "shop", (dev.home / "shop" / second).resolve()
    dev.baton("setup", "claude-code", cwd=shop)
    other.parent.mkdir(exist_ok=True)
    jj(shop, "workspace", "add", other)

    dev.baton("claim", "app.py", cwd=shop)
    Claude(shop, dev.env).edit("tax.py")

    assert Claude(other, dev.env).edit("app.py").denial
    assert "another checkout" in Claude(other, dev.env).edit("tax.py").context
    assert project_in(dev, other) == project_in(dev, shop)
    dev.baton("doctor", cwd=other)


@pytest.mark.slow
def test_a_jj_repository_that_was_enrolled_as_a_folder_stays_enrolled(dev, jj):
    jj(dev.home, "git", "init", "--no-colocate", "shop")
    shop = dev.home / "shop"
    jj(shop, "workspace", "add", "../shop-2")
    write(shop / ".baton-folder.json", '{"version":1,"project":"shop-1a2b3c","extract":false}\n')
    write(shop / ".baton.toml", '# Written by baton setup.\nproject = "shop-1a2b3c"\n')

    dev.baton("claim", "app.py", "-p", "shop-1a2b3c")

    for folder in (shop, dev.home / "shop-2"):
        assert Claude(folder, dev.env).edit("app.py").denial


def test_a_clone_cannot_bring_its_own_enrolment(dev):
    write(dev.repository / ".baton-folder.json", '{"version":1,"project":"theirs"}')

    assert not Claude(dev.repository, dev.env).start().context


SPELLINGS = {
    "dev.azure.com/acme/web/_git/shop": [
        "https://acme@dev.azure.com/acme/Web/_git/shop",
        "git@ssh.dev.azure.com:v3/acme/Web/shop",
        "https://acme.visualstudio.com/DefaultCollection/Web/_git/shop",
        "acme@vs-ssh.visualstudio.com:v3/acme/Web/shop",
    ],
    "dev.azure.com/acme/shop/_git/shop": ["https://dev.azure.com/acme/_git/shop"],
    "github.com/acme/shop": [
        "gh:acme/shop",
        "ssh://git@ssh.github.com:443/acme/shop.git",
        "https://www.github.com/acme/shop",
        "https://github.com/acme/shop",  # Which this user fetches from a mirror.
    ],
    "gitlab.com/scm/web/shop": ["ssh://git@altssh.gitlab.com:443/scm/web/shop.git"],
    "code.example.test/web/shop": [
        "https://code.example.test/scm/web/shop.git",
        "ssh://git@code.example.test:7999/web/shop.git",
    ],
    "git-codecommit.eu-west-1.amazonaws.com/v1/repos/shop": ["codecommit::eu-west-1://work@shop"],
}


@pytest.mark.parametrize("project", SPELLINGS)
def test_every_spelling_of_a_remote_gives_one_project(dev, project):
    write(
        dev.home / ".gitconfig",
        '[url "git@github.com:"]\ninsteadOf = gh:\n'
        '[url "https://mirror.example.test/"]\ninsteadOf = https://github.com/\n',
    )
    for number, remote in enumerate(SPELLINGS[project]):
        assert project_in(dev, make_repository(dev.home / str(number), remote)) == project, remote


def test_an_ssh_alias_of_a_public_host_is_that_host(dev):
    require(shutil.which("ssh", path=os.defpath), "ssh")
    hosts = "Host work\n  HostName github.com\nHost git.example.test\n  HostName tunnel.test\n"
    write(dev.home / ".ssh/config", hosts)
    clone = make_repository(dev.home / "a", "git@work:acme/shop.git")

    assert project_in(dev, clone) == "github.com/acme/shop"
    assert project_in(dev, dev.repository) == PROJECT


def test_a_clone_of_a_clone_is_in_its_project(dev):
    git(dev.home, "clone", dev.repository, "copy")
    git(dev.home, "clone", f"file://{dev.home}/copy/.git", "copy-of-copy")
    git(dev.repository, "remote", "add", "back", dev.home / "copy")

    assert project_in(dev, dev.home / "copy-of-copy") == PROJECT


def test_clones_that_name_each_other_still_get_a_project(dev):
    git(dev.home, "clone", dev.repository, "copy")
    git(dev.repository, "remote", "set-url", "origin", dev.home / "copy")

    assert project_in(dev, dev.home / "copy") == project_in(dev, dev.repository)


def test_a_new_clone_joins_the_project_that_its_siblings_got_from_the_literal_address(dev):
    literal, usual = "ssh.dev.azure.com/v3/acme/web/shop", "dev.azure.com/acme/web/_git/shop"
    dev.baton("todo", "add", "Keep me", "-p", literal)
    clone = make_repository(dev.home / "a", "git@ssh.dev.azure.com:v3/acme/Web/shop")
    dev.baton("setup", "claude-code", cwd=clone)

    listed = dev.baton("todo", cwd=clone)
    assert "Keep me" in listed.stdout
    assert f"baton projects rename {literal} {usual}" in listed.stderr

    dev.baton("projects", "rename", literal, usual)

    for folder in (clone, make_repository(dev.home / "b", f"https://{usual}")):
        listed = dev.baton("todo", cwd=folder)
        assert ("Keep me" in listed.stdout, listed.stderr) == (True, "")


@pytest.fixture
def code(dev):
    """A folder with two enrolled repositories."""
    for name in ("shop", "acme/blog"):
        repository = make_repository(dev.home / "code" / name)
        dev.baton("setup", "claude-code", "-p", repository.name, cwd=repository)
    return dev.home / "code"


@pytest.mark.slow
@pytest.mark.anyio
async def test_a_chat_above_its_repositories_has_tools(dev, code):
    for folder, offered in ((code, True), (code / "acme", True), (dev.home, False)):
        async with bridge(dev, "--if-enrolled", cwd=folder) as client:
            assert (client.server_capabilities.tools is not None) == offered


@pytest.mark.parametrize("path", ["app.py", "shop/app.py", "{code}/shop/app.py"])
def test_a_chat_above_its_repositories_can_do_what_a_denial_says(dev, lite_hub, code, path):
    rose = lite_hub.boot("rose", project="shop")
    rose.claim(paths=["app.py"])
    chat = Claude(code, dev.env)
    chat.edit("acme/blog/post.md")
    assert "claim again" in chat.edit("shop/app.py").denial

    chat.call(lite_hub, "message", to=rose.handle, text="May I?")
    assert not chat.call(lite_hub, "claim", paths=[path.format(code=code)]).granted
    rose.release(paths=["app.py"])
    assert chat.call(lite_hub, "claim", paths=[path.format(code=code)]).granted

    assert not chat.edit("shop/app.py").denial
    assert leased(dev, code / "shop") == ["app.py"]


def test_such_a_chat_is_asked_which_repository_it_means(dev, lite_hub, code):
    chat = Claude(code, dev.env)

    def denial(tool, **arguments):
        return chat.tool(chat.before, chat.mcp_prefix + tool, arguments).denial

    assert str(code / "acme/blog") in denial("boot", project="a guess")
    assert "several projects" in denial("claim", paths=["shop/a.py", "acme/blog/b.py"])
    assert chat.call(lite_hub, "boot", project="a guess", checkout="shop").project == "shop"


def test_a_chat_with_no_tools_is_told_of_commands_that_work(dev, lite_hub, code):
    rose = lite_hub.boot("rose", project="shop")
    rose.claim(paths=["app.py"])
    chat = Claude(dev.home, dev.env)
    variable = {"BATON_CHAT": f"claude-code:{chat.id}"}
    assert f"BATON_CHAT={variable['BATON_CHAT']}" in chat.edit("code/shop/app.py").denial
    rose.release(paths=["app.py"])

    dev.baton("claim", "app.py", "--wait", "50", cwd=code / "shop", env=variable)

    assert not chat.edit("code/shop/app.py").denial


def test_a_project_file_in_a_subfolder_is_explained(dev):
    ui = write(dev.repository / "packages/ui/.baton.toml", 'project = "ui"\n').parent
    why = "packages/ui/.baton.toml is not used. A checkout has one project"

    assert why in dev.baton("setup", "claude-code", cwd=ui).stderr
    assert why in dev.baton("claim", "app.py", cwd=ui).stderr
    assert why in dev.baton("doctor").stdout
    chat = Claude(ui, dev.env)
    assert why in chat.start().warning
    assert chat.edit("app.py").denial


def test_a_project_file_in_a_subfolder_does_not_split_an_enrolled_folder(dev):
    notes = write(dev.home / "notes/drafts/.baton.toml", 'project = "drafts"\n').parents[1]
    dev.baton("setup", "claude-code", cwd=notes)

    dev.baton("claim", "a.md", cwd=notes / "drafts")

    assert Claude(notes, dev.env).edit("drafts/a.md").denial
