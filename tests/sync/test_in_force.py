"""Sync exports only text that is in force."""

import pytest

from hub.errors import Refused


def test_the_first_export_has_no_text_that_is_out_of_force(team, ana, ben):
    ana.agent.remember(key="db", text="gone: replaced", title="gone", topics=["gone"])
    ana.agent.remember(key="db", text="Current", topics=[])
    ana.hub.boot("rival").remember(key="db", text="Rival", base=1)
    ana.agent.forget(id=ana.agent.remember(text="gone: forgotten", files=["gone.py"]).id)
    ana.agent.remember(text="gone: expired", ttl=60)
    dropped = ana.agent.todo(action="add", text="gone: dropped").todos[0].id
    ana.agent.todo(action="drop", id=dropped)
    team.clock.advance(61)
    ana.share(), ben.share()
    assert b"gone" not in b"".join(ana.files().values())
    assert ben.texts() == ana.texts() == ["Current"]
    assert "Rival" in [text.text for text in ben.agent.recall(id="db").history]
    assert "withheld" not in ben.hub.boot("new", level="L3").briefing
    with pytest.raises(Refused, match="dropped elsewhere"):
        ben.agent.todo(action="done", id=dropped)


def test_a_hub_that_missed_a_revision_sees_no_conflict(ana, ben):
    ana.agent.remember(key="db", text="First")
    ana.share(), ben.share()
    ana.agent.remember(key="db", text="Second")
    ana.agent.remember(key="db", text="Third")
    ana.share(), ben.share()
    [found] = ben.agent.recall(id="db").results
    assert (found.text, found.state, found.revision) == ("Third", "current", 3)
    assert "Second" not in ben.stored_prose()


def test_a_forget_is_undone_where_the_text_is(ana, ben):
    written = ana.agent.remember(text="Back again").id
    ana.agent.forget(id=written)
    ana.share(), ben.share()
    with pytest.raises(Refused, match="Bring it back on ana"):
        ben.hub.api.unforget(project="shop", id=written)
    ana.hub.api.unforget(project="shop", id=written)
    ana.share(), ben.share()
    assert ben.texts() == ["Back again"]
