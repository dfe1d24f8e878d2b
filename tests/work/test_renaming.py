import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub.errors import Forbidden, Invalid, NotFound, Refused
from tests.support.feed import open_feed


def test_both_names_reach_one_project(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["a.py"])
    rose.remember(text="Queues use Kafka")
    assert hub.api.check(project="store", paths=["a.py"]).free

    renamed = hub.api.rename_project(old="Shop", new="Store")

    assert (renamed.name, renamed.former_names) == ("store", ["shop"])
    for project in ("shop", "store"):
        kai = hub.boot("kai", project)
        assert kai.briefing.startswith("Baton briefing for project store.")
        assert not kai.claim(paths=["a.py"]).granted
        assert rose.status(project=project).project == "store"
        assert hub.api.recall(project=project, query="kafka").results
        assert hub.api.list_records(project=project).records
        assert hub.api.verify(project=project).ok
    with pytest.raises(Invalid, match="in project 'store', not 'blog'"):
        rose.status(project="blog")
    [listed] = hub.api.projects().projects
    assert (listed.name, listed.former_names, listed.ledger) == ("store", ["shop"], "shop")
    [entry] = hub.api.ledger(project="store", kind="project.renamed").entries
    assert entry.line == "renamed the project from shop to store"
    with open_feed(hub, project="store") as entries:
        rose.release(paths=["a.py"])
        assert next(entries).kind == "lease.released"


def test_it_can_be_renamed_again_and_back(hub):
    hub.boot("rose")
    for old, new in (("shop", "store"), ("shop", "store"), ("store", "mall"), ("store", "shop")):
        assert hub.api.rename_project(old=old, new=new).name == new
    hub.restart()
    assert hub.api.projects().projects[0].former_names == ["store", "mall"]
    assert hub.api.status(project="mall").project == "shop"
    assert len(hub.api.ledger(project="shop", kind="project.renamed").entries) == 3
    assert hub.api.verify().ok


def test_tokens_for_either_name_reach_it(hub):
    hub.boot("rose").claim(paths=["a.py"])
    earlier = [hub.user("ana", project=project) for project in ("shop", "store")]
    stranger = hub.user("bo", project="other")
    assert earlier[1].check(project="store", paths=["a.py"]).free

    hub.api.rename_project(old="shop", new="store")

    for project in ("shop", "store"):
        for user in [*earlier, hub.user("cy", project="store")]:
            assert not user.boot("claude", project).claim(paths=["a.py"]).granted
        with pytest.raises(Forbidden, match=f"reach '{project}'"):
            stranger.status(project=project)


def test_a_name_that_is_taken_or_not_the_callers_is_refused(hub):
    for project in ("shop", "blog"):
        hub.boot("rose", project)
    hub.api.rename_project(old="blog", new="journal")
    for taken in ("blog", "journal"):
        with pytest.raises(Refused, match="stands for another project"):
            hub.api.rename_project(old="shop", new=taken)
    with pytest.raises(NotFound, match=r"no project shops\. Similar projects: shop"):
        hub.api.rename_project(old="shops", new="store")
    with pytest.raises(Forbidden, match="reach 'store'"):
        hub.user("ana", project="shop", role="admin").rename_project(old="shop", new="store")
    assert [project.name for project in hub.api.projects().projects] == ["journal", "shop"]


def test_a_boot_that_races_a_rename_never_splits_the_project(hub):
    def attempt(call, **arguments):
        try:
            return call(**arguments)
        except Refused:
            return None

    with ThreadPoolExecutor(4) as pool:
        for number in range(15):
            old, new = f"old-{number}", f"new-{number}"
            hub.boot("rose", old).claim(paths=["a.py"])
            rename = pool.submit(attempt, hub.api.rename_project, old=old, new=new)
            boots = [pool.submit(hub.boot, "kai", new) for _ in range(3)]
            for kai in (boot.result() for boot in boots):
                assert kai.check(paths=["a.py"]).free == (rename.result() is None)


def test_a_write_follows_a_rename_that_overtakes_it(hub):
    hub.boot("rose").claim(paths=["a.py"])
    log_of, admin = hub.engine.log_of, hub.caller()

    async def renamed_just_after(project, principal):
        log, hub.engine.log_of = await log_of(project, principal), log_of
        await asyncio.to_thread(admin.rename_project, old="shop", new="store")
        return log

    hub.engine.log_of = renamed_just_after

    assert hub.api.chat_edit(project="store", agent="kai", chat="c", paths=["a.py"]).refusal
    assert [project.ledger for project in hub.api.projects().projects] == ["shop"]


def test_the_command(lite_hub):
    lite_hub.boot("rose")
    said = lite_hub.cli("projects", "rename", "shop", "git.example.test/acme/shop").stdout
    assert (
        said == "The project is now git.example.test/acme/shop. You can still reach it as shop.\n"
    )
    assert lite_hub.cli("projects").stdout.split()[-1] == "shop"
    assert json.loads(lite_hub.cli("projects", "--json").stdout)["projects"][0]["entries"] == 2
