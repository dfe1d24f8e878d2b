"""Sync after `baton projects rename`, with files and checkouts that use either name."""

import pytest


@pytest.mark.parametrize(("theirs", "ours"), [("shop", "store"), ("store", "shop")])
def test_files_under_either_name_are_imported(ana, ben, tmp_path, theirs, ours):
    for machine in (ana, ben):
        machine.hub.api.rename_project(old="shop", new="store")
    ana.agent.remember(text="Queues use Kafka")
    ana.quick_sync(tmp_path / "shared", project=theirs)

    outcome = ben.quick_sync(tmp_path / "shared", project=ours)

    assert (outcome.imported, outcome.exported, ben.texts()) == (1, 0, ["Queues use Kafka"])


def test_carrying_every_project_keeps_the_first_name(ana, ben, tmp_path):
    ana.hub.api.rename_project(old="shop", new="store")
    ana.agent.remember(text="Queues use Kafka")
    for machine in (ana, ben):
        machine.quick_sync(tmp_path / "stick", project="")
    assert ben.texts() == ["Queues use Kafka"]
