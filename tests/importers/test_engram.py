import gzip
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from itertools import permutations
from subprocess import PIPE, Popen

import pytest

from hub.errors import Invalid
from tests.importers.sources import (
    ENGRAM,
    ENGRAM_FORMATS,
    edit_json,
    everything,
    fingerprint,
    read,
    refusal,
    run_import,
)

EXPORT = "engram-export.json"
KEY = "architecture/forecast-cache"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ENGRAM, tmp_path / "engram")


def texts(caller, project="tidepool"):
    return [one.text for one in everything(caller, project)]


def observation(**fields):
    usual = {"session_id": "tide-002", "project": "tidepool", "created_at": "2027-01-02 09:00:00"}
    return usual | {"title": "A title", "type": "manual"} | fields


def export_of(folder, *observations):
    (folder / EXPORT).write_text(json.dumps({"observations": observations, "prompts": None}))
    return folder / EXPORT


@pytest.mark.parametrize("order", list(permutations(ENGRAM_FORMATS))[::2])
def test_each_format_has_it_all_and_the_others_add_nothing(hub, folder, order):
    before = fingerprint(folder)
    results = [run_import(hub, folder / name) for name in order]
    assert [result.added for result in results] == [9 + 4 + 2, 0, 0]
    # The chunks hold only the first of the keyed observation's three revisions.
    assert [result.updated for result in results] == [0, order[0] == ".engram", 0]
    assert fingerprint(folder) == before

    cache = hub.api.recall(project="tidepool", id=KEY).results[0]
    assert (cache.kind, cache.state, cache.session) == ("architecture", "current", "tide-001")
    assert (cache.title, cache.at) == ("Forecast cache on disk", "2027-01-02T08:50:28.000Z")
    teammate = hub.user("ana")
    assert len(texts(teammate)) == 6 + 3 + 2
    assert len(texts(teammate, "lantern-docs")) == 2 + 1
    assert set(texts(hub.api)) - set(texts(teammate)) == {
        "I like commit subjects under 50 characters."
    }
    assert not hub.sql("SELECT idx FROM entries WHERE prose LIKE '%Sunday%'")


def test_chunks_name_their_authors_and_other_types_become_topics(lite_hub):
    run_import(lite_hub, ENGRAM / ".engram")
    found = {one.title or one.text: one for one in everything(lite_hub.api, "tidepool")}
    assert found["Low tide shown a day early"].agent == "dev"
    split, summary = found["Cache module split out"], found["Cache survives restarts."]
    assert (split.agent, split.kind, split.topics) == ("mira", "note", ["file_change", "Edit"])
    assert (summary.agent, summary.kind) == ("mira", "handoff")
    assert "height < 0 && datum" in found["Heights stay in millimetres"].text


@pytest.mark.parametrize("key", ["", "feed/sundays"])
@pytest.mark.parametrize("deleted_first", [True, False])
def test_a_deletion_holds_against_an_older_copy(lite_hub, folder, key, deleted_first):
    live = observation(content="Sundays are missing", topic_key=key)
    versions = [live, live | {"deleted_at": live["created_at"]}]
    for version in reversed(versions) if deleted_first else versions:
        run_import(lite_hub, export_of(folder, version))
    assert texts(lite_hub.api) == []


def test_observations_that_look_alike_are_all_kept(lite_hub, folder):
    personal = {"scope": "personal", "topic_key": "style"}
    source = export_of(
        folder,
        observation(content="First twin"),
        observation(content="Second twin"),
        observation(content="Tabs here", **personal),
        observation(content="Spaces there", project="lantern", session_id="l", **personal),
        observation(content="New plan", topic_key="plan", session_id="b"),
        observation(content="Old plan", topic_key="plan", deleted_at="2027-01-02 09:00:00"),
    )
    assert run_import(lite_hub, source).added == 5
    kept = {"First twin", "Second twin", "Tabs here", "Spaces there", "New plan"}
    assert set(texts(lite_hub.api)) == kept


def test_later_versions_add_fields_and_mutations(lite_hub, folder):
    def mutation(entity, key, op, **payload):
        return {"entity": entity, "entity_key": key, "op": op, "payload": json.dumps(payload)}

    later = {
        "observations": [
            observation(sync_id="a", title="A", content="Old words", pinned=True, org="acme"),
            observation(sync_id="b", title="B", content="Wrong words"),
        ],
        "mutations": [
            mutation("observation", "a", "upsert", title="Renamed", content="New words"),
            mutation("observation", "b", "delete", deleted=True),
            mutation("observation", "c", "upsert", session_id="tide-002", content="More words"),
            mutation("relation", "r", "upsert"),
        ],
    }
    (folder / ".engram/chunks/0a.jsonl.gz").write_bytes(gzip.compress(json.dumps(later).encode()))
    listed = [{"id": name, "created_at": "2027-01-02T10:00:00Z"} for name in ("0a", "0b")]
    edit_json(folder / ".engram/manifest.json", lambda manifest: manifest["chunks"].extend(listed))
    result = run_import(lite_hub, folder / ".engram" / "manifest.json")
    words = {one.text: one for one in everything(lite_hub.api, "tidepool") if "words" in one.text}
    assert words.keys() == {"New words", "More words"}
    assert (words["New words"].title, words["New words"].importance) == ("Renamed", 9)
    reasons = " ".join(omission.reason for omission in result.reasons)
    assert "relations" in reasons
    assert "chunk that the manifest lists is missing" in reasons


def test_a_database_in_use_is_read_with_its_log_and_left_alone(folder):
    # Connections of one process would share their access to the log's index.
    program = (
        "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]);"
        "print(flush=True); sys.stdin.read()"
    )
    changes = (
        "ALTER TABLE observations ADD COLUMN embedding BLOB DEFAULT x'ff00';"
        "UPDATE observations SET content = 'Only in the log' WHERE id = 2"
    )
    command = [sys.executable, "-c", program, folder / "engram.db", changes]
    with Popen(command, stdin=PIPE, stdout=PIPE) as engram:
        engram.stdout.readline()
        before = fingerprint(folder)
        records = read(folder).records["tidepool"]
        assert fingerprint(folder) == before
    assert "Only in the log" in [getattr(record, "text", "") for record in records]


@pytest.mark.parametrize("left", [("", "-wal", "-shm"), ("", "-wal")])
def test_a_database_that_was_not_closed_is_read_in_place(folder, tmp_path, monkeypatch, left):
    crashed = tmp_path / "what? 100% #1"
    crashed.mkdir()
    with closing(sqlite3.connect(folder / "engram.db", isolation_level=None)) as engram:
        engram.execute("UPDATE observations SET content = 'Only in the log' WHERE id = 2")
        for ending in left:
            shutil.copy(folder / f"engram.db{ending}", crashed)
    before = fingerprint(crashed)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "nowhere to copy it"))
    records = read(crashed).records["tidepool"]
    assert "Only in the log" in [getattr(record, "text", "") for record in records]
    assert before.items() <= fingerprint(crashed).items()


@pytest.mark.parametrize(
    ("source", "damaged"),
    [
        (EXPORT, EXPORT),
        ("engram.db", "engram.db"),
        (".engram", ".engram/chunks/ccd4b594.jsonl.gz"),
        (".engram", ".engram/manifest.json"),
    ],
)
def test_a_truncated_file_is_named_and_nothing_is_imported(lite_hub, folder, source, damaged):
    whole = (folder / damaged).read_bytes()
    (folder / damaged).write_bytes(whole[:-5])
    error = refusal(lite_hub, folder / source)
    assert str(folder / damaged) in error
    assert "cut short" in error


def test_another_programs_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE sessions (id)")
    with pytest.raises(Invalid, match="not Engram's"):
        read(tmp_path / "other.db")


def test_prompts_stay_out_of_briefings(lite_hub):
    run_import(lite_hub, ENGRAM / EXPORT)
    prompts = everything(lite_hub.api, "tidepool", topics=["prompt"])
    [bugfix, *_] = everything(lite_hub.api, "tidepool", kind="bugfix")
    briefings = [lite_hub.boot("bo", "tidepool", task=t).briefing for t in ("", prompts[0].text)]
    assert bugfix.id in briefings[0]
    assert not any(prompt.id in briefing for prompt in prompts for briefing in briefings)


def test_an_import_says_when_it_is_not_for_the_project_here(lite_hub):
    [note] = run_import(lite_hub, ENGRAM / EXPORT).notes
    assert "tidepool" in note and "--rename OLD=shop" in note
    assert run_import(lite_hub, ENGRAM / EXPORT, "--rename", "tidepool=shop").notes == []
