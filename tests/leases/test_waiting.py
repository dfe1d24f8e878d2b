import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub.client import AsyncClient
from hub.errors import Refused
from hub.work.leases import table
from hub.work.leases.queue import Claims
from tests.support.hubs import until


def in_line(hub):
    return [waiter.handle for waiter in hub.engine.service(Claims).line("shop").waiters()]


@pytest.fixture
def queue_up(hub):
    def start(agent, *paths):
        claim = pool.submit(agent.claim, paths=paths, wait=50)
        until(lambda: agent.handle in in_line(hub), f"{agent.handle} to queue")
        return claim

    with ThreadPoolExecutor() as pool:
        yield start
        hub.engine.stopping = True


def test_waiters_are_served_in_the_order_in_which_they_came(hub, queue_up):
    holder, *waiters = [hub.boot("claude") for _ in range(5)]
    holder.claim(paths=["a.py"])
    claims = [queue_up(waiter, "a.py") for waiter in waiters]

    for waiter, claim in zip(waiters, claims, strict=True):
        holder.release(paths=["a.py"])
        assert claim.result().granted
        assert [h.handle for h in holder.check(paths=["a.py"]).holders] == [waiter.handle]
        holder = waiter


def test_a_wide_claim_is_not_starved_by_later_narrow_ones(hub, queue_up):
    rose, wide, late = hub.boot("rose"), hub.boot("wide"), hub.boot("late")
    rose.claim(paths=["src/a.py"])
    claim = queue_up(wide, "src/")

    refused = late.claim(paths=["src/b.py"])
    assert [(c.handle, c.id) for c in refused.conflicts] == [(wide.handle, None)]
    assert late.claim(paths=["docs/b.md"]).granted
    # The waiter waits for rose in any case, so she may go on.
    assert rose.claim(paths=["src/a.py", "src/c.py"]).granted
    rose.release(paths=["**"])
    assert claim.result().granted


def test_a_deadlock_is_refused_at_once_with_its_cycle(hub, queue_up):
    agents = ann, bob, cyd = [hub.boot(name) for name in ("ann", "bob", "cyd")]
    for agent, path in zip(agents, "abc", strict=True):
        agent.claim(paths=[path])
    claims = queue_up(ann, "b"), queue_up(bob, "c")

    refused = cyd.claim(paths=["a"], wait=50)

    assert refused.cycle == [cyd.handle, ann.handle, bob.handle, cyd.handle]
    assert f"deadlock: {' waits for '.join(refused.cycle)}" in refused.notes[0]
    cyd.release(paths=["c"])
    assert claims[1].result().granted
    bob.release(paths=["**"])
    assert claims[0].result().granted


def test_expiry_and_a_handoff_wake_a_waiter(hub, queue_up):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py"], ttl=100)
    rose.claim(paths=["b.py"])
    claim = queue_up(kai, "a.py")
    hub.clock.advance(100)
    assert claim.result().granted

    claim = queue_up(kai, "b.py")
    rose.handoff(summary="yours", to="kai")
    assert claim.result().granted


def test_a_reservations_recipient_passes_those_who_wait(hub, queue_up):
    rose, kai, eager = hub.boot("rose"), hub.boot("kai"), hub.boot("eager")
    rose.claim(paths=["a.py"])
    claim = queue_up(eager, "a.py")
    rose.handoff(summary="yours", to="kai")
    assert kai.claim(paths=["*.py"]).granted
    kai.release(paths=["**"])
    assert claim.result().granted


def test_a_session_that_has_left_is_granted_nothing(hub, queue_up):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py"])
    claim = queue_up(kai, "a.py")
    kai.leave()
    rose.release(paths=["a.py"])
    with pytest.raises(Refused, match="ended while it waited"):
        claim.result()
    assert rose.check(paths=["a.py"]).free


def test_a_wait_that_runs_out_is_a_refusal_with_one_conflict(hub):
    hub.boot("rose").claim(paths=["a.py"])
    refused = hub.boot("kai").claim(paths=["a.py"], wait=0.05)
    assert not refused.granted
    assert [c.id for c in hub.api.conflicts(project="shop").conflicts] == [refused.conflicts[0].id]
    assert in_line(hub) == []


def test_stopping_the_hub_answers_its_waiters(hub, queue_up):
    hub.boot("rose").claim(paths=["a.py"])
    claim = queue_up(hub.boot("kai"), "a.py")
    hub.restart()
    assert not claim.result().granted


@pytest.mark.anyio
@pytest.mark.parametrize("way", ["rest", "legacy", "2026-07-28"])
async def test_a_waiter_that_hangs_up_leaves_the_queue(hub, way):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py"])
    arguments = {"session": kai.session, "paths": ["a.py"], "wait": 50}

    async def wait():
        if way == "rest":
            async with AsyncClient(hub.url, hub.token) as client:
                return await client.claim(**arguments)
        async with hub.mcp(mode=way) as client:
            return await client.call_tool("claim", arguments)

    claim = asyncio.create_task(wait())
    await asyncio.to_thread(until, lambda: in_line(hub))
    claim.cancel()
    await asyncio.wait([claim])
    await asyncio.to_thread(until, lambda: not in_line(hub), seconds=20)

    rose.release(paths=["a.py"])
    assert hub.boot("next").claim(paths=["a.py"]).granted


def test_handing_a_lease_over_wakes_its_new_owner(hub, queue_up, monkeypatch):
    monkeypatch.setattr("hub.work.leases.waiting._LONGEST_SLEEP", 3600)
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py"])
    claim = queue_up(kai, "a.py")
    [conflict] = until(lambda: hub.api.conflicts(project="shop").conflicts)
    rose.resolve(conflict=conflict.id, action="yield")
    assert claim.result(30).granted


def test_a_waiter_may_leave_while_another_claim_reads_the_line(hub, queue_up, monkeypatch):
    rose, ann, bob, kai = (hub.boot(name) for name in ("rose", "ann", "bob", "kai"))
    rose.claim(paths=["@db"])
    kai.claim(paths=["own.py"])
    claims = queue_up(ann, "@db"), queue_up(bob, "@db")
    line, held_by = hub.engine.service(Claims).line("shop"), table.held_by

    def leave_meanwhile(view, handles):  # As the event loop can during a PostgreSQL round trip.
        if handles == [kai.handle]:
            line.leave(line.waiters()[-1])
        return held_by(view, handles)

    monkeypatch.setattr(table, "held_by", leave_meanwhile)
    assert [c.handle for c in kai.claim(paths=["@db"]).conflicts] == [rose.handle, ann.handle]
    rose.release(paths=["@db"])
    assert claims[0].result().granted


def test_breaking_many_leases_spares_one_that_is_granted_meanwhile(hub, queue_up):
    for holder in "abc":
        hub.boot(holder).claim(paths=[f"src/{holder}{number}.py" for number in range(500)])
    kai = hub.boot("kai")
    claim = queue_up(kai, "src/a1.py")
    assert len(hub.api.break_lease(project="shop", paths=["src/"]).released) == 1500
    assert claim.result().granted
    assert kai.check(paths=["src/a1.py"]).yours
