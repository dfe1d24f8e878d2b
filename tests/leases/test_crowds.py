"""Many waiters, leases and conflicts: the work is split up, and the answers stay right."""

import asyncio

import pytest

from hub.client import AsyncClient
from hub.engine import context
from hub.errors import TooLarge
from hub.work.leases import claiming
from hub.work.leases.queue import Claims
from tests.support.hubs import until


def files(folder, count=1000):
    return [f"{folder}/{number}.py" for number in range(count)]


@pytest.fixture
def attempts(monkeypatch):
    """Every attempt at a claim that the hub makes."""
    made, attempt = [], claiming.attempt

    def counted(*arguments, **options):
        made.append(None)
        return attempt(*arguments, **options)

    monkeypatch.setattr(claiming, "attempt", counted)
    monkeypatch.setattr(
        "hub.work.leases.waiting._LONGEST_SLEEP", 3600
    )  # Only a signal may wake one.
    return made


@pytest.mark.anyio
@pytest.mark.parametrize("one_lease", [True, False], ids=["for one lease", "each for its own"])
async def test_a_release_wakes_only_whoever_is_next(hub, attempts, one_lease):
    holder, waiters = hub.boot("holder"), [hub.boot("waiter") for _ in range(60)]
    paths = ["@db"] * 60 if one_lease else files("src", 60)
    holder.claim(paths=paths)
    line, served = hub.engine.service(Claims).line("shop"), []

    async def wait(number):
        lease = {"session": waiters[number].session, "paths": [paths[number], f"own/{number}"]}
        assert (await client.claim(**lease, wait=50)).granted
        served.append(number)
        await client.release(**lease)

    async with AsyncClient(hub.url, hub.token) as client, asyncio.TaskGroup() as claims:
        for number in range(60):
            claims.create_task(wait(number))
            await asyncio.to_thread(until, lambda n=number: len(line.waiters()) > n)
        for number, path in enumerate(dict.fromkeys(paths)):
            await client.release(session=holder.session, paths=[path])
            await asyncio.to_thread(until, lambda n=number: len(served) > n)

    assert served == list(range(60))
    assert len(attempts) <= 4 * 60
    conflicts = hub.api.conflicts(project="shop", settled=True, limit=1000).conflicts
    assert len(conflicts) <= 60


def shorten_slices(monkeypatch):
    for module in ("context", "hub"):
        monkeypatch.setattr(f"hub.engine.{module}.SLICE_SECONDS", 1e-6)


def test_comparing_in_slices_gives_the_same_answers(hub, monkeypatch):
    shorten_slices(monkeypatch)
    rose, kai = hub.boot("rose"), hub.boot("kai")
    kai.remember(text="Prices are in cents", files=["src/7.py"])
    granted = rose.claim(paths=files("src", 50))
    assert "Prices are in cents" in granted.notes[0]

    refused = kai.claim(paths=["**/{1,2}?.py", "docs/"])
    assert {lease.path for lease in refused.conflicts} == set(files("src", 30)[10:])
    assert len(kai.check(paths=["*/?.py"]).holders) == 10
    assert len(rose.release(paths=["**/1?.py", "**/2?.py"]).released) == 20
    assert kai.claim(paths=["**/{1,2}?.py", "docs/"]).granted
    assert len(hub.api.ledger(project="shop", kind="lease.granted").entries) == 2
    assert hub.api.verify(project="shop").ok


def test_a_comparison_that_would_take_too_long_is_refused(lite_hub, monkeypatch):
    lite_hub.boot("rose").claim(paths=files("src"))
    shorten_slices(monkeypatch)
    monkeypatch.setattr(context, "MOST_SECONDS_OF_COMPUTING", 1e-4)
    with pytest.raises(TooLarge, match="name folders instead"):
        lite_hub.boot("kai").claim(paths=["**/*.p?"])


def test_a_session_holds_at_most_2000_paths(hub):
    rose = hub.boot("rose")
    assert rose.claim(paths=files("a")).granted
    assert rose.claim(paths=files("b")).granted

    refused = rose.claim(paths=["c.py"])
    assert not refused.granted
    assert "may hold 2,000 paths" in refused.notes[0]
    assert rose.claim(paths=files("b")).granted
    rose.release(paths=["a/0.py"])
    assert rose.claim(paths=["c.py"]).granted


def test_a_claim_over_many_holders_is_refused_and_breaking_ends_them_all(hub):
    for number in range(25):
        hub.boot("holder").claim(paths=files(f"src/{number}", 45))
    kai = hub.boot("kai")

    assert len(kai.claim(paths=["src/"]).conflicts) == 100
    assert len({lease.handle for lease in kai.claim(paths=["src/*/1.py"]).conflicts}) == 20
    assert len(kai.check(paths=["src/"]).holders) == 1000

    assert len(hub.api.break_lease(project="shop", paths=["src/"]).released) == 25 * 45
    assert kai.claim(paths=["src/"]).granted


@pytest.mark.parametrize("end", ["release", "leave"])
def test_conflicts_too_many_for_one_transaction_are_closed_before_anyone_looks(hub, end):
    rose, others = hub.boot("rose"), [hub.boot("eager") for _ in range(12)]
    rose.claim(paths=files("src", 200))
    for other in others:
        other.claim(paths=["src/"])

    rose.call(end, paths=["**"])

    assert hub.api.conflicts(project="shop").conflicts == []
    for other in others:
        assert [notice.kind for notice in other.message().notices] == ["conflict.closed"]
    assert hub.api.verify(project="shop").ok


def test_more_expiry_than_fits_a_transaction_is_never_seen_half_done(hub):
    for number in range(10):
        hub.boot("holder").claim(paths=files(f"src/{number}", 300), ttl=60)
    hub.clock.advance(61)
    assert hub.api.check(project="shop", paths=["src/"]).free
    assert hub.boot("kai").claim(paths=["src/"]).granted
