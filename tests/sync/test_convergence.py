"""Three hubs that write, forget, erase and sync in any order end with the same content."""

import random
from contextlib import suppress
from functools import partial

import pytest

from hub.errors import NotFound, Refused
from tests.support.tiers import by_tier

# Text that is out of force stays on the hubs that had it by then.
TABLES = {
    "memories": "rev, id, depth, generation, standing, key, kind, agent, handle, at",
    "memories WHERE standing IN ('current', 'rival')": "rev, title, text, topics",
    "handoffs": "id, at, agent, handle, title, summary, files",
    "todos": "id, author, added_at",
    "todos WHERE state <> 'dropped'": "id, text",
    "todos WHERE state IN ('done', 'dropped')": "id, state, taker, changed_at",
    "todo_needs": "id, needs",
}


def content(machine):
    return {t: sorted(machine.hub.sql(f"SELECT {c} FROM {t}")) for t, c in TABLES.items()}


class Story:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.ids, self.erased, self.erased_ids = {}, set(), set()

    def act(self, machine, step):
        self.machine, self.text = machine, f"<text {step}>"
        weights = {
            self.remember: 6,
            self.forget: 2,
            self.unforget: 1,
            self.hand_off: 1,
            self.add_todo: 2,
            self.move_todo: 3,
            self.erase: 1,
            partial(machine.decide, "accept"): 1,
            machine.quick_sync: 2,
            machine.pull: 1,
            machine.share: 4,
        }
        with suppress(NotFound, Refused):
            self.dice.choices(list(weights), list(weights.values()))[0]()

    def any_id(self, *tables):
        rows = [
            r for t in tables for r in self.machine.hub.sql(f"SELECT id FROM {t} ORDER BY entry")
        ]
        return self.dice.choice(rows)[0] if rows else "m-none"

    def remember(self):
        key, base = self.dice.choice(["", "plan", "port"]), self.dice.randrange(4)
        saved = self.machine.agent.remember(text=self.text, key=key, base=key and base)
        self.ids[self.text] = saved.id

    def forget(self):
        self.machine.agent.forget(id=self.any_id("memories"))

    def unforget(self):
        self.machine.hub.api.unforget(project="shop", id=self.any_id("memories"))

    def hand_off(self):
        decisions = [f"why {self.text[1:-1]}"]
        self.ids[self.text] = self.machine.agent.handoff(summary=self.text, decisions=decisions).id

    def add_todo(self):
        self.ids[self.text] = self.machine.agent.todo(action="add", text=self.text).todos[0].id

    def move_todo(self):
        action = self.dice.choice(["take", "done", "drop", "add"])
        todo, other = self.any_id("todos"), self.any_id("todos")
        if action != "add" or todo != other:
            self.machine.agent.todo(action=action, id=todo, after=other)

    def erase(self):
        before = self.machine.stored_prose()
        self.machine.erase(erased := self.any_id("memories", "handoffs", "todos"))
        self.erased_ids.add(erased)
        after = self.machine.stored_prose()
        self.erased |= {text for text in self.ids if text in before and text not in after}


@pytest.mark.parametrize("seed", range(by_tier(quick=1, full=6)))
def test_three_hubs_converge(team, seed):
    machines, story = [team.join(name) for name in ("ana", "ben", "cleo")], Story(seed)
    for step in range(by_tier(quick=25, full=70)):
        team.clock.advance(story.dice.choice([0, 0, 1, 90]))
        story.act(story.dice.choice(machines), step)
    for machine in machines * 2:
        machine.share()
        machine.decide("accept")
        machine.share()
    newcomer = team.join("dev")
    newcomer.share()
    newcomer.decide("accept")
    newcomer.share()
    for machine in machines:
        machine.share()

    # A text may be lost only with a memory, handoff or todo that somebody erased.
    kept = {
        text
        for machine in machines
        for (text,) in machine.hub.sql(
            "SELECT text FROM memories UNION SELECT summary FROM handoffs"
            " UNION SELECT text FROM todos"
        )
    }
    assert {story.ids[text] for text in story.ids.keys() - kept} <= story.erased_ids

    for machine in [*machines, newcomer]:
        assert content(machine) == content(machines[0])
        prose = machine.stored_prose()
        assert [text for text in story.erased if text in prose] == []
        outcome = machine.quick_sync()
        assert (outcome.imported, outcome.exported, outcome.skipped) == (0, 0, [])
        assert machine.hub.api.verify(project="shop").ok
