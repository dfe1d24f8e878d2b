"""Every operation, called with the most that it takes, on projects that are large already."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.support import baton
from hub.oversight.exchange.requests import CHUNK
from tests.support.hubs import Caller, RunningHub

Extreme = tuple[str, str, Callable[[], object]]
"""An operation, what is extreme about the call, and the call. Preparing it is not timed."""

_random = random.Random(1)
_WORDS = [f"{_random.getrandbits(24):x}" for _ in range(5000)] + ["password:", "token="] * 50


def text(size: int = 64 * 1024) -> str:
    return " ".join(_random.choices(_WORDS, k=size // 6))[:size]


def files(folder: str, length: int = 60) -> list[str]:
    return [f"{folder}/part_{n % 40}/{n}_é".ljust(length - 3, "x") + ".py" for n in range(1000)]


def braces(start: str, count: int = 3) -> list[str]:
    """Patterns of 256 alternatives each."""
    return [f"{start}{n}" + "{a,b}" * 8 + "*" for n in range(count)]


def case(caller: Caller, operation: str, title: str = "", /, **arguments: object) -> Extreme:
    """The answer is not parsed, which would take a core from the hub or the bystander."""
    post = partial(caller.connection.post, operation, caller.scope | arguments, exact=False)
    return operation, title, post


def extremes(hub: RunningHub) -> Iterator[Extreme]:
    for group in (_leases, _conflicts, _chats, _work, _brain, _review, _hub):
        yield from group(hub)


def _leases(hub: RunningHub) -> Iterator[Extreme]:
    baton.hold_leases(hub, "leases", 10_000)
    ana, bob = hub.boot("ana", "leases"), hub.boot("bob", "leases")
    claims = {
        "1,000 files": files("src"),
        "1,000 files of 128 characters": files("long", 128),
        "125 files of 1,024 characters": files("longest", 1024)[:125],
        "1,000 patterns with no fixed start": [f"**/name_{n}" for n in range(1000)],
        "three patterns of 256 alternatives": braces("**/"),
        "ten patterns of 256 alternatives": braces("**/", 10),
        "patterns of 200 wildcards": [f"**/{'*?/?*/' * 50}{n}/**" for n in range(20)],
        "everything": ["**"],
    }
    bob.claim(paths=["/".join(f"{n}{depth}" for depth in range(170)) for n in range(20)])
    for title, paths in claims.items():
        yield case(ana, "check", title, paths=paths)
        yield case(ana, "claim", title, paths=paths, reason=text())
        yield case(bob, "claim", f"{title}, refused", paths=paths, reason=text())
        yield case(ana, "release", title, paths=paths)
    ana.claim(paths=files("one"))
    ana.claim(paths=files("two"))
    yield case(ana, "release", "1,000 `**/name` patterns", paths=[f"**/{n}" for n in range(1000)])
    yield case(ana, "leave", "with 2,000 leases")
    project = Caller(hub.api.connection, project="leases")
    yield case(project, "status", "10,000 leases", limit=1000)
    yield case(project, "timeline", "10,000 leases")
    yield case(project, "why", "everything", path="**", limit=1000)
    yield case(project, "why", "256 alternatives", path=braces("**/")[0], limit=1000)
    yield case(project, "ledger", "256 alternatives", path=braces("**/")[0], limit=1000)
    yield case(project, "check_commit", "1,000 files", paths=files("src"))
    yield case(project, "chat_shell", "10,000 leases", agent="claude", chat="1")
    yield case(project, "break_lease", "10,000 leases", paths=["**"])


def _conflicts(hub: RunningHub) -> Iterator[Extreme]:
    ana, bob, cyd = (hub.boot(name, "conflicts") for name in ("ana", "bob", "cyd"))
    project = Caller(hub.api.connection, project="conflicts")
    ana.claim(paths=["src/"])
    conflict = bob.claim(paths=files("src")).conflicts[0].id
    yield case(ana, "resolve", "yield 1,000 files", conflict=conflict, action="yield", note=text())
    bob.release(paths=["**"])
    bob.claim(paths=["src/"])
    conflict = ana.claim(paths=files("src")).conflicts[0].id
    yield case(project, "decide", "1,000 files", conflict=conflict, winner="requester")
    with baton.waiting(hub, cyd, files("src")):
        yield case(bob, "claim", "1,000 files while another waits", paths=files("lib"))
    for _ in range(100):
        hub.boot("eager", "conflicts").claim(paths=files("src"))
    yield case(project, "conflicts", "100 of 1,000 files", settled=True, limit=1000)
    yield case(ana, "release", "1,000 files that 100 others want", paths=["**"])
    yield case(project, "conflicts", "while those 100 are closed")


def _chats(hub: RunningHub) -> Iterator[Extreme]:
    one, two = (
        Caller(hub.api.connection, project="chats", agent="claude", chat=chat, checkout="/shop")
        for chat in "12"
    )
    yield case(one, "chat_start", task=text())
    yield case(one, "chat_prompt", "64 KiB", prompt=text())
    yield case(one, "chat_edit", "1,000 files", paths=files("src"), branch="one")
    yield case(two, "chat_edit", "1,000 files, refused", paths=files("src"), branch="two")
    yield case(two, "chat_shell_done", "1,000 files", paths=files("src"))
    yield case(two, "chat_discard", "1,000 files")
    yield case(two, "chat_call")
    yield case(one, "chat_turn_end", "1,000 files")
    yield case(two, "chat_edit", "1,000 files of another branch", paths=files("src"), branch="two")
    yield case(two, "chat_end", "1,000 files")


def _work(hub: RunningHub) -> Iterator[Extreme]:
    ana, project = hub.boot("ana", "work"), Caller(hub.api.connection, project="work")
    short = [f"{number} {text(400)}" for number in range(1000)]
    ana.claim(paths=files("src"))
    yield case(ana, "handoff", "1 MiB", summary=text(), decisions=[text() for _ in range(14)])
    yield case(ana, "handoff", "250 todos", summary="Plan", todos=short[:250])
    for start in (250, 500, 750):
        ana.handoff(summary="Plan", todos=short[start : start + 250])
    todos = [todo.id for todo in ana.todo(action="list").todos]
    yield case(ana, "todo", "after 1,000 others", action="add", text=text(), after=todos)
    yield case(ana, "handoff", "250 done", summary="Done", done=todos[:250])
    ana.claim(paths=files("src"))
    yield case(ana, "handoff", "250 decisions, 1,000 leases", summary="Why", decisions=short[:250])
    for number in range(1000):
        ana.handoff(summary=text(), todos=[f"{number} {todo}" for todo in short[:10]])
    yield case(ana, "todo", "list of 10,000", action="list")
    yield case(project, "handoffs", "1,000 of 64 KiB", limit=1000)
    for _ in range(100):
        ana.message(text=text())
    yield case(ana, "message", "64 KiB", text=text())
    yield case(project, "boot", "L3, with a task of 64 KiB", agent="bob", level="L3", task=text())
    yield case(project, "attach", agent="cyd", task=text())
    yield case(project, "briefing", "L3", level="L3")
    yield case(project, "sessions", limit=1000)


def _brain(hub: RunningHub) -> Iterator[Extreme]:
    ana, project = hub.boot("ana", "work"), Caller(hub.api.connection, project="work")
    yield case(ana, "remember", "64 KiB about 1,000 files", text=text(), files=files("src"))
    yield case(ana, "remember", "about patterns", text=text(), files=braces("**/", 1000))
    yield case(ana, "claim", "1,000 files that have memories", paths=files("src"))
    memory = ana.remember(text=text(), files=files("src")).id
    yield case(project, "edit_memory", id=memory, text=text(), base=1, files=files("lib"))
    yield case(project, "forget_memory", id=memory)
    yield case(project, "unforget", id=memory)
    yield case(ana, "forget", id=memory)
    yield case(project, "search_index", wait=50)
    yield case(project, "recall", "1,000 results for 64 KiB", query=text(), limit=1000)
    yield case(project, "recall", "the latest 1,000", limit=1000)
    yield case(project, "memories", state="forgotten", limit=1000)
    yield case(project, "stats")
    record = {"type": "memory", "at": "2027-01-01T00:00:00Z", "agent": "ana", "files": files("a")}
    records = [record | {"id": f"m-{n}", "text": text(1000)} for n in range(min(CHUNK, 8))]
    yield case(project, "add_records", "1 MiB", records=records)
    yield case(project, "list_records", limit=1000)
    yield case(project, "name_records", digests=[f"m-{number}" for number in range(1000)])
    erasure = {"type": "erasure", "at": "2027-01-02T00:00:00Z", "agent": "ana"}
    project.add_records(records=[erasure | {"id": record["id"]} for record in records])
    yield case(project, "erasures")
    ids = [waiting.id for waiting in project.erasures().erasures]
    yield case(project, "decide_erasures", ids=ids, decision="accept")
    yield case(project, "erase", "a memory", id=memory)
    personal = ana.remember(text=text(), scope="personal").id
    yield case(project, "erase", "a personal memory", id=personal)


def _review(hub: RunningHub) -> Iterator[Extreme]:
    project = Caller(hub.api.connection, project="work")
    yield case(project, "ledger", "1,000 of 64 KiB", kind="handoff", limit=1000)
    yield case(project, "export", "1,000 of 64 KiB", kind="handoff", limit=1000)
    yield case(project, "standup", week=True, limit=1000)
    yield case(project, "checkpoint")
    yield case(project, "prove", index=1)
    yield case(project, "prove_growth", size=1)
    yield case(project, "verify")
    yield case(project, "last_verified")
    yield case(project, "rebuild")


def _hub(hub: RunningHub) -> Iterator[Extreme]:
    projects = [f"project-{number}" for number in range(1000)]
    yield case(hub.api, "create_token", "1,000 projects", user="ana", projects=projects)
    yield case(hub.api, "revoke_token", id=hub.user("bob", project="work").token_id)
    yield case(hub.api, "rename_project", old="work", new="play")
    yield case(hub.api, "confirm_tokens", all=True)
    yield case(hub.boot("ana", "work"), "author")
    for operation in ("list_tokens", "whoami", "projects", "sign_in_link"):
        yield case(hub.api, operation)
