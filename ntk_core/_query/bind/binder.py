"""A request, joined to its collections, its reader and its query vector."""

from dataclasses import dataclass, replace

import numpy as np

from ntk_core._access.gate import Gate
from ntk_core._data.chain import Chain, Merge, RecipeStep, steps_of
from ntk_core._data.fields import Field, Fields
from ntk_core._data.vectors import Vector, unit
from ntk_core._errors import ChainError, ConfigMismatchError, LimitError, OptionError
from ntk_core._filters import Exists, Filter
from ntk_core._flow import Flow
from ntk_core._milvus.calls import Mode, Query
from ntk_core._milvus.collection import Collection, check_dimensions
from ntk_core._milvus.layout import Layout
from ntk_core._query.bind.chain import check_chain, check_column, readable_columns
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.request import ByBoth, ByFields, ByKeyword, ByVector, Request
from ntk_core._query.sources import Source, Sources
from ntk_core._rerank.models import Models

DEFAULT_CANDIDATES = 100


@dataclass(frozen=True)
class Leg:
    mode: Mode
    collection: Collection
    layout: Layout
    permitted: Filter
    query: Query  # for our own keywords, without their rarity yet
    depth: int | None


@dataclass(frozen=True)
class Bound:
    request: Request
    gate: Gate
    filter: Filter
    fields: Fields
    models: Models
    legs: tuple[Leg, ...]  # none if the collection does not exist yet
    merge: Merge | None
    merge_is_the_callers: bool
    chain: Chain  # without its merge
    sort_vector: Vector | None


def bind(request: Request, sources: Sources, gate: Gate, models: Models) -> Flow[Bound]:
    chain, own_merge = _split_merge(request.chain)
    searched, merge = _searched(sources, own_merge)
    has_recipe = any(isinstance(step, RecipeStep) for step in steps_of(chain))
    if merge and has_recipe and not (own_merge or sources.is_fusion_chosen):
        # Ranks do not say whether the best hit leads by much, and a recipe needs to know.
        merge = replace(merge, strategy="scaled")
    layouts, fields = [], dict[str, Field]()
    for source in searched:
        layouts.append((yield from gate.open(source.collection)))
        fields.update(source.collection.fields)

    filter = bind_filter(request.filter, fields, gate.hidden)
    yield from check_chain(request.chain, fields, gate.hidden, models)
    _check_options(request, searched, fields, gate, bool(own_merge))

    permitted = {}
    for collection in dict.fromkeys(source.collection for source in searched):
        permitted[collection] = yield from gate.filter(collection)

    legs, sort_vector = [], None
    for source, layout in zip(searched, layouts, strict=True):
        if layout is not None:
            leg = yield from _leg(request, source, layout, permitted[source.collection])
            if isinstance(leg.query, np.ndarray):
                sort_vector = leg.query
                if layout.metric == "COSINE":
                    leg = replace(leg, query=unit(leg.query[None])[0])
            legs.append(leg)
    return Bound(
        request=request,
        gate=gate,
        filter=filter,
        fields=fields,
        models=models,
        legs=tuple(legs),
        merge=merge,
        merge_is_the_callers=own_merge is not None,
        chain=chain,
        sort_vector=sort_vector,
    )


def _split_merge(chain: Chain) -> tuple[Chain, Merge | None]:
    if not chain or not isinstance(merge := chain[-1].steps[0], Merge):
        return chain, None
    return (*chain[:-1], replace(chain[-1], steps=chain[-1].steps[1:])), merge


def _searched(sources: Sources, own: Merge | None) -> tuple[list[Source], Merge | None]:
    """The sources that count, and how they are fused. A chain's own merge replaces the fusion."""
    if sources.fusion is None:
        if own:
            raise ChainError('Step 1 of the L2 chain: merge needs mode="hybrid". Or leave it out.')
        return list(sources.each), None
    if own:
        if own.weights and len(own.weights) != len(sources.each):
            raise ChainError("Step 1 of the L2 chain: merge needs one weight for each backend.")
        return list(sources.each), own
    weights = sources.fusion.weights or ()
    counted = [source for source, weight in zip(sources.each, weights, strict=True) if weight]
    return counted, replace(sources.fusion, weights=tuple(filter(None, weights)))


def _check_options(
    request: Request, searched: list[Source], fields: Fields, gate: Gate, own_merge: bool
) -> None:
    if isinstance(request.order, ByFields):
        sortable = readable_columns(fields, gate.hidden)
        for name, _ in request.order.keys:
            check_column(name, sortable, "The sort")
    if request.group_by is not None:
        bind_filter(Exists(request.group_by), fields, gate.hidden)  # for its refusals
    if request.score_threshold is not None and all(one.mode != "vector" for one in searched):
        raise OptionError("score_threshold applies to vector similarity; this search has none.")
    reordered = (
        request.chain or request.lambda_mult is not None or isinstance(request.order, ByBoth)
    )
    pool = candidates_for(request) * (len(searched) if own_merge else 1)
    if reordered and request.offset >= pool and request.group_by is None:
        raise LimitError(
            f"offset {request.offset} is past the {pool} candidates that are ranked. To go "
            "further, raise candidates= on every page."
        )


def candidates_for(request: Request) -> int:
    """The same on every page, whatever the offset, so that pages never overlap."""
    return max(request.candidates or DEFAULT_CANDIDATES, request.k)


def _leg(request: Request, source: Source, layout: Layout, permitted: Filter) -> Flow[Leg]:
    order = request.order
    if isinstance(order, ByBoth):
        order = order.vector if source.mode == "vector" else order.keyword
    query: Query = ""
    if isinstance(order, ByKeyword):
        if layout.keyword_column is None:
            raise ConfigMismatchError(
                f"Collection {layout.name!r} was made without text_search=True, so it has no "
                "keyword search. copy_collection() makes one that has."
            )
        query = layout.keywords.analyzer.query(order.query) if layout.keywords else order.query
    elif isinstance(order, ByVector):
        query = order.query
        if isinstance(query, str):
            if source.embedder is None:
                raise OptionError("A vector search by text needs an embedding model; none is set.")
            source.collection.check_model(source.embedder)
            query = yield from source.embedder.embed_query(query)
        check_dimensions(layout, len(query))
    if request.neighbors:
        source.collection.require_layout_2("the order of chunks that neighbors= needs")
    depth = None if isinstance(order, ByFields) else order.depth
    return Leg(source.mode, source.collection, layout, permitted, query, depth)
