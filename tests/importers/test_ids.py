"""Imported records get ids that repeat, and that confirm no guess at their text."""

import pytest

from hub.oversight.exchange.records import as_dict
from tests.importers.sources import ENGRAM, SOUL, everything, read, run_import, write_lines
from tests.sync.machines import Team

SECRET = "The door code is 4711"


@pytest.fixture(params=["lines", "engram", "soul"])
def source(request, tmp_path):
    lines = [{"text": SECRET}, {"text": "Dated", "at": "2026-05-04"}]
    lines += [{"text": f"Plan {day}", "key": "plan", "at": f"2026-05-0{day}"} for day in (1, 2)]
    own = write_lines(tmp_path / "notes.jsonl", *(line | {"project": "tidepool"} for line in lines))
    return {"lines": own, "engram": ENGRAM / "engram-export.json", "soul": SOUL}[request.param]


def test_no_digest_is_stored_and_erased_text_stays_gone(lite_hub, source):
    run_import(lite_hub, source)
    stored = repr(lite_hub.sql("SELECT leaf FROM entries"))
    digests = [record.id for records in read(source).records.values() for record in records]
    assert [digest for digest in digests if digest in stored] == []
    erased = everything(lite_hub.api, "tidepool")[-1]
    lite_hub.api.erase(project="tidepool", id=erased.id)
    again = run_import(lite_hub, source)
    assert (again.added, again.updated) == (0, 0)
    assert erased.id not in [found.id for found in everything(lite_hub.api, "tidepool")]


def test_what_the_first_release_imported_is_not_added_again(lite_hub, source):
    lite_hub.clock.advance(365 * 24 * 3600)
    for project, records in read(source).records.items():  # It stored the digests as ids.
        lite_hub.api.add_records(project=project, records=[as_dict(each) for each in records])
    again = run_import(lite_hub, source)
    assert (again.added, again.updated) == (0, 0)


@pytest.mark.slow
def test_what_came_by_sync_is_not_added_again(tmp_path, source):
    with Team(tmp_path) as team:
        ana, ben = team.join("ana"), team.join("ben")
        run_import(ana.hub, source)
        ana.hub.api.erase(project="tidepool", id=everything(ana.hub.api, "tidepool")[-1].id)
        for machine in (ana, ben):
            machine.quick_sync(tmp_path / "drive", project="")
        again = run_import(ben.hub, source)
        assert (again.added, again.updated) == (0, 0)


def test_a_key_that_was_erased_takes_only_a_later_text(lite_hub, tmp_path):
    def bring(text, **line):
        run_import(lite_hub, write_lines(tmp_path / "db.jsonl", {"key": "db", "text": text} | line))
        return [found.text for found in everything(lite_hub.api, "shop")]

    bring(SECRET, at="2026-05-01")
    lite_hub.api.erase(project="shop", id="db")
    assert bring(f"{SECRET}!", at="2026-05-02") == []
    assert bring("See the vault", at="2027-03-01T23:00:00Z") == ["See the vault"]


def test_an_erasure_in_an_imported_ledger_destroys_nothing(tmp_path):
    with Team(tmp_path) as team:
        ana, ben = team.join("ana"), team.join("ben")
        written = ana.agent.remember(text=SECRET).id
        ana.share(), ben.share()
        ana.erase(written)
        ana.run("export", tmp_path / "ledger.jsonl")
        assert "baton erasures" in run_import(ben.hub, tmp_path / "ledger.jsonl").notes[0]
        assert ben.texts() == []
        ben.decide("refuse")
        assert ben.texts() == [SECRET]
