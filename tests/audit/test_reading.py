import json
import random
import subprocess

import pytest

from benchmarks.ledger_data import FILES, fill
from hub.base.paths.spelling import index_key
from hub.errors import Forbidden, Invalid
from hub.ledger.change import KINDS
from hub.oversight.history import pages
from tests.audit.story import entries, play
from tests.support.feed import open_feed
from tests.support.hubs import BATON, ThreadHub
from tests.support.paths import overlap
from tests.support.tiers import by_tier

PATHS = ["src", "src/", "src/a.py", "SRC/A.py", "src/b/c.py", "src/b", "src2/a.py", "src/*.py"]
PATHS += ["**/c.py", "**", "{src,lib}/a.py", "s?c/**", "lib/[id].py", "@port/80", "src.py", "é/x"]


def touched(entry):
    return [path for field in ("paths", "files", "held") for path in entry.body.get(field, [])]


def matches(entry, since="", until="9", agent="", kind="", path="", fold=False):
    return (
        since <= entry.at <= until
        and agent in ("", entry.agent, entry.handle)
        and f"{entry.kind}.".startswith(f"{kind}." if kind else "")
        and not (fold and not kind and KINDS[entry.kind].routine)
        and (not path or any(overlap(index_key(p), index_key(path)) for p in touched(entry)))
    )


def check_filters(hub, choices, rounds):
    chance, everything = random.Random(1), entries(hub, limit=1000)
    assert [entry.index for entry in everything] == list(range(len(everything)))
    for _ in range(rounds):
        since, until = sorted(chance.choice(everything).at for _ in range(2))
        options = choices | {"since": [since], "until": [until], "fold": [True]}
        filters = {k: chance.choice(v) for k, v in options.items() if chance.random() < 0.4}
        filters |= {"path": chance.choice(choices["path"])} if chance.random() < 0.5 else {}
        expected = [entry.index for entry in everything if matches(entry, **filters)]
        limit = len(expected) // 3 + 1
        assert [e.index for e in entries(hub, limit=limit, **filters)] == expected, filters
        newest = hub.api.ledger(project="shop", limit=limit, **filters)
        if newest.cursor:
            older = hub.api.ledger(project="shop", limit=limit, cursor=newest.cursor, **filters)
            newest.entries.extend(older.entries)
        assert [e.index for e in newest.entries] == expected[::-1][: 2 * limit], filters


def test_filters_agree_with_reading_everything_though_the_clock_steps_back(hub):
    chance = random.Random(0)
    sessions = [hub.boot(agent) for agent in ("rose", "rose", "kai")]
    for step in range(90):
        hub.clock.advance(chance.choice([1, 5, 20, -15]))
        session, paths = chance.choice(sessions), chance.sample(PATHS, chance.randint(1, 2))
        session.claim(paths=paths)
        if step % 3 == 0:
            session.handoff(summary=f"step {step}", files=paths)
    agents = ["rose", "kai", "owner/rose-2", "nobody"]
    kinds = ["lease", "handoff", "lease.granted", "conflict"]
    check_filters(hub, {"agent": agents, "kind": kinds, "path": PATHS}, by_tier(quick=40, full=120))
    assert hub.api.verify().ok


def test_large_folders_are_found_whether_busy_or_quiet(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_FILTERED", 0)
    hub = ThreadHub(tmp_path / "home")
    fill(hub.settings, "shop", 1500)
    paths = ["src", "tests/mail/", "src/**/views*.py", "**/schema3.py", FILES[0], "**"]
    choices = {"agent": ["codex", "owner/rose-2"], "kind": ["handoff", "lease"], "path": paths}
    with hub:
        check_filters(hub, choices, by_tier(quick=15, full=60))


def test_bad_filters_are_errors_and_bounds_are_stated(lite_hub):
    rose, _ = play(lite_hub)
    for filters, complaint in [
        ({"kind": "grab"}, "lease.granted"),
        ({"since": "soonish"}, "`since`"),
        ({"since": "2027-02-02", "until": "2027-02-01"}, "after `until`"),
        ({"cursor": "x"}, "`cursor`"),
        ({"path": "../x"}, "climbs"),
        ({"agent": "!!"}, "`agent`"),
    ]:
        with pytest.raises(Invalid, match=complaint):
            rose.ledger(**filters)
    page = rose.ledger(since="2027-03-01T18:00:01+09:00", agent="Rose", kind="TODO, message")
    assert (page.since, page.until) == ("2027-03-01T09:00:01.000Z", None)
    assert [entry.kind for entry in page.entries] == ["message", "todo.added", "todo.added"]
    assert rose.ledger(since="null").entries == rose.ledger(since=None).entries != []


def test_tokens_read_only_what_they_reach(lite_hub):
    rose, _ = play(lite_hub)
    rose.remember(text="my own note", scope="personal")
    assert "my own note" not in json.dumps(entries(lite_hub))
    assert rose.ledger(personal=True).entries[0].body.text == "my own note"
    assert lite_hub.user("ana", role="admin").ledger(project="shop", personal=True).entries == []
    outsider = lite_hub.user("bo", role="admin", projects=["other"])
    for operation in ("ledger", "export", "verify", "rebuild", "checkpoint", "standup", "why"):
        with pytest.raises(Forbidden):
            outsider.call(operation, project="shop", path="a")
    assert outsider.verify().logs == []


@pytest.mark.anyio
async def test_a_model_can_page_through_without_flooding_its_context(lite_hub):
    rose = lite_hub.boot("rose")
    rose.handoff(summary="many", todos=[f"{n} " + "long " * 40 for n in range(150)])
    seen, arguments = [], {"project": "shop", "limit": 1000, "since": "2027-01-01"}
    async with lite_hub.mcp() as client:
        while True:
            text = (await client.call_tool("ledger", arguments)).content[0].text
            assert len(text) < 21_000
            assert "since 2027-01-01T00:00:00.000Z" in text
            seen += [int(line.split()[0][1:]) for line in text.splitlines() if line[0] == "#"]
            if "cursor=" not in text:
                break
            arguments["cursor"] = text.rpartition("cursor=")[2].rstrip(".")
    assert seen == list(range(151, -1, -1))


def test_the_table_folds_chatter_and_json_does_not(lite_hub):
    play(lite_hub)
    folded = lite_hub.cli("ledger")
    assert "handed off" in folded.stdout
    assert "lease.granted" not in folded.stdout
    assert "--all" in folded.stderr
    assert "lease.granted" in lite_hub.cli("ledger", "--all").stdout
    assert json.loads(lite_hub.cli("ledger", "--json").stdout) == lite_hub.api.ledger(
        project="shop"
    )


def test_follow_prints_each_match_once_across_a_restart(lite_hub):
    rose = lite_hub.boot("rose")
    rose.handoff(summary="before")
    command = [BATON, "ledger", "--follow", "--json", "--kind", "handoff", "-p", "shop"]
    with subprocess.Popen(command, env=lite_hub.env, stdout=subprocess.PIPE) as follower:
        try:
            summaries = (json.loads(line)["body"]["summary"] for line in follower.stdout)
            assert next(summaries) == "before"
            rose.claim(paths=["a.py"])
            rose.handoff(summary="during")
            assert next(summaries) == "during"
            lite_hub.restart()
            rose.handoff(summary="after")
            assert next(summaries) == "after"
        finally:
            follower.terminate()


def test_a_damaged_ledger_opens_for_review(lite_hub):
    play(lite_hub)
    size = len(entries(lite_hub))
    lite_hub.sql("UPDATE entries SET leaf = x'ff00' WHERE idx = 1")
    lite_hub.sql("UPDATE entries SET prose = '[' WHERE idx = 3")
    lite_hub.sql("UPDATE entries SET leaf = replace(leaf, 'expired\"', 'what\"') WHERE idx = 4")
    lite_hub.sql("DELETE FROM entries WHERE idx = 6")
    lite_hub.restart()
    found = entries(lite_hub)
    assert [entry.index for entry in found] == [n for n in range(size) if n != 6]
    assert [entry.index for entry in found if entry.kind == "damaged"] == [1, 3, 4]
    with open_feed(lite_hub, **{"Last-Event-ID": "0"}) as feed:
        assert [next(feed) for _ in found[1:]] == found[1:]
    assert "baton verify" in lite_hub.cli("ledger", "--all").stdout
    assert lite_hub.api.why(project="shop", path="old.py").holders == []
    for form in ("csv", "markdown"):
        assert "summary" in lite_hub.cli("export", "--format", form).stdout
    assert len(lite_hub.cli("export").stdout.splitlines()) == size - 1
