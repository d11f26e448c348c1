"""A `VectorStoreQuery` as the arguments of `find`, and a postprocessor as a reranker."""

from collections.abc import Mapping
from typing import Any

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, TextNode
from llama_index.core.vector_stores.types import VectorStoreQuery

from llamaindex_ntk._filters import to_filter
from ntk_core import In
from ntk_core.adapter import (
    SOURCE_KEY,
    Reranker,
    SearchOptions,
    check_option_names,
    chunk_ids,
    layered,
    one_of,
)

_MODES = {
    "default": "vector",
    "mmr": "vector",
    "hybrid": "hybrid",
    "sparse": "keyword",
    "text_search": "keyword",
}
_MMR_OPTIONS = ("mmr_threshold", "mmr_prefetch_k", "mmr_prefetch_factor")


class QueryOptions(SearchOptions, total=False):
    mmr_threshold: float | None
    mmr_prefetch_k: int | None
    mmr_prefetch_factor: float | None


def find_arguments(query: VectorStoreQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    check_option_names(given, *_MMR_OPTIONS)
    kwargs = {name: value for name, value in given.items() if value is not None}
    mode = one_of(query.mode, "query mode", _MODES)
    options = {"mode": _MODES[mode], "k": query.similarity_top_k, "alpha": query.alpha}
    options["vector"] = query.query_embedding
    if mode == "hybrid":
        options["keyword_candidates"] = query.sparse_top_k
        if query.hybrid_top_k is not None:  # then similarity_top_k is the vector leg's size
            options.update(k=query.hybrid_top_k, vector_candidates=query.similarity_top_k)
    elif mode in ("sparse", "text_search") and query.sparse_top_k is not None:
        options["k"] = query.sparse_top_k
    if mode == "mmr":
        balance = kwargs.pop("mmr_threshold", query.mmr_threshold)
        pool = int(kwargs.pop("mmr_prefetch_factor", 4) * query.similarity_top_k) or None
        options["lambda_mult"] = 0.5 if balance is None else balance
        options["candidates"] = kwargs.pop("mmr_prefetch_k", pool)
    filters = (
        to_filter(query.filters),
        _among("$id", query.node_ids),
        _among(SOURCE_KEY, query.doc_ids),
    )
    kwargs["filter"] = to_filter(kwargs.get("filter"))
    return {"query": query.query_str} | layered(
        options, *({"filter": one} for one in filters), kwargs
    )


def to_scorer(model: Any) -> Any:
    if not isinstance(model, BaseNodePostprocessor):
        return model

    def best(query: str, texts: list[str]) -> list[tuple[int, float | None]]:
        nodes = [NodeWithScore(node=TextNode(id_=str(i), text=t)) for i, t in enumerate(texts)]
        kept = model.postprocess_nodes(nodes, query_str=query)
        return [(int(one.node_id), one.score) for one in kept]

    return Reranker(best)


def _among(key: str, given: Any) -> In | None:
    """An index sends [] to mean "any"."""
    ids = [] if given is None else chunk_ids(given)
    return In(key, ids) if ids else None
