"""The reads behind the timeline and the list of sessions."""

import random

import pytest

from hub.base.times import rfc3339
from hub.errors import Invalid, NotFound
from hub.oversight.history import timeline


def drawn(hub, since="1h"):
    """Each session's bars, with times as minutes past the hour."""
    return {
        lane.session.handle: [
            (bar.paths, bar.start[14:16], bar.end and bar.end[14:16], bar.cause)
            for bar in lane.bars
        ]
        for lane in hub.api.timeline(project="shop", since=since).lanes
    }


def test_a_claim_is_one_bar_until_its_paths_part(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["a.py", "B.py", "c.py"])
    hub.clock.advance(60)
    rose.release(paths=["b.py"])
    assert drawn(hub)[rose.handle] == [
        (["B.py"], "00", "01", "released"),
        (["a.py", "c.py"], "00", None, ""),
    ]


def test_leases_from_before_the_window_start_at_its_edge(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["kept.py", "freed.py", "long-gone.py"], ttl=3600)
    rose.release(paths=["long-gone.py"])
    hub.clock.advance(20 * 60)
    assert drawn(hub, "5m")[rose.handle] == [(["freed.py", "kept.py"], "15", None, "")]
    rose.release(paths=["freed.py"])
    assert drawn(hub, "5m")[rose.handle] == [
        (["freed.py"], "15", "20", "released"),
        (["kept.py"], "15", None, ""),
    ]


def test_edits_that_end_together_are_one_bar(hub):
    rose = hub.boot("rose")
    for path in ("a.py", "b.py"):
        rose.claim(paths=[path], automatic=True)
        hub.clock.advance(60)
    rose.handoff(summary="Done")
    assert drawn(hub)[rose.handle] == [(["a.py", "b.py"], "00", "02", "handoff")]
    [lane] = hub.api.timeline(project="shop").lanes
    assert (lane.session.state, [mark.title for mark in lane.handoffs]) == ("handed off", ["Done"])


def test_a_broken_lease_stays_in_its_holders_lane_and_its_conflict_ages_out(hub):
    rose, jack = hub.boot("rose"), hub.boot("jack")
    rose.claim(paths=["a.py"])
    conflict = jack.claim(paths=["a.py"]).conflicts[0].id
    hub.api.decide(project="shop", conflict=conflict, winner="requester")
    assert drawn(hub) == {
        rose.handle: [(["a.py"], "00", "00", "broken")],
        jack.handle: [(["a.py"], "00", None, "")],
    }
    assert [each.id for each in hub.api.timeline(project="shop").conflicts] == [conflict]
    hub.clock.advance(3601)
    assert hub.api.timeline(project="shop").conflicts == []


def test_a_busy_window_is_cut_to_its_newest_part_and_says_so(hub, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_ENTRIES", 4)
    rose = hub.boot("rose")
    rose.claim(paths=["old.py"])
    for number in range(5):
        hub.clock.advance(60)
        rose.claim(paths=[f"{number}.py"])
        rose.release(paths=[f"{number}.py"])
    assert not hub.api.timeline(project="shop").complete
    assert [bar[:2] for bar in drawn(hub)[rose.handle]] == [
        (["3.py"], "04"),
        (["old.py"], "04"),
        (["4.py"], "05"),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_bars_agree_with_what_status_said_at_every_moment(lite_hub, seed):
    hub, chance = lite_hub, random.Random(seed)
    agents, held_at = [hub.boot(name) for name in ("rose", "jack", "cal")], {}
    for _ in range(50):
        agent, paths = chance.choice(agents), chance.sample("abcdef", chance.randint(1, 3))
        action = chance.choice(["claim", "claim", "claim", "release", "handoff"])
        to = chance.choice(["", "rose"])
        agent.call(action, paths=paths, ttl=chance.choice([25, 900]), summary=str(paths), to=to)
        leases = hub.api.status(project="shop").leases
        held_at[rfc3339(hub.clock.now)] = {(lease.handle, lease.path) for lease in leases}
        last = hub.api.timeline(project="shop", since="295s")
        hub.clock.advance(10)
    bars = [(lane.session.handle, bar) for lane in last.lanes for bar in lane.bars]
    shown = {at: held for at, held in held_at.items() if at >= last.since}
    assert len(shown) == 30 and any(shown.values())
    for at, held in shown.items():
        covering = [(who, bar) for who, bar in bars if bar.start <= at < (bar.end or "9")]
        assert {(who, path) for who, bar in covering for path in bar.paths} == held


def test_one_large_claim_hides_nobody_elses_leases(hub):
    ann, zed = hub.boot("ann"), hub.boot("zed")
    ann.claim(paths=[f"gen/{number}.py" for number in range(1000)])
    zed.claim(paths=["a.py"])
    zed.claim(paths=["gen/999.py"])
    lanes = hub.api.timeline(project="shop").lanes
    assert [(lane.leases[0].path, len(lane.leases), lane.lease_count) for lane in lanes] == [
        ("gen/999.py", 50, 1000),
        ("a.py", 1, 1),
    ]


def test_a_bad_time_is_named(lite_hub):
    with pytest.raises(Invalid, match="`since` is 'soon'"):
        lite_hub.api.timeline(project="shop", since="soon")


def test_sessions_are_listed_newest_first_in_pages(hub):
    rose, jack, cal = (hub.boot(name, task=f"{name}'s task") for name in ("rose", "jack", "cal"))
    rose.leave()
    jack.handoff(summary="Done")
    first = hub.api.sessions(project="shop", limit=2).sessions
    rest = hub.api.sessions(project="shop", before=first[-1].handle).sessions
    assert [(each.handle, each.state) for each in first + rest] == [
        (cal.handle, "at work"),
        (jack.handle, "handed off"),
        (rose.handle, "ended"),
    ]
    assert "jack's task" in hub.cli("sessions").stdout
    with pytest.raises(NotFound):
        hub.api.sessions(project="shop", before="nobody")
