"""What a person does in each view, in Chromium."""

from typing import get_args

import pytest
from playwright.sync_api import expect

from hub.brain.memory import Kind
from hub.oversight.history.selection import all_kinds


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def dispute(lite_hub):
    rose, jack = lite_hub.boot("rose"), lite_hub.boot("jack")
    rose.claim(paths=["a.py"], reason="Renaming")
    jack.claim(paths=["a.py"], reason="A hotfix")
    return rose, jack


def test_a_click_settles_a_conflict_with_a_note_that_survived_an_update(visit, dispute):
    (rose, jack), page = dispute, visit()
    expect(page).to_have_title("(1) Overview · shop · Baton")
    expect(page.locator(".links i")).to_have_count(1)
    page.get_by_label("Note for the agents").fill("Hotfix")
    rose.claim(paths=["b.py"])
    expect(page.locator(".lease")).to_have_count(2)
    page.keyboard.type(" first")
    click(page, "Hand it over")
    expect(page.locator(".conflict")).to_have_count(0)
    assert jack.claim(paths=["a.py"]).granted
    assert "Hotfix first" in [notice.text for notice in rose.check(paths=["a.py"]).notices]


def test_siding_with_the_holder_keeps_the_lease(visit, dispute):
    page = visit("view=conflicts")
    click(page, "Keep the lease")
    expect(page.locator(".conflict .tag")).to_have_text("The holder keeps it")
    assert dispute[1].claim(paths=["a.py"]).conflicts[0].state == "kept"


def test_breaking_a_lease_asks_first(visit, dispute):
    (_, jack), page = dispute, visit()
    click(page, "Break the lease on a.py")
    click(page, "Cancel")
    assert not jack.check(paths=["a.py"]).free
    click(page, "Break the lease on a.py")
    click(page, "Break lease")
    expect(page.locator(".lease")).to_have_count(0)
    assert jack.check(paths=["a.py"]).free


def test_a_reader_is_offered_no_way_to_change_anything(lite_hub, visit, dispute):
    memory = dispute[0].remember(text="Queues use RabbitMQ").id
    dispute[0].todo(action="add", text="Write docs")
    page = visit(user=lite_hub.user("ana", role="read"))
    for place, text in {
        "view=overview": "Deciding needs the admin role",
        "view=todos": "Write docs",
        f"view=brain&id={memory}": memory,
    }.items():
        page.goto(f"{lite_hub.url}/#project=shop&{place}")
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("main button:not([aria-label=Close])")).to_have_count(0)


def test_a_person_adds_finishes_and_drops_todos_without_being_at_work(lite_hub, visit):
    page = visit("view=todos", user=lite_hub.user("ana"))
    for text in ("Write docs", "Rewrite it all"):
        page.get_by_label("New todo").fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_role("region", name="Ready")).to_contain_text(text)
        expect(page.get_by_label("New todo")).to_have_value("")
    assert lite_hub.api.status(project="shop").sessions == []
    lite_hub.boot("rose").todo(action="take")
    page.get_by_role("region", name="In progress").get_by_label("Mark done").click()
    expect(page.get_by_text("Write docs")).to_have_count(0)
    click(page, "Drop")
    page.get_by_role("dialog").get_by_role("button", name="Drop").click()
    expect(page.get_by_text("Nothing is left to do")).to_be_visible()
    ends = lite_hub.api.ledger(project="shop", kind="todo.done,todo.dropped").entries
    assert [(end.kind, end.user) for end in ends] == [("todo.dropped", "ana"), ("todo.done", "ana")]


def test_a_handoff_shows_its_decisions_and_what_became_of_its_todos(lite_hub, visit):
    rose = lite_hub.boot("rose")
    left = rose.handoff(summary="Done", decisions=["Use cents"], todos=["Docs", "Backfill"]).todos
    rose.todo(action="done", id=left[0])
    page = visit("view=handoffs")
    expect(page.locator("article li")).to_have_text(["Use cents", "Docs done", "Backfill"])


def test_the_filters_offer_every_kind_that_the_hub_has(visit):
    page, choices = visit("view=ledger"), "options => options.map(option => option.value)"
    families = {kind.partition(".")[0] for kind in all_kinds()}
    assert set(page.locator("main option").evaluate_all(choices)) == {"", *families}
    page.keyboard.press("5")
    expect(page.locator("h1")).to_have_text("Brain")
    assert set(page.locator("main option").evaluate_all(choices)) >= set(get_args(Kind))


def test_handoffs_come_in_pages(lite_hub, visit):
    rose = lite_hub.boot("rose")
    for number in range(22):
        rose.handoff(summary=f"Step {number}")
    page = visit("view=handoffs")
    expect(page.locator(".prose")).to_have_text([f"Step {n}" for n in range(21, 1, -1)])
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".prose")).to_have_text(["Step 1", "Step 0"])


def test_a_memory_is_found_edited_forgotten_and_restored(lite_hub, visit):
    rose = lite_hub.boot("rose")
    memory = rose.remember(text="Queues use RabbitMQ", kind="config", files=["q.py"]).id
    rose.remember(text="Deploys freeze on Friday")
    page = visit("view=brain")
    page.get_by_label("Search the brain").fill("which queues")
    expect(page.locator(".hit")).to_have_count(1)
    page.locator(".hit").click()
    click(page, "Edit")
    page.locator("textarea").fill("Queues use Kafka")
    click(page, "Save a new revision")
    expect(page.get_by_role("region", name="History")).to_contain_text("Queues use RabbitMQ")
    [found] = rose.recall(id=memory).results
    assert (found.text, found.kind, found.files) == ("Queues use Kafka", "config", ["q.py"])
    click(page, "Forget")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    assert rose.recall(query="queues").results == []
    click(page, "Undo")
    expect(page.locator(".hit")).to_contain_text("Queues use Kafka")
    page.locator(".hit").click()
    click(page, "Forget")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    page.get_by_role("search").get_by_label("Kind").select_option("Forgotten")
    page.locator(".hit", has_text="forgotten").click()
    click(page, "Restore")
    expect(page.get_by_text("The memory is back")).to_be_visible()
    assert rose.recall(query="queues").results[0].id == memory


def test_an_edit_overwrites_nothing_that_was_written_meanwhile(lite_hub, visit):
    rose = lite_hub.boot("rose")
    rose.remember(text="Freeze on Monday", key="plan")
    page = visit("view=brain&id=plan")
    click(page, "Edit")
    page.locator("textarea").fill("Ship on Friday")
    rose.remember(text="Freeze on Tuesday", key="plan")
    expect(page.get_by_role("article")).to_contain_text("Freeze on Tuesday")
    click(page, "Save a new revision")
    expect(page.get_by_text("Someone changed it while you were typing")).to_be_visible()
    page.locator(".memory li", has_text="Ship on Friday").get_by_text("Use this text").click()
    click(page, "Save a new revision")
    expect(page.get_by_text("Saved.")).to_be_visible()
    [found] = rose.recall(id="plan").results
    assert (found.text, found.state) == ("Ship on Friday", "current")


def test_a_refused_edit_keeps_what_was_typed(lite_hub, visit):
    lite_hub.boot("rose").remember(text="Short", key="plan")
    page, long = visit("view=brain&id=plan"), "word " * 14_000
    click(page, "Edit")
    page.locator("textarea").fill(long)
    click(page, "Save a new revision")
    expect(page.get_by_role("alert")).to_contain_text("64 KiB")
    expect(page.locator("textarea")).to_have_value(long)


def test_the_ledger_folds_filters_and_pages(lite_hub, visit):
    rose = lite_hub.boot("rose")
    for number in range(55):
        rose.claim(paths=[f"src/{number}.py"], reason=f"Reason {number}")
    lite_hub.boot("jack").handoff(summary="Looked around")
    page = visit("view=ledger")
    indexes = page.locator(".entries .index")
    expect(indexes).to_have_text(["#57", "#56", "#0"])
    page.get_by_label("Lease chatter").check()
    expect(indexes).to_have_count(50)
    page.get_by_role("link", name="Older").click()
    expect(indexes).to_have_text([f"#{index}" for index in range(7, -1, -1)])
    page.get_by_label("Path").fill("src/5?.py")
    page.keyboard.press("Enter")
    expect(indexes).to_have_text([f"#{index}" for index in range(55, 50, -1)])
    indexes.first.click()
    expect(page.locator("details[open] dl")).to_contain_text("Reason 54")
    page.get_by_label("Since").fill("soonish")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("`since` is 'soonish'")


def test_the_ledger_shows_its_verified_state_and_opens_when_damaged(lite_hub, visit):
    rose = lite_hub.boot("rose")
    rose.claim(paths=["a.py"])
    page = visit("view=ledger&all=yes")
    verdict = page.get_by_role("region", name="Verification")
    expect(verdict).to_contain_text("agree for 2 entries.")
    rose.claim(paths=["b.py"])
    expect(verdict).to_contain_text("1 newer")
    lite_hub.sql("UPDATE entries SET leaf = x'7b7d' WHERE idx = 1")
    click(page, "Verify now")
    expect(verdict).to_contain_text("Verification failed at entry 1")
    expect(page.locator(".entry-line")).to_contain_text(["b.py", "cannot be read", "booted"])
    page.keyboard.press("1")
    expect(page.locator(".lane .bar")).to_contain_text(["b.py"])
