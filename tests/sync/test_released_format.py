"""Folders as format 1 wrote them. Every later release must open them: never regenerate these."""

import re
import shutil
from pathlib import Path

import pytest

FROZEN = Path(__file__).with_name("format-1")


def in_full(machine):
    ids = machine.hub.sql("SELECT id FROM memories WHERE log = 'shop' AND standing = 'current'")
    return [machine.agent.recall(id=each).results[0] for (each,) in ids]


@pytest.mark.parametrize("kind", ["plain", "encrypted"])
def test_a_folder_of_format_1_opens(team, ana, kind):
    folder = shutil.copytree(FROZEN / kind, team.root / kind)
    project = "shop" if kind == "plain" else ""
    outcome = ana.quick_sync(folder, project=project, identity_files=[FROZEN / "identity.txt"])
    assert (outcome.skipped, outcome.refused, outcome.notes, outcome.exported) == ([], [], [], 0)

    [money] = ana.agent.recall(id="money").results
    assert (money.text, money.title, money.revision) == (
        "Totals are in cents — 東京 too",
        "Money",
        2,
    )
    assert (money.agent, money.at, money.origin) == ("claude", "2026-05-04T10:01:00.000Z", "ana")
    assert (money.kind, money.importance, money.branch) == ("architecture", 8, "cart")
    assert (money.topics, money.files) == (["billing"], ["src/cart.py"])
    [fact] = ana.agent.recall(kind="fact").results
    assert (fact.fact.object, fact.fact.confidence, fact.expires_at[:4]) == (
        "RabbitMQ",
        0.75,
        "2076",
    )
    assert ana.agent.recall(id="plan").results[0].state == "disputed"
    personal = ["I like short commits"] if kind == "encrypted" else []
    assert ana.texts(kind="note") == ["Freeze on Monday", *personal]
    assert ana.texts(kind="decision") == ["No floats"]
    [handoff] = ana.hub.api.handoffs(project="shop").handoffs
    assert (handoff.title, handoff.summary, handoff.to) == ("Cart", "The cart adds up", "codex")
    todos = ana.agent.todo(action="list").todos
    assert [(t.text, t.blocked) for t in todos] == [("Add tax", True), ("Print receipts", False)]
    assert "erased" in [text.state for text in in_full(ana)]
    assert ana.hub.api.verify(project="shop").ok


def test_the_example_in_the_manual_opens(ana):
    manual = (Path(__file__).parents[2] / "docs" / "sync.md").read_text("utf-8")
    (ana.folder / "records").mkdir(parents=True)
    example = re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1]
    (ana.folder / "records" / "example.jsonl").write_text(example, "utf-8")
    assert ana.quick_sync().imported == 2
