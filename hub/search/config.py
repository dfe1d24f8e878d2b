"""Reads the settings for embeddings, and connects to an OpenAI-compatible service."""

from typing import TYPE_CHECKING, NamedTuple

from hub.base.settings import Settings
from hub.errors import Invalid

if TYPE_CHECKING:
    import httpx2

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
SERVICE_MODEL = "nomic-embed-text"


class EmbeddingConfig(NamedTuple):
    source: str
    """`local`, `off`, or the URL of a service."""
    model: str
    key: str


def choose_embeddings(settings: Settings) -> EmbeddingConfig:
    source = settings.get("EMBEDDINGS", "local")
    if source.lower() == "off":
        return EmbeddingConfig("off", "", "")
    if source.lower() == "local":
        return EmbeddingConfig("local", settings.get("EMBEDDINGS_MODEL", LOCAL_MODEL), "")
    if source.lower().startswith(("http://", "https://")):
        model = settings.get("EMBEDDINGS_MODEL", SERVICE_MODEL)
        return EmbeddingConfig(source, model, settings.get("EMBEDDINGS_KEY"))
    raise Invalid(
        f"BATON_EMBEDDINGS is {source[:60]!r}. Use local, off, or the URL of an "
        "OpenAI-compatible service, such as http://localhost:11434/v1."
    )


def service_client(url: str, key: str | None) -> "httpx2.Client":
    """A client for the API at `url`, given as a bare host, its `/v1` root or one endpoint."""
    import httpx2  # A third of the search process's start, and most hubs use no service.

    address = httpx2.URL(url)
    root = address.path.rstrip("/").removesuffix("/embeddings").removesuffix("/chat/completions")
    return httpx2.Client(
        base_url=address.copy_with(path=root or "/v1"),
        headers={"Authorization": f"Bearer {key}"} if key else {},
    )
