"""What `status` says about search."""

from typing import TYPE_CHECKING

from hub.base.quoting import name, quote

if TYPE_CHECKING:
    from hub.brain.search_service import Search
    from hub.engine.hub import Hub
    from hub.search.protocol import Condition


def search_of(hub: "Hub") -> "Search":
    from hub.brain.search_service import (
        Search,  # Commands import the operations, but never run them.
    )

    return hub.service(Search)


def describe(condition: "Condition") -> str:
    if condition.fault:
        return f"Search is failing ({quote(condition.fault)}). The hub keeps trying."
    model = name(condition.model)
    return {
        "ready": f"Search runs on words and meaning ({model}).",
        "loading": f"Search runs on words only, until the embedding model {model} has loaded.",
        "offline": f"Search runs on words only: the embedding model {model} is offline "
        f"({quote(condition.problem)}). The hub keeps trying.",
        "off": "Search runs on words only: embeddings are off.",
    }[condition.state]


def search_status(hub: "Hub") -> str:
    return describe(search_of(hub).condition)
