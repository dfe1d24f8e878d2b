"""`baton-hook CLIENT`: one JSON event in, one JSON answer out, always soon and with status 0."""

from __future__ import annotations

import _thread
import os
import sys
import time

from adapters.hooks import moments
from adapters.hooks.chat import WARNED, Chat
from adapters.hooks.clients import MODULES
from adapters.hooks.event import Answer
from hub.base.discovery import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from hub.base.discovery.fastjson import Json

DEADLINE = 1.8  # Seconds, for whatever no timeout covers: an open pipe, a name lookup, git.
USAGE = f"""Usage: baton-hook {"|".join(MODULES)}|git

Coding agents and git run this command. To connect one, run `baton setup`."""

_answering = _thread.allocate_lock()


def main() -> NoReturn:
    client = sys.argv[1] if len(sys.argv) > 1 else ""
    if client == "git":
        from adapters.git.gate import check_commit

        sys.exit(check_commit(os.getcwd()))
    if client not in MODULES:
        asked = client in ("-h", "--help")
        print(USAGE, file=sys.stdout if asked else sys.stderr)
        sys.exit(0 if asked else 1)  # Never 2, which clients take for a denial.
    run = _Run(client)
    _thread.start_new_thread(run.give_up_in_time, ())
    try:
        output = run.answer()
    except Exception as error:  # Whatever went wrong, the agent's work goes on.
        output = run.warning(error)
    _exit_with(output)


class _Run:
    def __init__(self, client: str) -> None:
        self.client = client
        self.dialect = __import__(f"adapters.hooks.clients.{MODULES[client]}", fromlist=["read"])
        self.payload: Json = {}
        self.chat: Chat | None = None

    def answer(self) -> Json:
        self.payload = _read_payload()
        if self.payload.get("hook_event_name") == "BatonDoctor":
            from adapters.hooks.probe import probe

            return {"baton": probe(str(self.payload.get("cwd", "")))}
        event = self.dialect.read(self.payload)
        if event is None or not event.chat:
            return {}
        self.chat = Chat(self.client, event)
        answer = moments.respond(self.chat)
        if self.chat.notice:
            answer.warning = f"Baton: {self.chat.notice}"
        return self._write(self.chat, answer)

    def warning(self, error: Exception) -> Json:
        """Tell the user, once for each outage."""
        chat = self.chat
        cause = str(error).rstrip(".") or type(error).__name__
        warning = f"Baton: edits are unchecked, because {cause}. `baton doctor` can help."
        try:
            if chat is None or chat.scratch.has(WARNED):
                print(warning, file=sys.stderr, flush=True)
                warning = ""
            else:
                chat.scratch.put(WARNED)
        except OSError:
            pass  # With no way to remember the warning, repeat it.
        if chat is None:
            return {}
        return self._write(chat, Answer(warning=warning, arguments=chat.offline_arguments))

    def give_up_in_time(self) -> None:
        time.sleep(DEADLINE)
        _exit_with(self.warning(TimeoutError("the hook ran out of time")))

    def _write(self, chat: Chat, answer: Answer) -> Json:
        output: Json = self.dialect.write(self.payload, chat.event, answer)
        return output


def _read_payload() -> Json:
    """Read until the object is whole, since a client may keep the pipe open."""
    data, tries = bytearray(), 0
    while chunk := os.read(0, 1 << 20):
        data += chunk
        # Few tries, since a large file in the payload can end any number of chunks with a brace.
        if tries < 4 and chunk.rstrip().endswith(b"}"):
            try:
                return fastjson.loads(bytes(data))
            except ValueError:
                tries += 1
    try:
        return fastjson.loads(bytes(data))
    except ValueError as error:
        raise ValueError("the hook's input is not a JSON object") from error


def _exit_with(output: Json) -> NoReturn:
    _answering.acquire()
    try:
        sys.stdout.buffer.write(fastjson.dumps(output) + b"\n")
        sys.stdout.buffer.flush()
    finally:
        os._exit(0)  # Skips the interpreter's tidying up, and works from either thread.
