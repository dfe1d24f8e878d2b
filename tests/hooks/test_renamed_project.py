"""A checkout that is enrolled under a name that its project had before a rename."""

from tests.support.hubs import run_baton


def test_a_call_under_the_new_name_is_the_chats_own(hub, briefed):
    chat = briefed()
    chat.edit("a.py")
    [project] = hub.api.projects().projects
    hub.api.rename_project(old=project.name, new="store")

    assert chat.call(hub, "check", project="Store", paths=["a.py"]).yours


def test_importing_its_own_export_gives_no_warning(hub, shop, tmp_path):
    def baton(*arguments):
        return run_baton(*arguments, env=hub.env, cwd=shop).stdout

    baton("remember", "Queues use Kafka")
    [project] = hub.api.projects().projects
    baton("projects", "rename", project.name, "store")
    baton("export", tmp_path / "ledger.jsonl")

    assert "will not see them" not in baton("import", "-p", "store", tmp_path / "ledger.jsonl")
    assert "store" in baton("stats")
