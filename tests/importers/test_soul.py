import shutil
from collections import Counter

import pytest

from hub.errors import Invalid
from tests.importers.sources import (
    SOUL,
    edit_json,
    everything,
    fingerprint,
    read,
    refusal,
    run_import,
)

BOARD = "projects/tidepool/soul-board.json"
OPEN = {
    "Check the daylight saving changeover",
    "Add a /stations endpoint",
    "Ask Zoë to review warm.py",
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SOUL, tmp_path / "n2-soul" / "data")


def open_todos(hub, project):
    return sorted(todo.text for todo in hub.api.todo(project=project, action="list").todos)


def test_the_sample_arrives_whole_and_once(hub, folder):
    before = fingerprint(folder)
    result = run_import(hub, folder.parent)
    assert (result.format, result.added, result.skipped) == ("soul", 57, 1)
    assert "src/tidepool/api.py" in result.reasons[0].first
    assert fingerprint(folder) == before

    teammate = hub.user("ana")
    kinds = {
        p: Counter(one.kind for one in everything(teammate, p)) for p in result.projects if p != "~"
    }
    assert kinds == {
        "tidepool": {"handoff": 5, "decision": 7, "discovery": 4, "task": 1, "note": 5, "todo": 3},
        "lantern-docs": {"handoff": 4, "decision": 3, "discovery": 2, "note": 2, "todo": 1},
    }
    own = [one.key for one in everything(hub.api, "tidepool") if one.scope == "personal"]
    assert Counter(key.partition("/")[0] for key in own) == {"brain": 3, "entity": 5, "core": 5}
    assert {"core/미나/언어", "brain/lantern-docs/용어집.md", "entity/person/zoë müller"} < set(own)
    assert open_todos(hub, "tidepool") == sorted(OPEN)
    assert hub.sql("SELECT count(*) FROM todos WHERE state = 'dropped'") == [(7,)]
    # The board has none, but a snapshot that was saved after it has.
    assert open_todos(hub, "lantern-docs") == ["Finish the FAQ from question 7"]

    elsewhere = shutil.copytree(folder, folder.with_name("copy"), copy_function=shutil.copy)
    again = run_import(hub, elsewhere)
    assert (again.added, again.updated, again.skipped) == (0, 0, 58)


def test_authors_times_and_whole_summaries_are_kept(lite_hub):
    run_import(lite_hub, SOUL)
    handoffs = lite_hub.api.handoffs(project="tidepool").handoffs
    assert [(one.agent, one.at[5:19], one.title) for one in handoffs] == [
        ("Codex-CLI", "12-16T07:40:01", "Warm the cache"),
        ("미나", "12-16T00:15:01", "Move the cache to disk"),
        ("ada", "12-15T02:00:01", "Cache forecasts"),
        ("Codex-CLI", "12-14T05:30:01", "Fix station time zones"),
        ("ada", "12-14T01:10:02", "Parse the harbour feed"),
    ]
    assert "cache.\n\nMedian" in handoffs[2].summary
    [insight] = lite_hub.api.recall(project="tidepool", query="wipe temp folder", limit=1).results
    assert (insight.agent, insight.at) == ("미나", handoffs[1].at)
    [note] = lite_hub.api.recall(project="tidepool", query="prefetch", topics=["work-log"]).results
    assert "Deleted scripts/prefetch.sh: Replaced by the cache" in note.text
    links = lite_hub.api.handoffs(project="lantern-docs").handoffs[2]
    assert links.files == ["docs/en/faq.md", "docs/en/install.md"]


def test_a_later_import_brings_only_what_changed(lite_hub, folder):
    run_import(lite_hub, folder)
    shutil.rmtree(folder / "projects/tidepool/ledger/2026/12/14")  # As Soul does after 90 days.
    (folder / "memory/conventions.md").write_text("Heights are metres.")
    handoff = {"from": "ada", "summary": "Stations are served.", "blockers": ["No feed key"]}
    handoff["todo"] = ["Ask Zoë to review warm.py", "Cache forecasts"]
    edit_json(folder / BOARD, lambda board: board.update(handoff=handoff))
    result = run_import(lite_hub, folder)
    assert (result.added, result.updated) == (3, 3)
    assert open_todos(lite_hub, "tidepool") == sorted([*handoff["todo"], "Blocked: No feed key"])
    conventions = lite_hub.api.recall(project="tidepool", id="brain/conventions.md")
    assert conventions.results[0].text == "Heights are metres."


def test_a_board_alone_gives_its_handoff_todos_and_decisions(folder):
    for gone in ("kv-cache", "memory", "projects/lantern-docs", "projects/tidepool/ledger"):
        shutil.rmtree(folder / gone)
    records = read(folder).records["tidepool"]
    kinds = Counter(getattr(record, "kind", type(record).__name__) for record in records)
    assert kinds == {"Handoff": 1, "Todo": 3, "decision": 7, "task": 1}


def test_files_saved_on_windows_read_the_same(folder):
    def contents(batch):
        return {p: [(r.id, getattr(r, "text", "")) for r in rs] for p, rs in batch.records.items()}

    for path in fingerprint(folder):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert contents(read(folder)) == contents(read(SOUL))


def test_hand_edits_that_mean_the_same_read_the_same(folder):
    edit_json(
        folder / BOARD,
        lambda board: board["handoff"]["todo"].append("Ask Zoe\u0308 to review warm.py"),
    )
    insights = folder / "memory/auto-extract/tidepool/2026-12-16.md"
    insights.write_bytes(insights.read_bytes().replace(" — ".encode(), "\xa0—\xa0".encode()))
    assert read(folder).records["tidepool"] == read(SOUL).records["tidepool"]


def test_what_cannot_be_imported_is_reported(folder, tmp_path):
    (tmp_path / "private.txt").write_text("Not Soul's")
    (folder / "memory/link.md").symlink_to(tmp_path / "private.txt")
    (folder / "memory/photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\xff")
    (folder / "memory/long.md").write_text("word " * 20_000)
    (folder / "file-index.json").write_text("{}")
    batch = read(folder)
    assert len(batch.records["~"]) == 13
    reasons = {one.first.rpartition("/")[2]: one.reason for one in batch.omissions.values()}
    assert "links" in reasons["link.md"]
    assert "not UTF-8" in reasons["photo.png"]
    assert "64 KiB" in reasons["long.md"]
    assert "not a board" in reasons["file-index.json"]


def test_a_truncated_file_is_named_and_nothing_is_imported(lite_hub, folder):
    (folder / BOARD).write_bytes((folder / BOARD).read_bytes()[:700])
    assert f"{folder / BOARD}: cut short" in refusal(lite_hub, folder)


def test_a_missing_field_is_named(folder):
    edit_json(folder / "memory/core-memory/.json", lambda core: core.pop("agent"))
    with pytest.raises(Invalid, match=r"core-memory.\.json: .*`agent`"):
        read(folder)
