"""Sync files as people and git really leave them."""

import json
import random

import pytest

from adapters.sync import files
from hub.errors import BatonError
from hub.oversight.exchange.checking import checked
from tests.sync.machines import plant, record

RECORDS = [record(text="Café \u2028 東京"), record("todo", id="t-1")]

SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last newline": str.rstrip,
    "unescaped": lambda text: text.replace("\\u00e9", "é").replace("\\u2028", "\u2028"),
    "other dates": lambda text: text.replace("2026-05-04T10:00:00Z", "2026/5/4 12:00:00+02:00"),
    "unknown fields": lambda text: text.replace("{", '{"later": [1], '),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, how):
    path = plant(tmp_path, "a.jsonl", *RECORDS)
    path.write_bytes(SAVED_AS[how](path.read_text("utf-8")).encode())
    assert [*map(checked, files.read(path, ())[1].values())] == [*map(checked, RECORDS)]


def test_a_file_that_is_cut_anywhere_is_refused_by_name(tmp_path):
    path = plant(tmp_path, "cut.jsonl", *RECORDS)
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(BatonError, match=r"cut\.jsonl"):
            files.read(path, ())


def test_a_refused_file_imports_nothing_and_holds_up_no_other(ana):
    path = plant(ana.folder, "cut.jsonl", record(id="m-2", text="half"), records=2)
    plant(ana.folder, "later.jsonl", record(id="m-3"), format=2)
    plant(ana.folder, "whole.jsonl", record())
    with (ana.folder / "records" / "huge.jsonl").open("wb") as huge:
        huge.truncate(files.MAX_FILE_BYTES + 1)
    plant(ana.folder, "long.jsonl", *[{}] * 50_001)
    (ana.folder / "records" / ".DS_Store").write_bytes(b"\0")
    told = ana.run("sync", status=2).stderr
    assert "cut.jsonl is cut short" in told and "later.jsonl has format 2" in told
    assert "huge.jsonl is 16,777,217 bytes" in told and "long.jsonl has more than" in told
    assert ana.texts() == ["Prices are in cents"]
    plant(ana.folder, path.name, record(id="m-2", text="half"))
    assert ana.quick_sync().imported == 1


def test_a_bad_record_is_reported_with_its_line_once(ana):
    plant(ana.folder, "a.jsonl", record(), record(id="m-2", files=["../up"]))
    assert "Skipped a.jsonl, line 3: '../up' climbs out" in ana.run("sync").stderr
    assert ana.quick_sync().skipped == []


def test_a_record_that_came_early_waits_for_its_turn(ana):
    plant(ana.folder, "a.jsonl", record("todo.end", id="t-1", state="done"))
    assert [skip.code for skip in ana.quick_sync().skipped] == ["waiting"]
    plant(ana.folder, "b.jsonl", record("todo", id="t-1"))
    assert ana.quick_sync().skipped == []
    assert ana.agent.todo(action="list", id="t-1").todos[0].state == "done"


@pytest.mark.parametrize("link", [".baton", ".baton/records", ".baton/records/a.jsonl"])
def test_links_are_not_followed(team, ana, link):
    outside = plant(team.root / "outside" / ".baton", "a.jsonl", record())
    (ana.clone / link).parent.mkdir(parents=True, exist_ok=True)
    (ana.clone / link).symlink_to(team.root / "outside" / link)
    ana.agent.remember(text="mine")
    assert "is a link" in ana.run("sync", "--project", "shop", status=2).stderr
    assert (ana.texts(), list(outside.parent.iterdir())) == (["mine"], [outside])


ODD_VALUES = [
    *(None, True, -1, 2**70, 1e308, 0.5, "", " ", "\0", "\ud800", "~", "m-1", "t-1", "x" * 70_000),
    *("0000-00-00", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00+23:00", "nan", "{a,{b,c}}/.."),
    *([], [[]], [None], ["m-1", "m-1"], ["t-1"], {}, {"a": {}}, "memory", "erasure", "todo.end"),
]


def test_no_file_makes_a_sync_fail_in_any_but_the_stated_ways(ana):
    dice = random.Random(8)
    ana.agent.remember(text="Café", key="k", topics=["a"], files=["a"], ttl="9d", confidence=0.5)
    handed = ana.agent.handoff(summary="Done", todos=["One", "Two"], decisions=["Why"], to="ben")
    ana.agent.todo(action="add", id=handed.todos[0], after=handed.todos[1:])
    ana.agent.todo(action="done", id=handed.todos[1])
    ana.agent.forget(id="k")
    ana.erase(handed.id)
    ana.quick_sync()
    [sample] = ana.files().values()
    for number in range(400):
        if number % 2:
            content = bytearray(sample)
            for _ in range(dice.randint(1, 3)):
                at = dice.randrange(len(content))
                piece = dice.choice([b"", b"\n", b'"', b"\\", b"[" * 5000, dice.randbytes(2)])
                content[at : at + dice.randrange(9)] = piece
        else:
            lines = [json.loads(line) for line in sample.splitlines()]
            for line in dice.sample(lines, 4):
                line["id"] = dice.choice([f"m-{number}", f"t-{number}", line.get("id")])
                line[dice.choice(list(line))] = dice.choice(ODD_VALUES)
            content = "\n".join(map(json.dumps, lines)).encode()
        (ana.folder / "records" / f"fuzz-{number}.jsonl").write_bytes(content)

    outcome = ana.quick_sync()
    assert outcome.imported > 50 and len(outcome.skipped) > 50 and len(outcome.refused) > 50
    assert all("fuzz-" in refusal for refusal in outcome.refused)
    assert ana.hub.api.verify(project="shop").ok
    assert ana.hub.boot("rose", level="L3").briefing
    assert ana.quick_sync().imported == 0
