import pytest
from msgspec import convert

from hub.chats.handoff.results import Recorded
from hub.errors import NotFound, Refused


def test_a_handoff_frees_leases_and_reopens_what_was_not_finished(hub):
    rose = hub.boot("rose")
    first, second = (rose.todo(action="add", text=text).todos[0].id for text in ("one", "two"))
    rose.todo(action="take")
    rose.todo(action="take")
    rose.claim(paths=["a.py"])

    recorded = rose.handoff(summary="half way", done=[first], todos=["three"])

    assert recorded.released == ["a.py"]
    todos = hub.api.todo(project="shop", action="list").todos
    assert [(todo.text, todo.state) for todo in todos] == [("two", "open"), ("three", "open")]
    assert recorded.todos == [second, todos[1].id]
    [entry] = hub.api.ledger(project="shop", kind="handoff").entries
    assert (entry.index, entry.body.files) == (recorded.index, ["a.py"])


def test_no_later_handoff_replaces_a_todo(hub):
    hub.boot("rose").handoff(summary="first", todos=["old"])
    hub.boot("kai").handoff(summary="second", todos=["new"])
    assert [t.text for t in hub.api.todo(project="shop", action="list").todos] == ["old", "new"]


def test_a_handoff_that_fails_changes_nothing(hub):
    rose = hub.boot("rose")
    rose.claim(paths=["a.py"])
    before = hub.api.ledger(project="shop").entries
    with pytest.raises(NotFound, match="t-nothing"):
        rose.handoff(summary="done", todos=["next"], done=["t-nothing"])
    assert hub.api.ledger(project="shop").entries == before


def test_a_handoff_to_an_agent_reserves_leases_and_todos_until_they_expire(hub):
    rose, other = hub.boot("rose"), hub.boot("other")
    rose.claim(paths=["src/", "src/a.py", "docs/"], ttl=600)
    hub.clock.advance(500)
    [todo_id] = rose.handoff(summary="over to you", todos=["finish"], to="Kai").todos
    rose.release(paths=["**"])
    rose.leave()
    hub.clock.advance(599)

    assert other.claim(paths=["docs/x.md"]).conflicts[0].reserved_for == "kai"
    assert other.todo(action="take").todos == []
    with pytest.raises(Refused, match="reserved for kai"):
        other.todo(action="take", id=todo_id)
    kai = hub.boot("kai")
    assert "for you (claim to accept)" in kai.briefing
    assert [lease.path for lease in kai.claim(paths=["src/b.py"]).leases] == [
        "src/b.py",
        "src/",
        "src/a.py",
    ]

    hub.clock.advance(1)
    assert other.claim(paths=["docs/x.md"]).granted
    assert not other.claim(paths=["src/c.py"]).granted
    assert other.todo(action="take").todos[0].id == todo_id


def test_a_handle_names_one_session_of_an_agent(hub):
    rose, first, second = hub.boot("rose"), hub.boot("claude"), hub.boot("claude")
    rose.claim(paths=["a.py"])
    rose.handoff(summary="yours", to="claude-2")
    assert second.handle == "owner/claude-2"
    assert not first.claim(paths=["a.py"]).granted
    assert second.claim(paths=["a.py"]).granted
    assert not rose.handoff(summary="mistyped", to="cluade").known
    with pytest.raises(NotFound, match="handle"):
        rose.handoff(summary="lost?", to="owner/claude-9")


def test_a_handoff_says_stop_only_when_no_news_follows(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    assert (
        convert(rose.handoff(summary="one"), Recorded)
        .for_model_with_news()
        .endswith("You can stop now.")
    )
    kai.message(to="rose", text="Your change broke the build")
    told = convert(rose.handoff(summary="two"), Recorded).for_model_with_news()
    assert "You can stop" not in told
    assert "Before you stop" in told


def test_imported_work_is_credited_to_its_agent_not_to_a_session_label(hub):
    source = {"at": "2026-01-05T10:00:00Z", "agent": "mira", "handle": "tide-002"}
    source["origin"] = "engram"
    records = [
        {"type": "todo", "id": "t-1", "text": "Check tides", **source},
        {"type": "handoff", "id": "h-1", "summary": "Tides are in", **source},
    ]
    hub.api.add_records(project="shop", records=records)

    assert "- mira via engram" in hub.boot("rose").briefing
    assert "mira via engram" in hub.cli("handoffs", "--project", "shop").stdout
    assert hub.api.todo(project="shop", action="list").todos[0].author == "mira"
