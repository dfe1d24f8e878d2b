from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from hub.errors import Invalid, Refused


def race(agents, act):
    barrier = Barrier(len(agents))

    def run(agent):
        barrier.wait()
        return act(agent)

    with ThreadPoolExecutor(len(agents)) as pool:
        return list(pool.map(run, agents))


def test_ten_sessions_race_for_one_file(hub):
    agents = [hub.boot("claude") for _ in range(10)]
    tokens = []
    for _ in range(50):
        results = race(agents, lambda agent: agent.claim(paths=["a.py"]))
        [winner] = [agent for agent, result in zip(agents, results, strict=True) if result.granted]
        assert {r.conflicts[0].handle for r in results if not r.granted} == {winner.handle}
        tokens += [result.leases[0].token for result in results if result.granted]
        winner.release(paths=["a.py"])
    assert tokens == sorted(set(tokens))
    assert hub.api.verify(project="shop").ok


def test_ten_sessions_race_for_one_todo(hub):
    agents = [hub.boot("claude") for _ in range(10)]
    for number in range(50):
        [todo] = agents[0].todo(action="add", text=f"step {number}").todos

        def take(agent, todo_id=todo.id if number % 2 else None):
            try:
                return [taken.handle for taken in agent.todo(action="take", id=todo_id).todos]
            except Refused as refusal:
                assert "already taken by owner/claude-" in refusal.message
                return []

        assert sum(map(len, race(agents, take))) == 1


def test_ten_sessions_race_to_accept_one_handoff(hub):
    rose, agents = hub.boot("rose"), [hub.boot("claude") for _ in range(10)]
    for number in range(50):
        rose.claim(paths=[f"{number}.py"])
        rose.handoff(summary=f"round {number}", to="claude")
        results = race(agents, lambda agent, path=f"{number}.py": agent.claim(paths=[path]))
        assert sum(result.granted for result in results) == 1


def test_a_claim_is_all_or_nothing(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["src/"], reason="refactor")

    refused = kai.claim(paths=["README.md", "SRC/a.py"])

    assert (refused.granted, refused.leases) == (False, [])
    [conflict] = refused.conflicts
    assert (conflict.path, conflict.agent, conflict.reason) == ("src/", "rose", "refactor")
    assert conflict.expires_at == "2027-03-01T09:15:00.000Z"
    assert rose.check(paths=["README.md"]).free


def test_the_same_claim_renews_and_keeps_its_token(hub):
    rose = hub.boot("rose")
    [first] = rose.claim(paths=["a.py"], ttl=60, reason="why").leases
    hub.clock.advance(50)
    [again] = rose.claim(paths=["./A.py"]).leases
    assert (again.token, again.expires_at) == (first.token, "2027-03-01T09:01:50.000Z")
    [shorter] = rose.claim(paths=["a.py"], ttl=5).leases
    assert shorter.token == first.token
    assert hub.api.check(project="shop", paths=["a.py"]).holders[0].reason == "why"
    hub.clock.advance(5)
    assert hub.api.check(project="shop", paths=["a.py"]).free


def test_any_call_renews_and_silence_expires(hub):
    rose, kai = hub.boot("rose", task="login page", branch="login"), hub.boot("kai")
    [held] = rose.claim(paths=["a.py"], ttl=10).leases
    for call in (lambda: rose.check(paths=["x"]), lambda: rose.todo(action="list"), rose.message):
        hub.clock.advance(9)
        call()
    hub.clock.advance(9)
    with pytest.raises(Invalid):
        rose.claim(paths=["../a mistake"])
    hub.clock.advance(9.999)
    assert not kai.check(paths=["a.py"]).free
    hub.clock.advance(0.001)
    [taken] = kai.claim(paths=["a.py"]).leases

    assert taken.token > held.token
    [expiry] = hub.api.ledger(project="shop", kind="lease.expired").entries
    assert (expiry.body.holder, expiry.body.paths) == (rose.handle, ["a.py"])
    assert 'rose-1 on login left a.py, just now, working on "login page"' in hub.boot("x").briefing
    assert "You lost your lease on a.py" in rose.check(paths=["x"]).notices[0].about
    assert rose.check(paths=["x"]).notices == []
    rose.handoff(summary="I was slow, but it is done")
    assert "Abandoned" not in hub.boot("y").briefing


def test_release_frees_what_it_covers_and_only_ones_own(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["src/a.py", "src/b.md", "docs/", "@port/3000"])
    kai.claim(paths=["src/c.py"])

    assert kai.release(paths=["src/a.py"]).released == []
    assert rose.release(paths=["src/*.py"]).released == ["src/a.py"]
    partly = rose.release(paths=["docs/index.md"])
    assert (partly.released, partly.still_held) == ([], ["docs/"])
    assert rose.release(paths=["**"]).released == ["@port/3000", "docs/", "src/b.md"]
    assert [holder.path for holder in rose.check(paths=["**"]).holders] == ["src/c.py"]
    with pytest.raises(Invalid, match="`paths` is required"):
        kai.release()


def test_projects_do_not_share_leases_but_spellings_of_one_do(hub):
    hub.boot("rose", "Orchard").claim(paths=["a.py"])
    assert hub.boot("kai", "shop").claim(paths=["a.py"]).granted
    assert not hub.boot("kai", "orchard").claim(paths=["a.py"]).granted
    assert [project.name for project in hub.api.projects().projects] == ["orchard", "shop"]


def test_an_automatic_lease_is_exclusive_only_in_its_checkout(hub):
    here = {"machine": "laptop", "checkout": "/work/shop"}
    rose, kai = hub.boot("rose", branch="login", **here), hub.boot("kai", **here)
    far = hub.boot("far", machine="laptop", checkout="/work/shop-fix")
    assert rose.claim(paths=["a.py"], automatic=True).granted

    assert not kai.claim(paths=["a.py"], automatic=True).granted
    assert not hub.boot("unplaced").claim(paths=["a.py"]).granted
    beside = far.claim(paths=["a.py"], automatic=True)
    assert beside.granted
    assert "rose-1 has been editing a.py in another checkout on branch login" in beside.notes[0]

    assert far.claim(paths=["a.py"]).granted
    refused = rose.claim(paths=["a.py"], automatic=True)
    assert not refused.granted
    assert "You lost your lease on a.py" in refused.notices[-1].about


def test_downtime_shorter_than_the_ttl_costs_nothing(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["long.py"], ttl=100)
    rose.claim(paths=["short.py"], ttl=60)
    hub.clock.advance(50)
    hub.boot("kai")
    hub.stop()
    hub.clock.advance(80)
    hub.start()

    [holder] = hub.api.check(project="shop", paths=["*"]).holders
    assert (holder.path, holder.expires_in) == ("long.py", 50)
    assert hub.api.verify(project="shop").ok


def test_leases_that_ran_out_overnight_stay_expired(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["a.py"])
    rose.todo(action="add", text="finish")
    rose.todo(action="take")
    hub.stop()
    hub.clock.advance(8 * 3600)
    hub.start()

    assert hub.api.check(project="shop", paths=["a.py"]).free
    assert hub.api.todo(project="shop", action="list").todos[0].state == "open"
    assert hub.api.status(project="shop").sessions == []
    assert rose.claim(paths=["a.py"]).granted
    assert [worker.handle for worker in hub.api.status(project="shop").sessions] == [rose.handle]
