"""The keyword options of a search."""

from collections.abc import Collection, Mapping
from typing import Any, TypedDict, get_args

from ntk_core import _limits
from ntk_core._access.subject import agreed_subject
from ntk_core._checks import is_text, known_keys, number, one_of, size, whole_number
from ntk_core._data.vectors import Vector, as_vectors
from ntk_core._errors import FilterError, OptionError, show
from ntk_core._query.parse.filter import RAW_EXPRESSION, parse_filter
from ntk_core._query.request import ByBoth, ByKeyword, ByVector, Fusion, Order, Request
from ntk_core._rerank.parse import parse_chain
from ntk_core._rerank.scorers import ToScorer, as_it_is


class TuningOptions(TypedDict, total=False):
    """The options of a search that most calls leave alone. `Store.find` explains each."""

    offset: int | None
    alpha: float | None
    fusion: Fusion | None
    candidates: int | None
    vector_candidates: int | None
    keyword_candidates: int | None
    score_threshold: float | None
    min_relevance: float | None
    group_by: str | None
    group_size: int | None
    neighbors: int | None


class SearchOptions(TuningOptions, total=False):
    """Every option of a search but `subject`, `filter`, `mode` and `rerank`."""

    k: int | None
    lambda_mult: float | None
    vector: Any


_OPTIONS = ("subject", "filter", "mode", "rerank", *SearchOptions.__annotations__)
_HYBRID_OPTIONS = ("alpha", "fusion", "vector_candidates", "keyword_candidates")


def check_keywords(given: Any, what: str, known: Collection[str]) -> None:
    """Refuse a keyword that would otherwise be ignored, such as a misspelt filter."""
    if isinstance(given, Mapping) and "expr" in given:
        raise FilterError(RAW_EXPRESSION)
    known_keys(given, what, known)


def check_option_names(options: Mapping[str, Any], *also: str) -> None:
    check_keywords(options, "search option", (*_OPTIONS, *also))


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later options win, except that filters add up and subjects must agree."""
    options: dict[str, Any] = {}
    for layer in layers:
        if options.get("mode") == "hybrid" and layer.get("mode") not in (None, "hybrid"):
            options = {name: v for name, v in options.items() if name not in _HYBRID_OPTIONS}
        options |= {name: value for name, value in layer.items() if value is not None}
    filters = [layer["filter"] for layer in layers if layer.get("filter") is not None]
    if len(filters) > 1:
        options["filter"] = {"$and": filters}
    return {**options, "subject": agreed_subject(*(layer.get("subject") for layer in layers))}


def parse_search(
    query: str | None, options: Mapping[str, Any], to_scorer: ToScorer = as_it_is
) -> Request:
    """An option that is None takes its default."""
    check_option_names(options)
    given = {name: value for name, value in options.items() if value is not None}
    order = _order(query, given)
    k, offset = whole_number(given.get("k", 4), "k", 0), given.get("offset", 0)
    offset = whole_number(offset, "offset", 0)
    _limits.at_most(_limits.HITS, k + offset, "k + offset", "To read everything, use scan().")
    return Request(
        order,
        k,
        offset,
        parse_filter(given.get("filter")),
        parse_chain(given.get("rerank"), query or "", to_scorer),
        _optional_size(given, "candidates"),
        _optional_number(given, "score_threshold", -1, 1),
        _optional_number(given, "lambda_mult", 0, 1),
        _optional_number(given, "min_relevance", 0, 1),
        _group_by(given),
        size(given.get("group_size", 1), "group_size", _limits.HITS),
        size(given.get("neighbors", 0), "neighbors", _limits.NEIGHBORS, least=0),
    )


def _group_by(given: Mapping[str, Any]) -> str | None:
    key = given.get("group_by")
    if key is None and given.get("group_size", 1) != 1:
        raise OptionError('group_size goes with group_by, such as group_by="source".')
    if key is not None and not (is_text(key) and key):
        raise OptionError(f"group_by must be one metadata key; got {show(key)}.")
    return key


def query_text(value: Any) -> str:
    if not is_text(value):
        raise OptionError(f"The query must be a string of valid Unicode; got {show(value)}.")
    _limits.at_most(_limits.QUERY_CHARACTERS, len(value), "Characters in the query")
    return str(value)


def _order(query: str | None, given: Mapping[str, Any]) -> Order:
    mode = one_of(given.get("mode", "vector"), "mode", ("vector", "keyword", "hybrid"))
    alpha = number(given.get("alpha", 0.5), "alpha", 0, 1)
    if mode != "hybrid" and (unused := given.keys() & _HYBRID_OPTIONS):
        raise OptionError(f'{min(unused)} goes with mode="hybrid", and this search is by {mode}.')
    if mode == "keyword":
        return ByKeyword(query_text(query))
    target: str | Vector
    if "vector" in given:
        target = as_vectors([given["vector"]], 1, "The query vector", OptionError)[0]
    else:
        target = query_text(query)
    if mode == "vector":
        return ByVector(target)
    keyword = ByKeyword(query_text(query), _optional_size(given, "keyword_candidates"))
    fusion = one_of(given["fusion"], "fusion", get_args(Fusion)) if "fusion" in given else None
    vector = ByVector(target, _optional_size(given, "vector_candidates"))
    return ByBoth(vector, keyword, alpha, fusion)


def _optional_size(given: Mapping[str, Any], name: str) -> int | None:
    return size(given[name], name, _limits.HITS) if name in given else None


def _optional_number(given: Mapping[str, Any], name: str, low: float, high: float) -> float | None:
    return number(given[name], name, low, high) if name in given else None
