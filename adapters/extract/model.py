"""Asks an OpenAI-compatible model what is worth remembering, and checks its answer."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, get_args

import httpx2
import msgspec
from msgspec import Meta, Struct

from hub.base.quoting import quote
from hub.base.redaction.masking import redact
from hub.base.settings import Settings
from hub.brain.memory import Kind
from hub.errors import Invalid, Unavailable
from hub.search.config import service_client

# About 3,000 tokens, which leaves room for the answer in the smallest usual context.
PASSAGE_LENGTH = 12_000
TIMEOUT = 600.0


class Finding(Struct):
    text: Annotated[str, Meta(min_length=1, max_length=2000)]
    kind: Kind = "fact"
    topics: Annotated[list[Annotated[str, Meta(max_length=100)]], Meta(max_length=10)] = []


class Findings(Struct):
    memories: Annotated[list[Finding], Meta(max_length=30)]


# `Findings` in the plain subset of JSON Schema to which services can hold a model.
_TEXT = {"type": "string"}
_FIELDS = {
    "text": _TEXT,
    "kind": _TEXT | {"enum": get_args(Kind)},
    "topics": {"type": "array", "items": _TEXT},
}


def _object(fields: Mapping[str, object]) -> dict[str, object]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


_SCHEMA = _object({"memories": {"type": "array", "items": _object(_FIELDS)}})


class _Message(Struct):
    content: str


class _Choice(Struct):
    message: _Message


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]


class Extractor:
    def __init__(self, settings: Settings, prompt_file: Path | None = None) -> None:
        self._url, self._model = settings.get("EXTRACT_URL"), settings.get("EXTRACT_MODEL")
        self._key = settings.get("EXTRACT_KEY")
        if not (self._url.lower().startswith(("http://", "https://")) and self._model):
            raise Invalid(
                "Extraction is off. Set BATON_EXTRACT_URL to an OpenAI-compatible service, such "
                "as http://localhost:11434/v1, and BATON_EXTRACT_MODEL to one of its models.",
                "not_configured",
            )
        self._prompt_file = prompt_file or Path(__file__).with_name("prompt.txt")

    def findings(self, conversation: str) -> list[Finding]:
        """Everything that the model found, or an error: never a part."""
        try:
            prompt = self._prompt_file.read_text(encoding="utf-8-sig")
            with service_client(self._url, self._key) as client:
                # Redacted whole, so that no cut can split a credential.
                replies = [self._ask(client, prompt, p) for p in _passages(redact(conversation))]
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unavailable(
                f"The model at BATON_EXTRACT_URL did not answer: {error}. Nothing was stored."
            ) from None
        except UnicodeError as error:
            raise Invalid(f"{self._prompt_file} is not UTF-8 text ({error}).") from None
        return [found for reply in replies for found in reply.memories if found.text.strip()]

    def _ask(self, client: httpx2.Client, prompt: str, passage: str) -> Findings:
        shape = {"name": "memories", "schema": _SCHEMA}
        request = {
            "model": self._model,
            "messages": [
                {"role": "system", "content": prompt},
                {"role": "user", "content": passage},
            ],
        }
        constrained = request | {"response_format": {"type": "json_schema", "json_schema": shape}}
        reply = client.post("chat/completions", json=constrained, timeout=TIMEOUT)
        if reply.status_code in (400, 422):  # Not every service can hold a model to a schema.
            reply = client.post("chat/completions", json=request, timeout=TIMEOUT)
        if not reply.is_success:
            raise Unavailable(
                f"The model's service answered {reply.status_code}: "
                f"{quote(redact(reply.text), 300)}. Nothing was stored."
            )
        try:
            answer = msgspec.json.decode(reply.content, type=_Completion).choices[0].message.content
            return msgspec.json.decode(_unwrapped(answer), type=Findings)
        except msgspec.DecodeError as error:
            raise Invalid(
                f"The model's reply is not the JSON that was asked for ({error}). Nothing was "
                'stored. The prompt must ask for {"memories": [{"text": ...}]}.',
                "bad_model_reply",
            ) from None


def _unwrapped(answer: str) -> str:
    """Without the reasoning and the code fence that models put around JSON."""
    return re.sub(r"\A```(?:json)?|```\Z", "", answer.rpartition("</think>")[2].strip())


def _passages(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + PASSAGE_LENGTH
        if end < len(text):
            end = max(text.rfind("\n\n", start + PASSAGE_LENGTH // 2, end), 0) or end
        yield text[start:end].strip()
        start = end
