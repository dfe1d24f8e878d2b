"""Which sessions share a checkout, whatever their machine and its folder are called."""

import pytest

from tests.hooks.chats import Claude
from tests.hooks.repositories import git, write
from tests.support.hubs import run_baton


@pytest.fixture
def on_host(hub, tmp_path):
    """The environment of a program that sees this host name, and perhaps has another home."""
    code = "import _socket, os\n_socket.gethostname = lambda: os.environ['TEST_HOST']\n"
    site = write(tmp_path, "site/sitecustomize.py", code).parent

    def environment(host, home="ana"):
        team = {"BATON_URL": hub.url, "BATON_TOKEN": hub.token, "BATON_HOME": str(tmp_path / home)}
        return hub.env | team | {"PYTHONPATH": str(site), "TEST_HOST": host}

    return environment


def test_both_guards_outlast_a_change_of_host_name(shop, on_host):
    Claude(shop, on_host("laptop")).edit("src/cart.py")
    later = Claude(shop, on_host("guest-17.example.test"))

    assert later.edit("src/cart.py").denial
    assert "src/cart.py" in later.shell("git reset --hard").denial


def test_a_persons_own_leases_stay_theirs(hub, shop, on_host):
    run_baton("setup", "git", "-p", "shop", env=on_host("laptop"), cwd=shop)
    run_baton("claim", "README.md", env=on_host("laptop"), cwd=shop)
    write(shop, "README.md")

    run_baton("claim", "README.md", env=on_host("guest"), cwd=shop)
    git(shop, "commit", "-am", "Mine", env=on_host("guest"))


def test_what_was_stored_under_a_bare_host_name_still_counts(hub, shop, on_host):
    place = {"project": "shop", "machine": "Laptop", "checkout": str(shop), "agent": "claude"}
    base = git(shop, "rev-parse", "HEAD").stdout.strip()
    hub.api.call("chat_edit", chat="released", paths=["src/cart.py"], base=base, **place)
    write(shop, "src/cart.py")
    person = hub.api.call("attach", chat=f"cli ana laptop {shop}", **place)
    hub.api.claim(session=person.session, paths=["README.md"])

    for host in ("laptop", "guest"):
        chat = Claude(shop, on_host(host))
        assert chat.edit("src/cart.py").denial
        assert chat.shell("git reset --hard").denial
        run_baton("claim", "README.md", env=on_host(host) | {"LOGNAME": "ana"}, cwd=shop)


@pytest.mark.parametrize("later_host", ["laptop", "guest"])
def test_two_homes_on_one_machine_exclude_each_other(shop, on_host, later_host):
    Claude(shop, on_host("laptop", "ana")).edit("src/cart.py")
    other = Claude(shop, on_host(later_host, "bo"))

    assert other.edit("src/cart.py").denial
    assert other.shell("git reset --hard").denial


def test_one_path_on_two_machines_is_two_checkouts(hub, shop, on_host):
    rose = hub.boot("rose", checkout=str(shop), machine="desktop,5be0c1a79d3f4e28")
    rose.claim(paths=["src/cart.py"], automatic=True)

    said = Claude(shop, on_host("laptop")).edit("src/cart.py")

    assert not said.denial
    assert "another checkout" in said.context


def test_a_home_and_checkout_from_another_system_lend_it_no_id(shop, on_host, tmp_path):
    Claude(shop, on_host("builder")).edit("src/cart.py")
    for file in [*(tmp_path / "ana/machines").iterdir(), *shop.glob(".git/baton-machine-*")]:
        file.rename(file.with_name(f"{file.name}-of-another-system"))

    assert not Claude(shop, on_host("container")).edit("src/cart.py").denial


def test_many_long_host_names_never_outgrow_the_hubs_limit(shop, on_host):
    Claude(shop, on_host("laptop")).edit("src/cart.py")

    for letter in "abcdea":
        assert Claude(shop, on_host(letter * 200)).edit("src/cart.py").denial


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/home/dev/shop", r"\\wsl$\Debian\home\dev\shop", True),
        ("/home/dev/shop", r"\\?\UNC\wsl.localhost\Debian\home\dev\shop", True),
        ("/mnt/c/Code/shop", r"C:\code\shop", True),
        ("/c/code/shop", "/cygdrive/c/code/shop/", True),
        ("/tmp/shop", "/private/tmp/shop", True),
        ("/Users/dev/shop", "/System/Volumes/Data/Users/dev/shop", True),
        ("/mnt/d/code/shop", r"C:\code\shop", False),
        ("/home/dev/shop", r"\\wsl$\Debian\home\dev\shop-2", False),
    ],
)
def test_one_folder_under_two_names_is_one_checkout(hub, one, other, same):
    rose = hub.boot("rose", checkout=one, machine="PC,1")
    jack = hub.boot("jack", checkout=other, machine="pc,2")
    rose.claim(paths=["app.py"], automatic=True)

    assert jack.claim(paths=["app.py"], automatic=True).granted != same
    if same:
        assert rose.claim(paths=[f"{other}/src/Tax.py"]).leases[0].path == "src/Tax.py"
