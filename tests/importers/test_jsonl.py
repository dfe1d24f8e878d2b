import gzip
import json
import os
import subprocess

import pytest

from adapters.importers import files
from adapters.importers.dates import parse_time
from hub.base.times import rfc3339
from hub.errors import Invalid, TooLarge
from tests.importers.sources import everything, read, refusal, run_import, write_lines
from tests.support.hubs import BATON
from tests.support.needs import require

ROUNDING = {
    "text": "Café totals are rounded per line",
    "project": "Orchard",
    "title": "Rounding",
    "kind": "decision",
    "key": "rounding",
    "topics": ["tax", "cart"],
    "agent": "Zoë",
    "session": "monday_1",
    "at": "2026-03-09T23:30:00+01:00",
}
VPN = {"text": "Deploys need the VPN", "at": "2026-03-14"}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "notes.jsonl"


def test_every_field_is_kept_and_a_second_import_adds_nothing(hub, file):
    write_lines(file, ROUNDING, {"text": "Deploys need the VPN", "agent": "", "at": None})
    first, second = run_import(hub, file), run_import(hub, file)
    assert (first.added, first.skipped, second.added, second.skipped) == (2, 0, 0, 2)
    [kept] = everything(hub.api, "orchard")
    assert kept.at == "2026-03-09T22:30:00.000Z"
    assert all(kept[name] == ROUNDING[name] for name in ROUNDING.keys() - {"project", "at"})
    assert [memory.text for memory in everything(hub.api, "shop")] == ["Deploys need the VPN"]


def test_another_tools_extra_fields_do_no_harm(lite_hub, file):
    turn = {"title": "", "text": "Thanks!", "author": "Mel", "session": "s1", "at": "2023-05-08"}
    report = {"id": 7, "type": "memory", "title": "No sync", "text": "", "score": {"a": [1]}}
    write_lines(file, turn | {"id": "c/1"}, turn | {"id": "c/2"}, turn | {"id": "c/2"}, report)
    result = run_import(lite_hub, file)
    assert (result.added, result.skipped) == (3, 1)
    found = sorted((one.agent, one.text) for one in everything(lite_hub.api, "shop"))
    assert found == [("Mel", "Thanks!"), ("Mel", "Thanks!"), ("import", "No sync")]


@pytest.mark.parametrize(
    ("lines", "history"),
    [
        ([("Friday", "2026-02-02"), ("Monday", "2026-02-01")], ["Monday"]),
        ([("Friday", ""), ("Monday", ""), ("Friday", "")], ["Monday", "Friday"]),
    ],
)
def test_lines_with_one_key_are_its_revisions(lite_hub, file, lines, history):
    write_lines(file, *({"key": "release", "text": text, "at": at} for text, at in lines))
    assert run_import(lite_hub, file).added == len(lines)
    assert run_import(lite_hub, file).skipped == len(lines)
    found = lite_hub.api.recall(project="shop", id="release")
    assert (found.results[0].text, found.results[0].state) == ("Friday", "current")
    assert [earlier.text for earlier in found.history] == history


def test_an_import_neither_overwrites_nor_brings_back(lite_hub, file):
    rose = lite_hub.boot("rose", "orchard")
    rose.remember(key="rounding", text="Round the total")
    run_import(lite_hub, write_lines(file, ROUNDING, VPN | {"project": "orchard"}))
    found = rose.recall(id="rounding")
    assert {one.text for one in found.results + found.history} == {
        "Round the total",
        ROUNDING["text"],
    }
    assert found.results[0].state == "disputed"
    rose.forget(id=rose.recall(query="VPN").results[0].id)
    assert run_import(lite_hub, file).added == 0
    assert not rose.recall(query="VPN").results


def test_personal_lines_and_secrets_reach_nobody_else(lite_hub, file):
    secret = "ghp_" + "a1" * 18
    write_lines(file, {"text": "I use vim", "scope": "Personal"}, {"text": f"CI has {secret}"})
    run_import(lite_hub, file)
    assert [one.text for one in everything(lite_hub.user("ana"), "shop")] == ["CI has [redacted]"]
    assert len(everything(lite_hub.api, "shop")) == 2


def test_a_bad_line_is_named_and_nothing_is_imported(lite_hub, file):
    write_lines(file, *({"text": f"note {number}"} for number in range(250)), {"title": "no text"})
    assert f"{file}, line 251: `text` is required" in refusal(lite_hub, file)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut sho', "cut short or not JSON"),
        (b'"only words"', "not a JSON object"),
        (b'{"text": " "}', "`text` is empty"),
        (b'{"text": ["a"]}', "`text`"),
        (b'{"text": "a", "kind": "rumour"}', "`kind`"),
        (b'{"text": "a", "at": "last week"}', "is not a time"),
        (b'{"text": "a", "at": "01/02/2026"}', "its day or its month first"),
        (b'{"text": "a", "project": "~owner"}', "cannot name a project"),
        (b'{"text": "a\\u0000"}', "NUL"),
        (b'{"text": "\\ud83d"}', "not valid Unicode"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        pytest.param(b'{"text": "%s"}' % (b"a " * 40_000), "64 KiB", id="long"),
        pytest.param(b'{"text": "a", "x": %s}' % (b"[" * 100_000), "too deeply", id="deep"),
    ],
)
def test_each_fault_has_its_line_and_cause(file, line, cause):
    file.write_bytes(b'{"text": "fine"}\n\n' + line)
    with pytest.raises((Invalid, TooLarge), match=f"notes.jsonl, line 3: .*{cause}"):
        read(file)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"# My notes\n\n{text.rstrip()}".encode(),
        lambda text: text.replace('"text"', '"Text"').replace("decision", "Decision").encode(),
        lambda text: text.replace('["tax", "cart"]', '"tax, cart"').encode(),
        lambda text: text.replace("2026-03-14", "14 March 2026").encode(),
        lambda text: json.dumps([ROUNDING, VPN], indent=2).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(file, save):
    clean = read(write_lines(file, ROUNDING, VPN)).records
    file.write_bytes(
        save("".join(json.dumps(x, ensure_ascii=False) + "\n" for x in (ROUNDING, VPN)))
    )
    assert read(file).records == clean


def test_a_line_separator_inside_a_text_ends_no_line(file):
    file.write_text('{"text": "one\u2028two\x85three"}\n', encoding="utf-8")
    assert [record.text for record in read(file).records["shop"]] == ["one\u2028two\x85three"]


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14 22:30:00",
        "2026/3/14 22:30 UTC",
        "2026-03-15T07:30:00+0900",
        "14.03.2026 22:30",
        "14/03/2026 22:30",
        "3/14/2026 22:30",
        "14-Mar-2026 22:30",
        "March 14, 2026 22:30",
        "Sat, 14 Mar 2026 22:30:00 GMT",
        "Sat, 14 Mar 2026 23:30:00 +0100",
        "1773527400",
        "1773527400000",
    ],
)
def test_spellings_of_a_time(spelling):
    assert rfc3339(parse_time(spelling, "here")) == "2026-03-14T22:30:00.000Z"


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_SOURCE_BYTES", 2 << 20)
    archive = tmp_path / "notes.jsonl.gz"
    archive.write_bytes(gzip.compress(b'{"text": "a"}' + b" " * (1 << 20)))
    assert len(read(archive).records["shop"]) == 1
    archive.write_bytes(gzip.compress(b'{"text": "a"}' + b" " * (3 << 20)))
    with pytest.raises(TooLarge, match=r"notes\.jsonl\.gz .* 2 MiB"):
        read(archive)


def test_a_dry_run_predicts_the_import_and_writes_nothing(lite_hub, file):
    write_lines(file, ROUNDING, VPN, VPN, ROUNDING | {"text": "Per order", "at": "2026-04-01"})
    predicted = run_import(lite_hub, file, "--dry-run")
    assert lite_hub.api.projects().projects == []
    assert (predicted.added, predicted.skipped) == (3, 1)
    assert run_import(lite_hub, file) == predicted | {"dry_run": False}


def test_a_token_that_misses_one_project_imports_into_none(lite_hub, file):
    limited = lite_hub.user("ana", projects=["shop"])
    write_lines(file, VPN, ROUNDING)
    error = lite_hub.cli("import", file, env={"BATON_TOKEN": limited.token}, status=2).stderr
    assert "orchard" in error
    assert not everything(lite_hub.api, "shop")


def test_projects_can_be_renamed_but_not_misspelt(lite_hub, file):
    write_lines(file, ROUNDING, VPN)
    assert "orchard, shop" in refusal(lite_hub, file, "--rename", "orchid=farm")
    result = run_import(lite_hub, file, "--rename", "ORCHARD=acme/farm", "--project", "misc")
    assert {name: added.memory for name, added in result.projects.items()} == {
        "acme/farm": 1,
        "misc": 1,
    }


def test_what_is_no_source_is_refused_by_name(lite_hub, tmp_path):
    assert "missing.jsonl" in refusal(lite_hub, tmp_path / "missing.jsonl")
    (tmp_path / "photos").mkdir()
    assert "photos is neither Soul's" in refusal(lite_hub, tmp_path / "photos")


def test_a_terminal_is_shown_progress_and_json_stays_clean(lite_hub, file):
    require(hasattr(os, "openpty"), "pseudo-terminals")
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as errors:
        command = [BATON, "import", write_lines(file, ROUNDING), "--json", "--wait"]
        environment = lite_hub.env | {"TERM": "xterm", "COLUMNS": "100"}
        printed = subprocess.check_output(command, env=environment, stderr=errors)
        assert json.loads(printed)["added"] == 1
        errors.write(b"END")
        errors.flush()
        seen = b""
        while not seen.endswith(b"END"):
            seen += shown.read(65536)
    assert b"Importing" in seen
    assert b"1/1" in seen
