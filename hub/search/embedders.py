"""Turn text into unit vectors, with a local ONNX model or an OpenAI-compatible service."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import msgspec
import numpy as np

from hub.search.arrays import Floats
from hub.search.config import service_client

MAX_TOKENS = 256
# Far more than MAX_TOKENS of any text, and within the context of every embedding service.
MAX_CHARACTERS = 2_000
SERVICE_TIMEOUT = 60.0
_BAD_INPUT = (400, 413, 422)
_WEIGHTS = "onnx/model_quantized.onnx"


class Embedder(Protocol):
    batch_size: int

    def embed(self, texts: Sequence[str], timeout: float = SERVICE_TIMEOUT) -> Floats:
        """One row of unit length for each text."""


class LocalEmbedder:
    """A mean-pooled sentence model, from a folder or by name from Hugging Face."""

    # Quantisation ranges are shared by a batch, so a text's vector would depend on the others.
    batch_size = 1

    def __init__(self, model: str, *, download: bool) -> None:
        try:
            import onnxruntime
        except ModuleNotFoundError:
            raise ValueError(
                "onnxruntime is not installed, and may have no wheel for this Python; set "
                "BATON_EMBEDDINGS to a service's URL, or to off"
            ) from None
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer, Truncation

        def locate(name: str) -> str:
            if Path(model).is_dir():
                return str(Path(model, name))
            return hf_hub_download(model, name, local_files_only=not download)

        tokenizer = Tokenizer.from_file(locate("tokenizer.json"))
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Leave the other cores to the hub and its agents.
        self._session = onnxruntime.InferenceSession(
            locate(_WEIGHTS), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def embed(self, texts: Sequence[str], timeout: float = SERVICE_TIMEOUT) -> Floats:
        return _normalised([self._embed_one(text) for text in texts])

    def _embed_one(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids], dtype=np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: offered[name] for name in self._inputs})[0]
        pooled: Floats = tokens[0].mean(axis=0)
        return pooled


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Embeddings(msgspec.Struct):
    data: list[_Embedding]


class ServiceEmbedder:
    """`POST /embeddings` of an OpenAI-compatible service, such as Ollama."""

    batch_size = 32

    def __init__(self, url: str, model: str, key: str | None) -> None:
        self._client = service_client(url, key)
        self._model = model
        self._dimensions = 0

    def embed(self, texts: Sequence[str], timeout: float = SERVICE_TIMEOUT) -> Floats:
        request = {"model": self._model, "input": [text[:MAX_CHARACTERS] for text in texts]}
        reply = self._client.post("embeddings", json=request, timeout=timeout)
        if reply.status_code in _BAD_INPUT and self._dimensions:
            # One text that the service will not read must not hold up the others for ever.
            if len(texts) == 1:
                return np.zeros((1, self._dimensions), np.float32)
            return np.concatenate([self.embed([text], timeout) for text in texts])
        if not reply.is_success:
            raise ValueError(f"the service answered {reply.status_code} for {self._model}")
        rows = msgspec.json.decode(reply.content, type=_Embeddings).data
        if len(rows) != len(texts):
            raise ValueError(f"the service returned {len(rows)} vectors for {len(texts)} texts")
        expected, self._dimensions = self._dimensions, len(rows[0].embedding)
        if expected not in (0, self._dimensions):
            raise ValueError(
                f"the service changed from {expected} to {self._dimensions} dimensions"
            )
        return _normalised([row.embedding for row in sorted(rows, key=lambda row: row.index)])


def _normalised(rows: Sequence[Floats] | Sequence[list[float]]) -> Floats:
    matrix = np.array(rows, dtype=np.float32)
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return matrix
