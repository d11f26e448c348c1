"""A request, as every parser gives it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ntk_core._data.chain import Chain
from ntk_core._data.vectors import Vector
from ntk_core._filters import EVERYTHING, Filter

SearchMode: TypeAlias = Literal["vector", "keyword", "hybrid"]
Fusion: TypeAlias = Literal["rrf", "score"]


@dataclass(frozen=True)
class ByVector:
    query: str | Vector
    depth: int | None = None


@dataclass(frozen=True)
class ByKeyword:
    query: str
    depth: int | None = None


@dataclass(frozen=True)
class ByBoth:
    vector: ByVector
    keyword: ByKeyword
    alpha: float = 0.5
    fusion: Fusion | None = None


@dataclass(frozen=True)
class ByFields:
    keys: tuple[tuple[str, bool], ...]  # (field, descending)


Order: TypeAlias = ByVector | ByKeyword | ByBoth | ByFields


@dataclass(frozen=True)
class Request:
    order: Order
    k: int
    offset: int = 0
    filter: Filter = EVERYTHING
    chain: Chain = ()
    candidates: int | None = None
    score_threshold: float | None = None
    lambda_mult: float | None = None  # set for maximal marginal relevance
    min_relevance: float | None = None
    group_by: str | None = None
    group_size: int = 1
    neighbors: int = 0
    with_scores: bool = False
    with_sort_vector: bool = False
    is_explained: bool = False
