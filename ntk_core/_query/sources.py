"""What a request searches."""

from dataclasses import dataclass

from ntk_core._data.chain import Merge
from ntk_core._data.vectors import Embedder
from ntk_core._milvus.calls import Mode
from ntk_core._milvus.collection import Collection
from ntk_core._query.request import ByBoth, ByKeyword, Fusion, Order


@dataclass(frozen=True)
class Source:
    mode: Mode
    collection: Collection
    embedder: Embedder | None = None


@dataclass(frozen=True)
class Sources:
    each: tuple[Source, ...]
    fusion: Merge | None = None
    """How their lists become one. It has a weight for each."""
    is_fusion_chosen: bool = False
    """Otherwise it gives way to what a recipe needs."""


def sources_for(order: Order, collection: Collection, embedder: Embedder | None) -> Sources:
    """The legs of a search of one collection."""
    vector, keyword = Source("vector", collection, embedder), Source("keyword", collection)
    if not isinstance(order, ByBoth):
        return Sources((keyword if isinstance(order, ByKeyword) else vector,))
    larger = max(order.alpha, 1 - order.alpha)  # a server takes weights of at most 1
    weights = (order.alpha / larger, (1 - order.alpha) / larger)
    return Sources((vector, keyword), merge_for(order.fusion, weights), order.fusion is not None)


def merge_for(fusion: Fusion | None, weights: tuple[float, ...], k: float = 60) -> Merge:
    return Merge("minmax" if fusion == "score" else "rrf", weights, k)
