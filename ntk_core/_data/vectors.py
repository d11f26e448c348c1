"""Embeddings, checked before Milvus sees them: Lite would store a NaN without complaint."""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ntk_core import _limits
from ntk_core._errors import EmbeddingError, NTKError, OptionError, show, wrap_errors
from ntk_core._flow import Flow, wait

Vector: TypeAlias = NDArray[np.float32]


def as_vectors(values: Any, count: int, source: str, error: type[NTKError]) -> Vector:
    """`count` vectors of one length, as the rows of a matrix."""
    try:
        matrix = np.asarray([_packed(row) if type(row) is list else row for row in values])
    except (ValueError, TypeError, OverflowError, struct.error):
        raise error(f"{source}: vectors must be lists of numbers, all of one length.") from None
    if matrix.dtype.kind not in "fiu" or matrix.ndim != 2 or not matrix.shape[1]:
        raise error(f"{source}: a vector must be a flat, non-empty list of numbers.")
    if len(matrix) != count:
        raise error(f"{source}: {len(matrix)} vectors for {count} texts.")
    _limits.at_most(_limits.DIMENSIONS, matrix.shape[1], "Dimensions of a vector")
    peaks = np.abs(matrix).max(axis=1)
    if not peaks.max() < 1e38:
        raise error(f"{source}: a vector holds NaN or an infinite value.")
    if not peaks.min() > 1e-38:
        raise error(f"{source}: a vector is all zeros, so it has no direction.")
    return matrix.astype(np.float32, copy=False)


def _packed(row: list[Any]) -> Vector:
    """Twice as fast as NumPy's own reading of a list. What float32 cannot hold becomes infinite."""
    return np.frombuffer(struct.pack(f"{len(row)}f", *row), np.float32)


def unit(vectors: Vector) -> Vector:
    """Rows of length 1. One that has it already is left alone, so rewriting never drifts."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    return (vectors / np.where(np.abs(lengths - 1) < 1e-6, 1, lengths)).astype(np.float32)


@dataclass(frozen=True)
class Embedder:
    """An embedding model, as plain functions.

    Attributes:
        query: From a query to its vector.
        texts: From a list of texts to their vectors.
        aquery: The async form of `query`. Without one, async calls use a thread.
        atexts: The async form of `texts`.
        name: The model's name, which a collection remembers so as to refuse another. A function
            is for a model that is not chosen until it is first used.
    """

    query: Callable[[str], Any]
    texts: Callable[[list[str]], Any]
    aquery: Callable[[str], Any] | None = None
    atexts: Callable[[list[str]], Any] | None = None
    name: str | Callable[[], str | None] | None = None

    def current_name(self) -> str | None:
        with wrap_errors(EmbeddingError, "The embedding model"):
            return self.name() if callable(self.name) else self.name

    def embed_query(self, text: str) -> Flow[Vector]:
        with wrap_errors(EmbeddingError, "The embedding model"):
            values = yield from wait(self.query, text, native=self.aquery)
        vector: Vector = as_vectors([values], 1, "The embedding model", EmbeddingError)[0]
        return vector

    def embed_texts(self, texts: Sequence[str]) -> Flow[Vector]:
        with wrap_errors(EmbeddingError, "The embedding model"):
            # Some services refuse blank text, and one blank page must not stop a whole write.
            filled = [text if text.strip() else "(empty)" for text in texts]
            values = yield from wait(self.texts, filled, native=self.atexts)
            values = list(values) if isinstance(values, Iterator) else values
        return as_vectors(values, len(texts), "The embedding model", EmbeddingError)


# The methods of a LangChain model and of a LlamaIndex one, in the order of `Embedder`'s fields.
_METHODS = (
    ("embed_query", "embed_documents", "aembed_query", "aembed_documents"),
    (
        *("get_query_embedding", "get_text_embedding_batch"),
        *("aget_query_embedding", "aget_text_embedding_batch"),
    ),
)


def as_embedder(given: Any) -> Embedder | None:
    if given is None or isinstance(given, Embedder):
        return given
    methods = next((names for names in _METHODS if hasattr(given, names[1])), None)
    if isinstance(given, type) or not (methods or callable(given)):
        raise OptionError(
            "embedding must be a function from a string to a vector, an Embedder, or one of a "
            f"framework's embedding models; got {show(given)}."
        )
    if methods is None:
        return Embedder(given, lambda texts: list(map(given, texts)))
    query, texts, aquery, atexts = methods
    names = (getattr(given, name, None) for name in ("model_name", "model", "model_id"))
    return Embedder(
        getattr(given, query),
        getattr(given, texts),
        getattr(given, aquery, None),
        getattr(given, atexts, None),
        next(
            (name for name in names if isinstance(name, str) and name not in ("", "unknown")), None
        ),
    )
