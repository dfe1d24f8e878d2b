"""The search process: `python -m hub.search.worker FILE`, spoken to on standard input and output.

Splitting text is Python work, and in a thread of the hub it would take the interpreter's lock
from every claim. The process ends when the hub closes the pipe, or dies.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import msgspec
from filelock import FileLock

from hub.base.settings import Settings
from hub.search import protocol
from hub.search.config import EmbeddingConfig, choose_embeddings
from hub.search.embedding import BackgroundEmbedding
from hub.search.index import Index, as_hit
from hub.search.protocol import (
    LENGTH,
    Find,
    FindDuplicates,
    Found,
    GetPosition,
    GetStatus,
    IndexStatus,
    NumberedRequest,
    Update,
)
from hub.search.query import Question
from hub.search.store import mark_damaged
from hub.search.upkeep import Scrubber, is_damaged

_SEARCHES_AT_ONCE = 8
_SECONDS_BETWEEN_CHECKS = 3600


class Worker:
    def __init__(self, path: Path, config: EmbeddingConfig, replies: BinaryIO) -> None:
        self._path = path
        self._config = config
        self._replies = replies
        self._writing = threading.Lock()
        self._lock = threading.Condition()
        with self._exiting_on_error():
            self._index = Index(path)
            self._scrubber = Scrubber(path, self._index.store, self._lock)
        self._embedding = BackgroundEmbedding(config, self._index, self._lock, self._check)
        self._next_check = 0.0

    def serve(self, calls: BinaryIO) -> NoReturn:
        # A search may be long or wait for the model, so it must not hold up the calls behind it.
        searches = ThreadPoolExecutor(_SEARCHES_AT_ONCE)
        upkeep = ThreadPoolExecutor(1)
        decoder = msgspec.msgpack.Decoder(NumberedRequest)
        try:
            while len(header := calls.read(LENGTH.size)) == LENGTH.size:
                call = decoder.decode(calls.read(*LENGTH.unpack(header)))
                if isinstance(call.request, Find):
                    searches.submit(self._reply, call)
                    if self._embedding.state != "off":
                        with self._exiting_on_error():
                            self._read_ahead(call.request)
                elif isinstance(call.request, GetStatus):  # The hub asks for one every second.
                    upkeep.submit(self._maintain)
                    upkeep.submit(self._reply, call)
                else:
                    self._reply(call)
        finally:
            with self._lock:
                self._index.store.db.close()
                os._exit(0)  # A download or a model in mid-run would otherwise delay the end.

    def _read_ahead(self, find: Find) -> None:
        """Fetch the query's words from the file while the model reads the query."""
        time.sleep(0)  # Let the other thread reach the model, which runs without the GIL.
        for term in Question(find.query).weights:
            with self._lock:
                for log in find.logs:
                    self._index.project(log).postings.cached(term)

    def _reply(self, call: NumberedRequest) -> None:
        with self._exiting_on_error():
            self._send([call.number, self._answer(call.request)])

    def _maintain(self) -> None:
        if time.monotonic() >= self._next_check:
            self._check()
        with self._exiting_on_error():
            self._scrubber.scrub_if_marked()

    def _check(self) -> None:
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        if is_damaged(self._path):
            with self._lock:
                try:
                    mark_damaged(self._path)
                    print(f"{self._path} is damaged, and will be rebuilt.", file=sys.stderr)
                finally:
                    os._exit(1)

    @contextmanager
    def _exiting_on_error(self) -> Iterator[None]:
        """End the process on any error, after checking the file for damage."""
        try:
            yield
        except Exception:
            # The arrays may no longer mirror the file. The hub starts a new process.
            with self._lock:
                try:
                    self._check()
                    traceback.print_exc()
                finally:
                    os._exit(1)

    def _send(self, reply: list[Any]) -> None:
        # If the pipe is broken the hub is gone, and this process is about to end.
        with self._writing, suppress(BrokenPipeError):
            self._replies.write(protocol.frame(reply))
            self._replies.flush()

    def _answer(self, request: protocol.Request) -> Any:
        if isinstance(request, Find):
            return self._find(request)
        with self._lock:
            match request:
                case GetPosition(log):
                    self._lock.notify_all()
                    return self._index.project(log).stored.position
                case Update():
                    self._index.update(request)
                    if request.put:
                        self._embedding.note_write()
                    return None
                case FindDuplicates():
                    return self._index.near_duplicates(request)
                case GetStatus(logs):
                    return self._status(logs)

    def _find(self, find: Find) -> Found:
        question = None
        if find.query:
            meaning = self._embedding.meaning_of(find.query, find.logs, find.may_wait)
            question = Question(find.query, meaning)
        with self._lock:
            page, more = self._index.rank(find, question)
        hits = []
        for ranked in page:  # Excerpts of long texts are slow, so other calls go on meanwhile.
            with self._lock:
                document = self._index.document(ranked)
            if document:
                hits.append(as_hit(ranked.log, document, ranked.score, question))
        return Found(hits, bool(question and question.meaning), more)

    def _status(self, logs: list[str]) -> IndexStatus:
        embedding = self._embedding
        return IndexStatus(
            state=embedding.state,
            model=self._config.model,
            problem=embedding.problem,
            documents=sum(self._index.project(log).count for log in logs),
            pending=0 if embedding.state == "off" else embedding.pending(logs),
            logs=self._index.store.logs(),
        )


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the hub, which then ends this.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Keep what libraries print off the pipe.
    sys.setswitchinterval(0.0005)  # A short search must not wait 5 ms at each step of a long one.
    path = Path(sys.argv[1])
    # The process of a hub that was just killed may still be finishing a write.
    with FileLock(path.with_suffix(".lock")):
        Worker(path, choose_embeddings(Settings()), replies).serve(sys.stdin.buffer)


if __name__ == "__main__":
    main()
