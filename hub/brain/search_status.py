"""Reaches the search service without importing it early, and puts its status into words."""

from typing import TYPE_CHECKING

from hub.base.quoting import name, quote

if TYPE_CHECKING:
    from hub.brain.search_service import Search
    from hub.engine.hub import Hub
    from hub.search.protocol import IndexStatus


def search_of(hub: "Hub") -> "Search":
    # Commands import the operations, and must not load asyncio with them.
    from hub.brain.search_service import Search

    return hub.service(Search)


def describe(status: "IndexStatus") -> str:
    if status.fault:
        return f"Search is failing ({quote(status.fault)}). The hub keeps trying."
    model = name(status.model)
    return {
        "ready": f"Search runs on words and meaning ({model}).",
        "loading": f"Search runs on words only, until the embedding model {model} has loaded.",
        "offline": f"Search runs on words only: the embedding model {model} is offline "
        f"({quote(status.problem)}). The hub keeps trying.",
        "off": "Search runs on words only: embeddings are off.",
    }[status.state]


def search_status(hub: "Hub") -> str:
    return describe(search_of(hub).status)
