"""Retrieval sets: folders of `corpus.jsonl` and `queries.jsonl`. See docs/brain.md."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from hub.client import transfer
from hub.client.sync import Client
from hub.oversight.exchange.records import Memory, stable_id


class Item(Struct):
    id: str
    project: str
    title: str
    text: str
    author: str
    session: str
    at: str

    def record(self) -> Memory:
        return Memory(
            id=memory_id(self.id),
            at=self.at,
            agent=self.author or "unknown",
            handle=self.session,
            origin="benchmark",
            title=self.title if self.text.strip() else "",
            text=self.text.strip() or self.title,
        )


class Query(Struct):
    project: str
    query: str
    relevant: list[str]


def memory_id(item_id: str) -> str:
    return stable_id("m", item_id)


def read_set(folder: Path) -> tuple[list[Item], list[Query]]:
    return (
        msgspec.json.Decoder(Item).decode_lines((folder / "corpus.jsonl").read_bytes()),
        msgspec.json.Decoder(Query).decode_lines((folder / "queries.jsonl").read_bytes()),
    )


def load(client: Client, items: Iterable[Item]) -> None:
    """Import the items, and wait until they are embedded."""
    projects: dict[str, list[Memory]] = defaultdict(list)
    for item in items:
        projects[item.project].append(item.record())
    for project, records in projects.items():
        report = transfer.send(client, project, records)
        assert report.added == len(records), report.skipped[:3]
    for project in projects:
        wait_for_embeddings(client, project)


def wait_for_embeddings(client: Client, project: str) -> None:
    while not (index := client.search_index(project=project, wait=20)).done:
        pass
    assert index.state != "offline", index.search
