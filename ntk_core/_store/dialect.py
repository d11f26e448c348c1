"""How a framework's types are translated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ntk_core._data.chunks import Chunk, Hit


@dataclass(frozen=True)
class Dialect:
    """All that a subclass of `Store` has to supply for the shared methods to speak its types.

    Attributes:
        source_key: The metadata key that names a chunk's document, unless a user names another.
        to_chunk: From one of the framework's documents, and the store, to a `Chunk`.
        from_hit: From a `Hit`, and the store, to one of the framework's documents.
        to_filter: From one of the framework's filters to ours. It passes anything else on.
        to_scorer: From one of the framework's rerankers to a `Reranker`. It passes others on.
    """

    source_key: str = "source"
    to_chunk: Callable[[Any, Any], Chunk] = lambda chunk, store: chunk
    from_hit: Callable[[Hit, Any], Any] = lambda hit, store: hit
    to_filter: Callable[[Any], Any] = lambda filter: filter
    to_scorer: Callable[[Any], Any] = lambda model: model
