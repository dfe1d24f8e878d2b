import pytest
from msgspec import convert

from hub.errors import Forbidden, NotFound, Refused
from hub.work.leases.results import Claimed


@pytest.fixture
def clash(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py", "b.py", "c.py"], reason="refactor")
    refused = kai.claim(paths=["a.py", "b.py", "new.py"], reason="hotfix")
    [conflict_id] = {conflict.id for conflict in refused.conflicts}
    return rose, kai, conflict_id


def states(hub):
    return [
        conflict.state for conflict in hub.api.conflicts(project="shop", settled=True).conflicts
    ]


def test_the_holder_hears_once_however_often_the_claim_is_retried(hub, clash):
    rose, kai, conflict_id = clash
    assert kai.claim(paths=["./A.py"]).conflicts[0].id == conflict_id

    [notice] = rose.check(paths=["z"]).notices
    assert (notice.about, notice.text) == ("owner/kai-1 needs a.py, b.py, which you hold", "hotfix")
    assert conflict_id in notice.advice
    assert rose.check(paths=["z"]).notices == []
    assert states(hub) == ["open"]


def test_yielding_frees_only_what_was_wanted(hub, clash):
    rose, kai, conflict_id = clash
    assert rose.resolve(conflict=conflict_id, action="yield", note="go on").state == "yielded"
    assert not hub.boot("quick").claim(paths=["a.py"]).granted
    granted = kai.claim(paths=["a.py", "b.py"])
    assert granted.granted
    assert granted.notices[0].text == "go on"
    assert not kai.check(paths=["c.py"]).free
    assert rose.resolve(conflict=conflict_id, action="keep").was_over


def test_keeping_answers_the_conflict_for_good(hub, clash):
    rose, kai, conflict_id = clash
    assert rose.resolve(conflict=conflict_id, action="keep", note="ten minutes").state == "kept"
    hub.clock.advance(301)
    [conflict] = kai.claim(paths=["a.py"]).conflicts
    assert (conflict.id, conflict.state, conflict.note) == (conflict_id, "kept", "ten minutes")
    assert kai.resolve(conflict=conflict_id, action="escalate").state == "escalated"
    with pytest.raises(Refused, match="keeps the lease"):
        kai.resolve(conflict=conflict_id, action="take_over")


def test_taking_over_needs_five_unanswered_minutes(hub, clash):
    rose, kai, conflict_id = clash
    hub.clock.advance(299)
    with pytest.raises(Refused, match="1 s of them are left"):
        kai.resolve(conflict=conflict_id, action="take_over")
    hub.clock.advance(1)

    taken = kai.resolve(conflict=conflict_id, action="Take-Over", note="urgent")

    assert taken.state == "taken_over"
    assert [lease.path for lease in taken.claim.leases] == ["a.py", "b.py", "new.py"]
    [notice] = rose.check(paths=["a.py"]).notices
    assert notice.about.startswith("You lost your lease on a.py, b.py; owner/kai-1 took it over")
    steps = hub.api.ledger(project="shop", kind="conflict").entries
    assert {(step.kind, step.agent, step.body.get("note")) for step in steps} == {
        ("conflict.opened", "kai", None),
        ("conflict.taken_over", "kai", "urgent"),
    }


def test_taking_over_grants_what_no_third_session_holds(hub, clash):
    _, kai, conflict_id = clash
    hub.boot("third").claim(paths=["new.py"])
    hub.clock.advance(300)
    taken = kai.resolve(conflict=conflict_id, action="take_over")
    assert [lease.path for lease in taken.claim.leases] == ["a.py", "b.py"]


def test_each_side_has_its_own_moves(hub, clash):
    rose, kai, conflict_id = clash
    for agent, action in ((kai, "yield"), (kai, "keep"), (rose, "take_over")):
        with pytest.raises(Refused, match="Only owner/"):
            agent.resolve(conflict=conflict_id, action=action)
    with pytest.raises(Refused):
        hub.boot("bystander").resolve(conflict=conflict_id, action="escalate")
    with pytest.raises(NotFound):
        hub.boot("rose", "other").resolve(conflict=conflict_id, action="yield")


@pytest.mark.parametrize("end", ["release", "handoff", "expiry", "leave"])
def test_a_conflict_closes_with_its_last_lease(hub, clash, end):
    rose, kai, _ = clash
    rose.release(paths=["a.py"])
    assert states(hub) == ["open"]
    {
        "release": lambda: rose.release(paths=["b.py"]),
        "handoff": lambda: rose.handoff(summary="done"),
        "expiry": lambda: hub.clock.advance(900),
        "leave": rose.leave,
    }[end]()
    assert states(hub) == ["closed"]
    assert [notice.kind for notice in kai.message().notices] == ["conflict.closed"]


def test_a_conflict_whose_requester_leaves_is_withdrawn_unheard(hub, clash):
    rose, kai, _ = clash
    kai.leave()
    assert states(hub) == ["withdrawn"]
    assert rose.check(paths=["z"]).notices == []


def test_a_person_lists_and_decides(hub, clash):
    rose, kai, conflict_id = clash
    assert conflict_id in hub.cli("conflicts").stdout
    hub.cli("conflicts", "decide", conflict_id, "holder")
    assert states(hub) == ["kept"]
    hub.cli("conflicts", "decide", conflict_id, "requester", "--note", "the fix ships today")

    assert kai.claim(paths=["a.py", "b.py"]).granted
    assert rose.message().notices[-1].text == "the fix ships today"
    assert hub.cli("conflicts").stdout == "No conflicts.\n"


def test_an_admin_breaks_a_lease(hub, clash):
    rose, kai, conflict_id = clash
    writer = hub.user("ana")
    with pytest.raises(Forbidden):
        writer.break_lease(project="shop", paths=["a.py"])
    with pytest.raises(Forbidden):
        writer.decide(project="shop", conflict=conflict_id, winner="requester")

    hub.cli("conflicts", "break", "*.py", "--note", "stuck")

    assert kai.claim(paths=["*.py"]).granted
    [notice] = rose.message().notices
    assert notice.about == "You lost your lease on a.py, b.py, c.py; owner broke it"
    assert hub.api.verify(project="shop").ok


def test_a_refusal_offers_only_the_moves_that_are_left(clash):
    rose, kai, conflict_id = clash

    def offered():
        choices = convert(kai.claim(paths=["a.py"]), Claimed).for_model().splitlines()[-1]
        return [move for move in ("escalate", "take_over", "ask your user") if move in choices]

    assert offered() == ["escalate", "take_over"]
    rose.resolve(conflict=conflict_id, action="keep")
    assert offered() == ["escalate"]
    kai.resolve(conflict=conflict_id, action="escalate")
    assert offered() == ["ask your user"]
    with pytest.raises(Refused, match="or ask your user to decide"):
        kai.resolve(conflict=conflict_id, action="take_over")


@pytest.mark.parametrize("action", ["keep", "yield"])
def test_a_holder_that_has_answered_is_not_asked_to(hub, clash, action):
    rose, _, conflict_id = clash
    notices = rose.resolve(conflict=conflict_id, action=action).notices
    assert "conflict.opened" not in [notice.kind for notice in notices]
    assert hub.api.verify(project="shop").ok


def test_the_requester_hears_plainly_that_the_lease_has_ended(clash):
    rose, kai, conflict_id = clash
    rose.release(paths=["**"])
    assert [notice.about for notice in kai.message().notices] == [
        f"owner/rose-1's lease on a.py, b.py, which was in your way, has ended ({conflict_id})"
    ]


def test_downtime_is_not_part_of_the_holders_five_minutes(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["a.py"])
    hub.clock.advance(1)
    conflict = kai.claim(paths=["a.py"]).conflicts[0].id
    hub.stop()
    hub.clock.advance(600)
    hub.start()

    hub.clock.advance(299)
    with pytest.raises(Refused, match="five minutes to answer"):
        kai.resolve(conflict=conflict, action="take_over")
    hub.clock.advance(1)
    assert kai.resolve(conflict=conflict, action="take_over").claim.granted
    assert hub.api.verify(project="shop").ok
