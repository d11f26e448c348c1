"""Which Milvus calls? The engine's dialect comes from the layout."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from pymilvus import AnnSearchRequest, RRFRanker

from ntk_core._data.chain import Chain, Merge, Stage
from ntk_core._data.vectors import Vector
from ntk_core._filters import ID, Filter, In, Leaf, Range
from ntk_core._milvus.chains import stage_to_milvus
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.expression import Clause, render
from ntk_core._milvus.keywords import Sparse
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.schema import STAMP_COLUMN

Mode: TypeAlias = Literal["vector", "keyword"]
Query: TypeAlias = Vector | Sparse | str
"""Text is for a server's own BM25."""


@dataclass(frozen=True)
class Search:
    mode: Mode
    filter: Filter
    limit: int
    vectors: bool = False
    ids_only: bool = False
    chain: Chain = ()


@dataclass(frozen=True)
class HybridSearch:
    legs: tuple[Search, ...]
    fusion: Stage | Merge  # an L2 chain that starts with a merge, or plain RRF for older servers
    limit: int


@dataclass(frozen=True)
class Call:
    """A MilvusClient method. Where a filter can match no row, a builder gives None instead."""

    method: str
    arguments: dict[str, Any]
    collection: str | None = None  # if it is not the one that is being read


def search(collection: Collection, layout: Layout, leg: Search, queries: list[Any]) -> Call | None:
    if (filtered := _filter_arguments(collection, layout, leg.filter)) is None:
        return None
    arguments = {
        "data": queries,
        "anns_field": _column_of(layout, leg),
        "search_params": layout.search_params(leg.mode, leg.limit, collection.options),
        "limit": leg.limit,
        "output_fields": [] if leg.ids_only else columns(layout, text=True, vectors=leg.vectors),
        "consistency_level": collection.options.consistency_level,
    }
    return Call("search", {**arguments, **filtered, **_chain_argument(leg.chain)})


def hybrid_search(
    collection: Collection, layout: Layout, hybrid: HybridSearch, queries: Sequence[Any]
) -> Call | None:
    requests = []
    for leg, text_or_vector in zip(hybrid.legs, queries, strict=True):
        # The filter goes on every leg: Milvus silently ignores one on the whole request.
        if (filtered := _filter_arguments(collection, layout, leg.filter)) is None:
            return None
        requests.append(
            AnnSearchRequest(
                [text_or_vector],
                _column_of(layout, leg),
                layout.search_params(leg.mode, leg.limit, collection.options),
                leg.limit,
                expr=filtered["filter"],
                expr_params=filtered["filter_params"],
                **_chain_argument(leg.chain),
            )
        )
    fusion = hybrid.fusion
    arguments = {
        "reqs": requests,
        "limit": hybrid.limit,
        "output_fields": columns(layout, text=True, vectors=hybrid.legs[0].vectors),
        "consistency_level": collection.options.consistency_level,
    }
    if isinstance(fusion, Merge):
        return Call("hybrid_search", {**arguments, "ranker": RRFRanker(fusion.k)})
    return Call("hybrid_search", {**arguments, **_chain_argument((fusion,))})


def query(
    collection: Collection,
    layout: Layout,
    filter: Filter,
    wanted: list[str],
    limit: int | None = None,
    snapshot: int | None = None,
    *,
    latest: bool = False,
) -> Call | None:
    """With a `snapshot` the rows come in order of id, as of that time. 0 stands for now."""
    if (arguments := _filter_arguments(collection, layout, filter)) is None:
        return None
    level = "Strong" if latest else collection.options.consistency_level
    arguments |= {"output_fields": wanted, "consistency_level": level}
    if limit is not None:
        arguments["limit"] = limit
    if snapshot is not None:
        # pymilvus's own iterator cannot be used: it pastes the last id into a filter unescaped.
        arguments |= {"iterator": "True", "guarantee_timestamp": snapshot}
    return Call("query", arguments)


def columns(layout: Layout, *, text: bool, vectors: bool = False) -> list[str]:
    """The metadata always comes: the re-check reads it, and so do chains that run here."""
    names = layout.names
    wanted = {names.metadata: True, names.content: text, names.vector: vectors}
    wanted[STAMP_COLUMN] = layout.has_stamps
    return [name for name, is_wanted in wanted.items() if is_wanted]


def _filter_arguments(
    collection: Collection, layout: Layout, filter: Filter
) -> dict[str, Any] | None:
    params: dict[str, Any] = {}
    clauses: dict[Leaf, Clause] = {}  # a condition that appears twice sends its values once

    def clause(leaf: Any) -> Clause:
        if leaf not in clauses:
            on_column = leaf.key == ID or (isinstance(leaf, Range) and leaf.key in layout.columns)
            clauses[leaf] = (_column_clause if on_column else type(layout).clause)(
                layout, leaf, params
            )
        return clauses[leaf]

    expression = render(layout.prepared(collection.connection, filter), clause)
    if expression is False:
        return None
    return {"filter": "" if expression is True else expression, "filter_params": params}


def _column_clause(layout: Layout, leaf: In | Range, params: dict[str, Any]) -> Clause:
    column = layout.names.id if leaf.key == ID else leaf.key
    if isinstance(leaf, In):
        ids = [value for value in leaf.values if isinstance(value, str)]
        return bool(ids) and f"{column} in {layout.value(ids, params)}"
    op, bound = leaf.op, leaf.bound
    match layout.columns[column].kind if leaf.key != ID else "str":
        case "float":
            bound = float(bound)
        case "int":  # Milvus will not compare an integer column with a fraction
            bound = math.ceil(bound) if op in ("<", ">=") else math.floor(bound)
        case "datetime":  # the column holds whole seconds, so both ends are rounded outwards
            assert leaf.moment is not None
            op = ">=" if op == ">" else op
            bound = math.ceil(leaf.moment) if op == "<" else math.floor(leaf.moment)
    return f"{column} {op} {layout.value(bound, params)}"


def _column_of(layout: Layout, leg: Search) -> str | None:
    return layout.names.vector if leg.mode == "vector" else layout.keyword_column


def _chain_argument(chain: Chain) -> dict[str, Any]:
    return {"function_chains": [stage_to_milvus(stage) for stage in chain]} if chain else {}
