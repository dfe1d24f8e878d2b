"""Counters at their limits, texts that come back into force, and very many erasures."""

import pytest

from tests.support.tiers import slow
from tests.sync.machines import plant, record

HUGE = 2**30


def test_a_memory_can_be_erased_after_an_erasure_with_a_huge_generation(ana, ben):
    written = ana.agent.remember(text="Secret").id
    ana.share(), ben.share()
    forged = record("erasure", id=written, memory=written, generation=HUGE)
    ana.hub.api.add_records(project="shop", records=[forged])
    ana.decide("refuse")
    ana.erase(written)
    ana.share()
    assert ben.share().skipped == []
    ben.decide("accept")
    assert "Secret" not in ben.stored_prose()


def test_a_memory_with_a_huge_depth_can_be_edited(ana, ben):
    plant(ana.folder, "a.jsonl", record(key="db", parents=[], depth=HUGE))
    ana.share()
    ana.agent.remember(key="db", text="Edited", base=HUGE)
    ana.share()
    assert ben.share().skipped == []
    assert ben.texts() == ["Edited"]


@pytest.mark.parametrize("counter", ["depth", slow("generation")])
def test_the_largest_counter_that_a_hub_takes_can_still_grow(team, ana, ben, counter):
    def codes(value, **options):
        sent = record(key="db", parents=[], **{counter: value})
        added = ana.hub.api.add_records(project="shop", records=[sent], **options)
        return [skip.code for skip in added.skipped]

    largest, too_large = HUGE, 2**32
    while too_large - largest > 1:
        middle = (largest + too_large) // 2
        largest, too_large = (
            (largest, middle) if codes(middle, dry_run=True) else (middle, too_large)
        )
    assert (codes(too_large), codes(largest)) == (["waiting"], [])
    ana.erase("db")
    ana.agent.remember(key="db", text="Written again")
    ana.share(), ben.share()
    team.clock.advance(60)
    assert ben.share().skipped == []
    assert ben.texts() == ["Written again"]


def test_a_dropped_todo_that_is_then_done_brings_its_text(ana, ben):
    todo = ana.agent.todo(action="add", text="Add tax").todos[0].id
    ana.agent.todo(action="drop", id=todo)
    ana.share(), ben.share()
    assert "Add tax" not in ben.stored_prose()
    ana.agent.todo(action="done", id=todo)
    ana.share(), ben.share()
    assert ben.hub.sql("SELECT text, state FROM todos") == [("Add tax", "done")]
    assert ben.hub.api.verify(project="shop").ok
    assert (ana.share().exported, ben.share().exported) == (0, 0)


def test_a_todo_that_was_never_dropped_is_listed_once(ana):
    done, dropped = (ana.agent.todo(action="add", text=text).todos[0].id for text in "ab")
    cursor = ana.hub.api.list_records(project="shop").cursor
    ana.agent.todo(action="drop", id=dropped)
    ana.agent.todo(action="done", id=done)
    later = ana.hub.api.list_records(project="shop", cursor=cursor).records
    assert [each["type"] for each in later] == ["todo.end", "todo.end"]


def test_an_erased_memory_is_exported_without_its_topics_and_files(ana):
    ana.erase(ana.agent.remember(text="Secret", topics=["merger"], files=["merger.py"]).id)
    assert ana.quick_sync().exported == 2
    assert b"merger" not in b"".join(ana.files().values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "status", "said", "left"),
    [
        ("y\ny\n", 0, "Accepted 1,001 erasures", 0),
        ("y\nn\n", 2, "Accepted 1,000 erasures. The others still wait.", 1),
    ],
)
def test_accepting_goes_on_past_one_listing(ana, answers, status, said, left):
    plant(ana.folder, "a.jsonl", *(record("erasure", id=f"h-{n}") for n in range(1001)))
    ana.quick_sync()
    done = ana.run("erasures", "--accept", input=answers, status=status)
    assert done.stdout.count("More erasures wait") == 1
    assert said in done.stdout + done.stderr
    assert len(ana.hub.api.erasures(project="shop").erasures) == left
