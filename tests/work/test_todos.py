import pytest
from msgspec import convert

from hub.errors import Invalid, NotFound, Refused
from hub.work.todos.results import Todos


def add(agent, text, **arguments):
    return agent.todo(action="add", text=text, **arguments).todos[0].id


def test_take_gives_the_next_todo_that_can_start(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    schema = add(rose, "schema")
    models = add(rose, "models", after=[schema])

    assert rose.todo(action="take").todos[0].id == schema
    nothing = kai.todo(action="take")
    assert (nothing.todos, nothing.waiting) == ([], 1)
    with pytest.raises(Refused, match=f"must wait for {schema}"):
        kai.todo(action="take", id=models)
    rose.todo(action="done", id=schema)
    [taken] = kai.todo(action="take").todos
    assert (taken.id, taken.state, taken.agent) == (models, "taken", "kai")


def test_a_cycle_is_refused_and_named(hub):
    rose = hub.boot("rose")
    a = add(rose, "a")
    b = add(rose, "b", after=[a])
    c = add(rose, "c", after=[b])
    with pytest.raises(Refused, match=f"cycle: {a} after {c} after {b} after {a}"):
        rose.todo(action="add", id=a, after=[c])
    with pytest.raises(Refused, match="cycle"):
        rose.todo(action="add", id=a, after=[a], text="a")
    d = add(rose, "d")
    assert rose.todo(action="add", id=a, after=[d]).todos[0].blocked


def test_the_taker_hears_when_another_finishes_its_todo(hub):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    todo_id = add(rose, "a")
    rose.todo(action="take")
    kai.todo(action="drop", id=todo_id)
    assert f"owner/kai-1 dropped todo {todo_id}" in rose.message().notices[0].about


def test_mistakes_name_the_way_out(hub):
    rose = hub.boot("rose")
    with pytest.raises(NotFound, match="action=list"):
        add(rose, "a", after=["t-none"])
    with pytest.raises(Invalid, match="`id` is required"):
        rose.todo(action="done")
    with pytest.raises(Invalid, match="`text`"):
        rose.todo(action="add", text=" ")
    with pytest.raises(Invalid, match="boot"):
        hub.api.todo(project="shop", action="add", text="a")


def test_only_unfinished_prerequisites_are_shown(hub):
    rose = hub.boot("rose")
    a, b = add(rose, "a"), add(rose, "b")
    c = add(rose, "c", after=[a, b])
    rose.todo(action="done", id=a)

    listed = rose.todo(action="list")

    assert set(listed.todos[-1].after) == {a, b}
    for text in (convert(listed, Todos).for_model(), hub.boot("kai").briefing):
        assert f'{c} "c" (open, after {b})' in text
