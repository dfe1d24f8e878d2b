"""Every lease, todo and conflict operation, with a moving clock, against a simple model."""

from dataclasses import dataclass, field
from itertools import combinations, count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from hub.errors import Refused
from tests.support.tiers import by_tier

# What each path covers is spelled out, so the model shares no code with the hub.
FILES = {
    "src/a.py": {"a"},
    "src/b.py": {"b"},
    "src/c.md": {"c"},
    "docs/d.md": {"d"},
    "src/": {"a", "b", "c"},
    "src/*.py": {"a", "b"},
    "**/*.md": {"c", "d"},
}
NAMES = ("ann", "bob", "cyd")
SILENCE = 4 * 3600

agents = st.sampled_from(NAMES)
paths = st.lists(st.sampled_from(sorted(FILES)), min_size=1, max_size=2, unique=True)
choices = st.integers(0, 20)


@dataclass(eq=False)
class Lease:
    owner: str
    path: str
    ttl: int
    token: int
    reserved_for: str = ""
    until: int = 0


@dataclass
class Conflict:
    requester: str
    holder: str
    paths: set
    wanted: list
    ttl: int
    opened: int
    answered: bool = False


@dataclass
class Todo:
    after: list = field(default_factory=list)
    state: str = "open"
    taker: str = ""
    to: str = ""
    until: int = 0


class Project(RuleBasedStateMachine):
    def __init__(self, hub, name):
        super().__init__()
        self.hub, self.name, self.now = hub, name, 0
        self.sessions = {agent: hub.boot(agent, name) for agent in NAMES}
        self.seen = dict.fromkeys(NAMES, 0)
        self.idle = set()
        self.leases, self.conflicts, self.todos = [], {}, {}
        self.last_token, self.serial = 0, count()

    def call(self, agent, operation, **arguments):
        result = self.sessions[agent].call(operation, **arguments)
        self.seen[agent] = self.now
        self.idle.discard(agent)
        return result

    def end(self, leases):
        self.leases = [lease for lease in self.leases if lease not in leases]
        standing = {(lease.owner, lease.path) for lease in self.leases}
        self.conflicts = {
            conflict_id: conflict
            for conflict_id, conflict in self.conflicts.items()
            if any((conflict.holder, path) in standing for path in conflict.paths)
        }

    def held_by(self, agent):
        return [one for one in self.leases if one.owner == agent and not one.reserved_for]

    def reopen(self, agent, to="", until=0):
        for todo in self.todos.values():
            if todo.state == "taken" and todo.taker == agent:
                todo.state, todo.to, todo.until = "open", to, until if to else 0

    def end_session(self, agent):
        self.idle.add(agent)
        self.end(self.held_by(agent))
        self.reopen(agent)
        self.conflicts = {k: c for k, c in self.conflicts.items() if c.requester != agent}

    def expect_claim(self, agent, asked, ttl, result):
        wanted = list(asked)
        while True:
            near = [one for one in self.leases if any(FILES[one.path] & FILES[p] for p in wanted)]
            more = [one.path for one in near if one.reserved_for == agent]
            if set(more) <= set(wanted):
                break
            wanted += [path for path in more if path not in wanted]
        blockers = [one for one in near if (one.reserved_for or one.owner) != agent]
        assert result.granted == (not blockers)
        assert sorted((c.agent, c.path) for c in result.conflicts) == sorted(
            (one.owner, one.path) for one in blockers
        )
        known = set(self.conflicts)
        assert all((told.id is None) == (told.agent == agent) for told in result.conflicts)
        for told in (told for told in result.conflicts if told.id):
            mine = {
                conflict_id
                for conflict_id in known
                if (conflict := self.conflicts[conflict_id]).requester == agent
                and (conflict.holder, told.path in conflict.paths) == (told.agent, True)
            }
            assert mine == {told.id} & known, "a retry must not open a duplicate"
            opened = Conflict(agent, told.agent, set(), asked, ttl, self.now)
            self.conflicts.setdefault(told.id, opened).paths.add(told.path)
        if blockers:
            return
        self.end([one for one in near if one.reserved_for])
        assert sorted(grant.path for grant in result.leases) == sorted(wanted)
        own = {lease.path: lease for lease in self.held_by(agent)}
        for grant in result.leases:
            if grant.path in own:
                assert grant.token == own[grant.path].token
                own[grant.path].ttl = ttl
            else:
                assert grant.token > self.last_token
                self.leases.append(Lease(agent, grant.path, ttl, grant.token))
        self.last_token = max(self.last_token, *(grant.token for grant in result.leases))

    @rule(agent=agents, asked=paths, ttl=st.sampled_from([10, 400, 900]))
    def claim(self, agent, asked, ttl):
        self.expect_claim(agent, asked, ttl, self.call(agent, "claim", paths=asked, ttl=ttl))

    @rule(agent=agents, path=st.sampled_from(["**", "src/a.py", "src/b.py", "docs/d.md"]))
    def release(self, agent, path):
        freed = [one for one in self.leases if (one.owner, one.path) == (agent, path)]
        freed += self.held_by(agent) if path == "**" else []
        released = self.call(agent, "release", paths=[path]).released
        assert sorted(released) == sorted(lease.path for lease in freed)
        self.end(freed)

    @rule(seconds=st.sampled_from([1, 9, 10, 300, 390, 900, SILENCE]))
    def pass_time(self, seconds):
        self.now += seconds
        self.hub.clock.advance(seconds)
        self.end([o for o in self.leases if (o.until or self.seen[o.owner] + o.ttl) <= self.now])
        for agent in NAMES:
            if self.seen[agent] + SILENCE <= self.now:
                self.end_session(agent)

    @rule(agent=agents, to=st.sampled_from(["", *NAMES]))
    def hand_off(self, agent, to):
        summary = f"step {next(self.serial)}"
        result = self.call(agent, "handoff", summary=summary, to=to, todos=[summary])
        self.idle.add(agent)
        held = self.held_by(agent)
        until = self.now + max((lease.ttl for lease in held), default=900)
        self.reopen(agent, to, until)
        self.todos[result.todos[-1]] = Todo(to=to, until=until if to else 0)
        for lease in held if to else []:
            lease.reserved_for, lease.until = to, self.now + lease.ttl
        self.end([] if to else held)

    @rule(agent=agents)
    def leave(self, agent):
        self.call(agent, "leave")
        self.end_session(agent)

    @precondition(lambda self: self.conflicts)
    @rule(
        pick=choices, action=st.sampled_from(["yield", "keep", "take_over", "escalate", "decide"])
    )
    def resolve(self, pick, action):
        conflict_id = list(self.conflicts)[pick % len(self.conflicts)]
        conflict = self.conflicts[conflict_id]
        agent = conflict.holder if action in ("yield", "keep") else conflict.requester
        if action == "take_over" and (conflict.answered or self.now < conflict.opened + 300):
            with pytest.raises(Refused):
                self.call(agent, "resolve", conflict=conflict_id, action=action)
            self.seen[agent] = self.now
            return
        if action == "decide":
            result = self.hub.api.decide(
                project=self.name, conflict=conflict_id, winner="requester"
            )
        else:
            result = self.call(agent, "resolve", conflict=conflict_id, action=action)
        conflict.answered |= action == "keep"
        if action not in ("keep", "escalate"):
            self.end(
                [o for o in self.leases if o.owner == conflict.holder and o.path in conflict.paths]
            )
            self.expect_hand_over(conflict, result.claim)

    def expect_hand_over(self, conflict, claim):
        agent = conflict.requester
        others = [one for one in self.leases if (one.reserved_for or one.owner) != agent]
        free = [p for p in conflict.wanted if not any(FILES[p] & FILES[o.path] for o in others)]
        if free and agent not in self.idle and self.seen[agent] + conflict.ttl > self.now:
            self.expect_claim(agent, free, conflict.ttl, claim)
        else:
            assert claim is None

    @rule(agent=agents, picks=st.lists(choices, max_size=2))
    def add_todo(self, agent, picks):
        after = [list(self.todos)[pick % len(self.todos)] for pick in picks if self.todos]
        added = self.call(agent, "todo", action="add", text=f"{next(self.serial)}", after=after)
        self.todos[added.todos[0].id] = Todo(after)

    @rule(agent=agents)
    def take_todo(self, agent):
        ready = [
            todo_id
            for todo_id, todo in self.todos.items()
            if todo.state == "open"
            and (todo.to == agent or todo.until <= self.now)
            and all(self.todos[other].state in ("done", "dropped") for other in todo.after)
        ]
        expected = sorted(ready, key=lambda todo_id: self.todos[todo_id].to != agent)[:1]
        assert [todo.id for todo in self.call(agent, "todo", action="take").todos] == expected
        for todo_id in expected:
            self.todos[todo_id].state, self.todos[todo_id].taker = "taken", agent

    @precondition(lambda self: self.todos)
    @rule(agent=agents, pick=choices, action=st.sampled_from(["done", "drop"]))
    def finish_todo(self, agent, pick, action):
        todo_id = list(self.todos)[pick % len(self.todos)]
        self.call(agent, "todo", action=action, id=todo_id)
        if self.todos[todo_id].state != "done":
            self.todos[todo_id].state = "done" if action == "done" else "dropped"

    @invariant()
    def the_hub_agrees(self):
        status = self.hub.api.status(project=self.name)
        assert sorted((h.agent, h.path, h.token, h.reserved_for) for h in status.leases) == sorted(
            (one.owner, one.path, one.token, one.reserved_for) for one in self.leases
        )
        for one, other in combinations(status.leases, 2):
            same_owner = (one.reserved_for or one.agent) == (other.reserved_for or other.agent)
            assert same_owner or not FILES[one.path] & FILES[other.path]
        assert {conflict.id for conflict in status.conflicts} == set(self.conflicts)
        listed = self.hub.api.todo(project=self.name, action="list").todos
        assert {todo.id: todo.state for todo in listed} == {
            k: todo.state for k, todo in self.todos.items() if todo.state in ("open", "taken")
        }

    def teardown(self):
        assert self.hub.api.verify(project=self.name).ok


def test_the_hub_follows_the_model(hub):
    numbers = count()
    run_state_machine_as_test(
        lambda: Project(hub, f"p{next(numbers)}"),
        settings=settings(max_examples=by_tier(quick=6, full=40), stateful_step_count=60),
    )
