"""The road, from a parsed request to its results."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ntk_core._access.audit import Audit
from ntk_core._access.gate import Gate
from ntk_core._access.witness import tell
from ntk_core._data.chain import SCORE
from ntk_core._flow import Flow
from ntk_core._milvus.errors import ReplacedError
from ntk_core._query.bind.binder import Bound, bind
from ntk_core._query.execute.executor import Outcome, execute
from ntk_core._query.execute.legs import cursor_of
from ntk_core._query.execute.neighbors import with_neighbors
from ntk_core._query.execute.rarity import with_rarity
from ntk_core._query.explanation import explain
from ntk_core._query.plan.planner import local_plan, missing_model, plan
from ntk_core._query.request import ByBoth, ByFields, ByKeyword, ByVector, Request
from ntk_core._query.results import Results
from ntk_core._query.sources import Sources
from ntk_core._rerank.models import Models
from ntk_core._stopwatch import Stopwatch

T = TypeVar("T")
_RESTARTS = 3
_KINDS = {ByVector: "vector", ByKeyword: "keyword", ByBoth: "hybrid", ByFields: "fields"}


def answer(
    request: Request,
    sources: Sources,
    gate: Gate,
    models: Models,
    audit: Audit,
    clock: Stopwatch,
) -> Flow[Results]:
    """Every search, of a store or of a `PermissionedRetriever`, is a call to this."""
    clock.lap("parse")
    detailed = request.is_explained or request.with_scores

    def ranked() -> Flow[Outcome]:
        bound = yield from bind(request, sources, gate, models)
        clock.lap("bind")
        planned = plan((yield from with_rarity(bound)))
        clock.lap("plan")
        outcome = yield from execute(planned, clock, detailed=detailed)
        return (yield from _with_neighbors(outcome)) if request.neighbors else outcome

    outcome = yield from again_if_replaced(ranked)
    details = (yield from _details(outcome)) if detailed else {}
    pairs = zip(outcome.page.hits, outcome.page.computed[SCORE].tolist(), strict=True)
    hits = tuple(gate.reveal(hit, score, details.get(hit.id)) for hit, score in pairs)
    ids = list({part.id: None for hit in hits for part in hit.parts or (hit,)})
    yield from audit.read(_KINDS[type(request.order)], gate.subject, ids, clock, gate.dropped)
    tell(sources.each[0].collection.name, gate.subject, hits)
    vector = outcome.plan.bound.sort_vector if request.with_sort_vector else None
    return Results(
        hits,
        tuple(outcome.relevance),
        explain(outcome.plan, clock.seconds) if request.is_explained else None,
        None if vector is None else vector.tolist(),
        _matcher(outcome.plan.bound),
    )


def _with_neighbors(outcome: Outcome) -> Flow[Outcome]:
    bound, page = outcome.plan.bound, outcome.page
    if not page.hits:
        return outcome
    hits = yield from with_neighbors(
        cursor_of(bound.legs[0], bound), page.hits, bound.request.neighbors
    )
    return replace(outcome, page=replace(page, hits=hits))


def _matcher(bound: Bound) -> Callable[[str], bool] | None:
    for leg in bound.legs:
        if isinstance(leg.query, dict) and leg.layout.keywords:
            return partial(leg.layout.keywords.analyzer.matches, leg.query.keys())
    return None


def again_if_replaced(read: Callable[[], Flow[T]]) -> Flow[T]:
    """A read that finds its collection or its folders replaced starts again."""
    for _ in range(_RESTARTS):
        with suppress(ReplacedError):
            return (yield from read())
    return (yield from read())


def _details(outcome: Outcome) -> Flow[dict[str, dict[str, float | None]]]:
    """Each hit's columns. Milvus returns none of those that it computes, so they are redone."""
    bound, pages = outcome.plan.bound, [outcome.page]
    if outcome.plan.is_pushed_down and not missing_model(bound, bound.chain):
        pages.append((yield from execute(local_plan(bound), Stopwatch(), detailed=True)).page)
    return {
        hit.id: {name: _cell(name, column[row]) for name, column in page.computed.items()}
        for page in pages
        for row, hit in enumerate(page.hits)
    }


def _cell(name: str, value: float) -> float | None:
    is_rank = name.startswith("$") and name.endswith("_rank")
    return None if math.isnan(value) else int(value) if is_rank else float(value)
