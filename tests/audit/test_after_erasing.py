"""What an erasure leaves of the board, of conflicts and of retries."""

import pytest

from hub.errors import Refused

SECRET = "zanzibarqux is the door code"


def keyed(hub, key, operation, **arguments):
    with hub.http() as http:
        return http.post(f"/api/{operation}", json=arguments, headers={"Idempotency-Key": key})


def test_an_erased_todo_is_off_the_board_and_holds_up_no_other(hub):
    rose = hub.boot("rose")
    erased = rose.todo(action="add", text=SECRET, to="rose").todos[0].id
    later = rose.todo(action="add", text="Later", after=[erased]).todos[0].id
    hub.api.erase(project="shop", id=erased)
    assert [(t.id, t.waits_for) for t in rose.todo(action="list").todos] == [(later, [])]
    assert erased not in hub.boot("rose").briefing + str(rose.standup())
    assert rose.status().open_todos == 1
    with pytest.raises(Refused, match="erased"):
        rose.todo(action="take", id=erased)
    assert rose.todo(action="take").todos[0].id == later
    assert rose.todo(action="take").todos == []


def test_an_erased_memory_is_in_no_conflict(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.remember(key="door", text=SECRET)
    assert kai.remember(key="door", text="Another code").conflict
    assert "in conflict" in hub.boot("early").briefing
    hub.api.erase(project="shop", id="door")
    assert "in conflict" not in hub.boot("late").briefing
    assert (rose.memories(state="disputed").results, rose.stats().conflicts) == ([], 0)
    assert "[erased]" not in str(rose.standup())
    rose.remember(key="door", text="Ask Ana")
    assert [found.state for found in rose.recall().results] == ["current"]
    assert hub.api.verify().ok


def test_an_edit_of_a_text_that_has_been_erased_since_is_refused(lite_hub):
    rose = lite_hub.boot("rose")
    read = rose.remember(key="door", text=SECRET)
    lite_hub.api.erase(project="shop", id="door")
    with pytest.raises(Refused, match="without `base`"):
        rose.remember(key="door", text=f"{SECRET}, at the back", base=read.revision)


@pytest.mark.parametrize("scope", ["project", "personal"])
def test_only_the_retries_that_could_give_the_text_away_are_cleared(hub, scope):
    rose, far = hub.boot("rose"), hub.boot("far", "till")
    writing = {"session": rose.session, "text": SECRET, "kind": "preference", "scope": scope}
    saved = keyed(hub, "writes", "remember", **writing).json()
    hub.clock.advance(1)
    assert SECRET in keyed(hub, "quotes", "boot", agent="kai", project="shop").text
    unrelated = {
        "near": {"session": rose.session, "text": "Prices are in cents"},
        "far": {"session": far.session, "text": "Tills round down"},
    }
    first = {key: keyed(hub, key, "remember", **sent).json() for key, sent in unrelated.items()}
    hub.api.erase(project="shop", id=saved["id"])

    for key, sent in unrelated.items():
        assert keyed(hub, key, "remember", **sent).json() == first[key]
    cleared = hub.sql("SELECT key FROM retries WHERE request = '' AND length(result) = 0")
    assert sorted(key for (key,) in cleared) == ["owner quotes", "owner writes"]
    assert "already_done" in keyed(hub, "writes", "remember", **writing).text


def test_no_digest_of_the_text_is_left(hub):
    rose = hub.boot("rose")
    saved = rose.remember(text=SECRET, files=["door.py"])
    [(digest,)] = hub.sql("SELECT request FROM retries")
    chat = {"project": "shop", "agent": "kai", "chat": "one"}
    assert SECRET in hub.api.chat_edit(paths=["door.py"], **chat).context
    assert hub.sql("SELECT * FROM said")
    hub.api.erase(project="shop", id=saved.id)
    assert digest not in repr([hub.sql(f"SELECT * FROM {t}") for t in ("retries", "presence")])
    assert hub.sql("SELECT * FROM said") == []


def test_a_long_history_is_erased_a_few_entries_at_a_time(lite_hub):
    rose = lite_hub.boot("rose")
    for number in range(12):
        rose.remember(key="long", text=f"{number} " + "word " * 12_000)
    assert len(lite_hub.api.erase(project="shop", id="long").erased) == 12
    steps = rose.ledger(kind="erase", order="oldest").entries
    assert [len(step.body.entries) for step in steps] == [5, 5, 2]
    assert lite_hub.api.verify().ok
