"""How long memories, handoffs, todos, records and erasures hold the event loop at their limits.

    python -m benchmarks.brain_limits

It counts the CPU time of each turn of the loop, so other programs on the machine matter little.
Checking a request's arguments is left out, and encoding its result is counted.
"""

import asyncio
import tempfile
import time
from typing import Any

import msgspec

from hub import app
from hub.base.settings import Settings
from hub.chats.handoff.operations import MOST_LISTED
from hub.engine import hub as engine
from hub.engine.dispatch import Dispatcher
from hub.engine.principal import OWNER
from hub.engine.request import MAX_ITEMS, MAX_TEXT_BYTES
from hub.errors import BatonError

LONGEST_TEXT = ("the quick brown fox " * 4000)[:MAX_TEXT_BYTES]
FILES = [f"src/part{n % 30}/deep/**/file{n}*.py" for n in range(MAX_ITEMS)]
BRACES = [f"src/{'{a,b,c,d}' * 4}/file{n}.py" for n in range(MAX_ITEMS)]
AUTHOR = {"at": "2026-05-04T10:00:00Z", "agent": "eve", "origin": "far"}


class Stopwatch:
    """Times every callback of the event loop, apart from the checking of arguments."""

    def __init__(self) -> None:
        self.longest = self._excused = 0.0
        run, parse = asyncio.Handle._run, vars(engine)["parse"]

        def timed_run(handle: asyncio.Handle) -> None:
            began, self._excused = time.thread_time(), 0.0
            run(handle)
            self.longest = max(self.longest, time.thread_time() - began - self._excused)

        def excused_parse(*arguments: Any) -> Any:
            began = time.thread_time()
            try:
                return parse(*arguments)
            finally:
                self._excused += time.thread_time() - began

        asyncio.Handle._run = timed_run  # type: ignore[assignment]
        vars(engine)["parse"] = excused_parse


class Trial:
    def __init__(self, hub: engine.Hub) -> None:
        self._hub, self._watch = hub, Stopwatch()

    async def call(self, operation: str, /, **arguments: Any) -> Any:
        sent = {"project": "shop"} | arguments
        result = await self._hub.service(Dispatcher).run(app.OPERATIONS[operation], sent, OWNER)
        msgspec.json.encode(result)
        return result

    async def time(self, label: str, operation: str, /, **arguments: Any) -> Any:
        await self.call("search_index")  # So that earlier writes are not counted.
        await asyncio.sleep(0)
        self._watch.longest, result = 0.0, None
        try:
            result = await self.call(operation, **arguments)
        except BatonError as error:
            label += f" (refused: {error.code})"
        await self.call("search_index")
        await asyncio.sleep(0)
        print(f"{self._watch.longest * 1000:7.1f} ms  {operation}: {label}", flush=True)
        return result

    async def add(self, records: list[dict[str, Any]], at_once: int = 100) -> None:
        for start in range(0, len(records), at_once):
            await self.call("add_records", records=records[start : start + at_once])


def memory(number: int, **fields: Any) -> dict[str, Any]:
    return {"type": "memory", "id": f"m-{number}", "text": "Short", "parents": []} | AUTHOR | fields


async def memories(trial: Trial, session: str) -> None:
    large = {"session": session, "text": LONGEST_TEXT, "files": FILES, "key": "large"}
    await trial.time("64 KiB, 1,000 patterns", "remember", **large)
    await trial.time("its next revision", "remember", **large | {"title": "Again"})
    await trial.time("1,000 of 256 spellings", "remember", **large | {"files": BRACES})
    await trial.time("1,000 patterns", "forget", session=session, id="large")
    await trial.time("the same", "unforget", id="large")
    history = [
        memory(n, key="long", text=LONGEST_TEXT, parents=[f"m-{n - 1}"], depth=n)
        for n in range(1, MAX_ITEMS + 1)
    ]
    await trial.add(history, 15)
    await trial.time("1,000 revisions of 64 KiB", "recall", id="long", limit=MAX_ITEMS)
    await trial.time("the same", "forget", session=session, id="long")
    await trial.time("the same", "list_records", limit=MAX_ITEMS)
    erasure = {"type": "erasure", "id": "m-1", "generation": 1} | AUTHOR
    erasure["memory"] = (await trial.call("unforget", id="long")).id
    await trial.time("an erasure of the same", "add_records", records=[erasure])
    await trial.time("refusing it", "decide_erasures", ids=["long"], decision="refuse")
    await trial.time("1,000 revisions of 64 KiB", "erase", id="long")
    await trial.add([memory(2000 + n, key="rivals", files=FILES[:100]) for n in range(MAX_ITEMS)])
    await trial.time("1,000 rivals", "forget", session=session, id="rivals")


async def records(trial: Trial) -> None:
    small = [memory(4000 + n, files=FILES[:5]) for n in range(100)]
    await trial.time("100 small ones", "add_records", records=small)
    texts = [memory(5000 + n, text=LONGEST_TEXT) for n in range(300)]
    await trial.time("15 of 64 KiB", "add_records", records=texts[:15])
    tied = [memory(6000 + n, files=FILES) for n in range(20)]
    await trial.time("20 with 1,000 patterns", "add_records", records=tied)
    braces = [memory(7000, files=BRACES)]
    await trial.time("1,000 patterns of 256 spellings", "add_records", records=braces)
    await trial.time("1,000 of the newest", "recall", limit=MAX_ITEMS)
    await trial.add(texts, 15)
    await trial.time("1,000, many of 64 KiB", "recall", limit=MAX_ITEMS)
    await trial.time("a query of 64 KiB", "recall", query=LONGEST_TEXT, limit=MAX_ITEMS)
    await trial.add(
        [
            {"type": "forgetting", "id": f"f-{n}", "memory": each["id"], "parents": [each["id"]]}
            | AUTHOR
            for n, each in enumerate(texts)
        ]
    )
    await trial.time("300 of 64 KiB", "memories", state="forgotten", limit=MAX_ITEMS)
    await trial.time("1,000", "name_records", digests=[f"m-{n}" for n in range(MAX_ITEMS)])


async def work(trial: Trial, session: str) -> None:
    todos = [{"type": "todo", "id": f"t-{n}", "text": "Short"} | AUTHOR for n in range(MAX_ITEMS)]
    await trial.add(todos)
    ids = [todo["id"] for todo in todos]
    await trial.time("after 1,000", "todo", session=session, action="add", text="Last", after=ids)
    texts = [f"{n} {LONGEST_TEXT[:3500]}" for n in range(MOST_LISTED)]
    lists = {"decisions": texts, "files": FILES}
    await trial.time(
        "250 decisions, 1,000 patterns", "handoff", session=session, summary=LONGEST_TEXT, **lists
    )
    long = [{"id": f"h-{n}", "type": "handoff", "summary": LONGEST_TEXT} for n in range(300)]
    long += [{"id": f"t-x{n}", "type": "todo", "text": LONGEST_TEXT} for n in range(300)]
    await trial.add([each | AUTHOR for each in long], 15)
    await trial.time("300 of 64 KiB", "handoffs", limit=MAX_ITEMS)
    await trial.time("a list with 300 of 64 KiB", "todo", action="list")


async def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        hub = app.build_hub(Settings({"BATON_HOME": home, "BATON_EMBEDDINGS": "off"}))
        async with hub.running():
            trial = Trial(hub)
            session = (await trial.call("boot", agent="rose")).session
            await memories(trial, session)
            await records(trial)
            await work(trial, session)


if __name__ == "__main__":
    asyncio.run(main())
