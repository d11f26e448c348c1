"""The `find_and_rerank` command. The sort and filter are read before the options."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ntk_core import _limits
from ntk_core._checks import flag, is_text, known_keys, size
from ntk_core._data.chain import Chain, Map, RerankModel, Step
from ntk_core._data.fields import CONTENT
from ntk_core._data.vectors import Vector, as_vectors
from ntk_core._errors import MissingHybridValueError, OptionError, SortError, show
from ntk_core._query.parse.filter import parse_filter
from ntk_core._query.parse.options import query_text
from ntk_core._query.request import ByBoth, ByFields, ByKeyword, ByVector, Order, Request
from ntk_core._rerank.parse import parse_chain
from ntk_core._rerank.scorers import ToScorer, as_it_is

_LEG_KEYS = ("$vectorize", "$vector", "$lexical")
_OPTIONS = (
    "hybridLimits",
    "includeScores",
    "includeSortVector",
    "limit",
    "rerankCandidateLimit",
    "rerankOn",
    "rerankQuery",
)
_DEFAULT_DEPTH, _MAX_DEPTH = 50, 100


def parse_command(command: Any, rerank: Any, to_scorer: ToScorer = as_it_is) -> Request:
    known_keys(command, "command key", ("filter", "sort", "options"))
    sort = command.get("sort")
    order, filter = _sort({} if sort is None else sort), parse_filter(command.get("filter"))
    options = {} if command.get("options") is None else command["options"]
    given = {k: v for k, v in known_keys(options, "option", _OPTIONS).items() if v is not None}

    limit = size(given.get("limit", 10), "limit", _limits.HITS)
    depths = _depths(given.get("hybridLimits", _DEFAULT_DEPTH))
    candidates = None
    if "rerankCandidateLimit" in given:
        if isinstance(order, ByBoth):
            raise OptionError("rerankCandidateLimit does not apply to $hybrid; use hybridLimits.")
        candidates = size(given["rerankCandidateLimit"], "rerankCandidateLimit", _limits.HITS)
    if isinstance(order, ByBoth):
        vector, keyword = order.vector, order.keyword
        order = ByBoth(replace(vector, depth=depths[0]), replace(keyword, depth=depths[1]))
        candidates = sum(depths)
    elif "hybridLimits" in given and candidates is None:
        candidates = depths[isinstance(order, ByKeyword)]

    query, column = _text_option(given, "rerankQuery"), _text_option(given, "rerankOn")
    chain = parse_chain(rerank, query or _sort_text(order), to_scorer)
    return Request(
        order,
        limit,
        filter=filter,
        chain=_aim_scorers(chain, query, CONTENT if column == "$lexical" else column),
        candidates=candidates,
        with_scores=flag(given.get("includeScores", False), "includeScores"),
        with_sort_vector=flag(given.get("includeSortVector", False), "includeSortVector"),
    )


def _sort(sort: Any) -> Order:
    if not isinstance(sort, Mapping) or not all(is_text(key) and key for key in sort):
        raise SortError(f'sort must be a dict such as {{"$hybrid": "text"}}; got {show(sort)}.')
    if not any(key.startswith("$") for key in sort):
        _limits.at_most(_limits.FIELDS, len(sort), "Fields in the sort")
        return ByFields(tuple((key, _descending(key, value)) for key, value in sort.items()))
    if len(sort) > 1:
        raise SortError("A $ key must be alone in the sort. To search both ways, use $hybrid.")
    [(key, value)] = known_keys(sort, "sort key", ("$hybrid", *_LEG_KEYS), SortError).items()
    if key == "$hybrid":
        return _hybrid(value)
    if (leg := _leg(key, value)) is None:
        raise SortError(f"{key} has no value. Give it one, or leave the sort out.")
    return leg


def _hybrid(value: Any) -> Order:
    if value is None or isinstance(value, str):
        value = {"$vectorize": value, "$lexical": value}
    known_keys(value, "$hybrid key", _LEG_KEYS, SortError)
    from_text, from_vector, keyword = (_leg(key, value.get(key)) for key in _LEG_KEYS)
    if from_text and from_vector:
        raise SortError("$hybrid takes $vectorize or $vector, not both.")
    vector = from_text or from_vector
    if not isinstance(vector, ByVector):
        raise MissingHybridValueError(
            "$hybrid has nothing to search by vector. Give it text, $vectorize or $vector; for "
            "keywords alone, sort by $lexical."
        )
    return ByBoth(vector, keyword) if isinstance(keyword, ByKeyword) else vector


def _leg(key: str, value: Any) -> ByVector | ByKeyword | None:
    if value is None:
        return None
    if key == "$vector":
        return ByVector(_vector(value))
    if not is_text(value):
        raise SortError(f"{key} must be text; got {show(value)}.")
    if not query_text(value).strip():
        return None
    return ByVector(value) if key == "$vectorize" else ByKeyword(value)


def _vector(value: Any) -> Vector:
    if isinstance(value, Mapping):
        known_keys(value, "$vector key", ("$binary",), SortError)
        try:
            value = np.frombuffer(base64.b64decode(value["$binary"], validate=True), ">f4")
        except (KeyError, TypeError, ValueError):
            raise SortError("$binary must be base64 of big-endian float32 values.") from None
    vector: Vector = as_vectors([value], 1, "$vector", SortError)[0]
    return vector


def _descending(key: str, direction: Any) -> bool:
    is_number = isinstance(direction, int | np.integer) and not isinstance(direction, bool)
    if not is_number or direction not in (1, -1):
        raise SortError(f"The direction of {show(key)} must be 1 or -1; got {show(direction)}.")
    return bool(direction == -1)


def _sort_text(order: Order) -> str:
    legs = (order.vector, order.keyword) if isinstance(order, ByBoth) else (order,)
    queries = (leg.query for leg in legs if not isinstance(leg, ByFields))
    return next((query for query in queries if isinstance(query, str)), "")


def _depths(given: Any) -> tuple[int, int]:
    if not isinstance(given, Mapping):
        given = {"$vector": given, "$lexical": given}
    known_keys(given, "hybridLimits key", ("$vector", "$lexical"))
    vector, lexical = (
        size(given.get(key), f"hybridLimits for {key}", _MAX_DEPTH)
        for key in ("$vector", "$lexical")
    )
    return vector, lexical


def _text_option(given: Mapping[str, Any], name: str) -> str | None:
    if name in given and not (is_text(given[name]) and given[name].strip()):
        raise OptionError(f"{name} must be text that is not blank; got {show(given[name])}.")
    return query_text(given[name]) if name in given else None


def _aim_scorers(chain: Chain, query: str | None, column: str | None) -> Chain:
    """`rerankQuery` and `rerankOn` are what the chain's rerank_model steps compare."""

    def aim(step: Step) -> Step:
        if not (isinstance(step, Map) and isinstance(model := step.expression, RerankModel)):
            return step
        columns = (column,) if column else model.columns
        return Map(step.output, replace(model, columns=columns, query=query or model.query))

    return tuple(replace(stage, steps=tuple(map(aim, stage.steps))) for stage in chain)
