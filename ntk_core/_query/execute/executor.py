"""A plan, carried out."""

import warnings
from dataclasses import dataclass

import numpy as np

from ntk_core._data.chain import SCORE, UNBOOSTED, Limit, Merge, steps_of
from ntk_core._data.chunks import Hit
from ntk_core._errors import ShortResultsWarning
from ntk_core._filters import ID, NOTHING
from ntk_core._flow import Flow, together, unwrap
from ntk_core._milvus import fetch
from ntk_core._milvus.errors import ChainFailedError, TooManyHitsError
from ntk_core._query.execute.exact import may_be_cut_short
from ntk_core._query.execute.groups import Groups
from ntk_core._query.execute.legs import cursor_of, search_leg, warn_of_cap
from ntk_core._query.plan.planner import (
    Plan,
    PlannedLeg,
    deeper_plan,
    has_words,
    local_plan,
    missing_model,
)
from ntk_core._query.relevance import never_rising, relevance_of
from ntk_core._query.request import ByFields
from ntk_core._rerank.diversity import most_diverse
from ntk_core._rerank.fusion import fuse
from ntk_core._rerank.local import run_stage
from ntk_core._rerank.table import Table
from ntk_core._stopwatch import Stopwatch

_RELEVANCE = "$relevance"
_GROWTH = 8


@dataclass(frozen=True)
class Outcome:
    plan: Plan  # the one that ran
    page: Table
    relevance: list[float]


def execute(plan: Plan, clock: Stopwatch, *, detailed: bool = False) -> Flow[Outcome]:
    request = plan.bound.request
    end = request.offset + request.k
    ranked = _grouped if request.group_by is not None else _ranked
    plan, table = yield from ranked(plan, clock, detailed)

    is_at_the_cap = plan.candidates is not None and len(table) >= plan.candidates
    if is_at_the_cap and end > len(table) and request.group_by is None:
        warnings.warn(
            f"This page runs past the {plan.candidates} candidates that are ranked, so it is "
            "short. To go further, raise candidates= on every page.",
            ShortResultsWarning,
            stacklevel=1,
        )
    if request.lambda_mult is not None and len(table):
        vectors = np.array([hit.vector for hit in table.hits])
        is_similarity = not (
            plan.bound.chain or plan.bound.merge or plan.legs[0].leg.mode != "vector"
        )
        merit = table.computed[SCORE]
        merit = merit if is_similarity else np.array(never_rising(table.computed[_RELEVANCE]))
        table = table.take(most_diverse(vectors, merit, request.lambda_mult, end))
    table = table.take(slice(end))
    relevance = never_rising(table.computed.pop(_RELEVANCE))[request.offset :]
    table.computed.pop(UNBOOSTED, None)
    clock.lap("rerank")
    return Outcome(plan, table.take(slice(request.offset, None)), relevance)


def _ranked(plan: Plan, clock: Stopwatch, detailed: bool) -> Flow[tuple[Plan, Table]]:
    """All candidates that pass the cutoff, in their final order, with their relevance."""
    plan, table = yield from _rank_with_fallback(plan, clock, detailed)
    is_null = np.isnan(table.computed[SCORE])
    if is_null.any():
        table = table.take(np.argsort(is_null, kind="stable"))
    table = table.with_columns({_RELEVANCE: relevance_of(table, plan)})
    if (least := plan.bound.request.min_relevance) is not None:
        table = table.take(table.computed[_RELEVANCE] >= least)
    return plan, table


def _grouped(plan: Plan, clock: Stopwatch, detailed: bool) -> Flow[tuple[Plan, Table]]:
    """Ranks more and more candidates to fill the page. Earlier picks stay, so pages agree."""
    request = plan.bound.request
    assert request.group_by is not None
    groups, rounds = Groups(request.group_by, request.group_size), []
    while True:
        plan, table = yield from _ranked(plan, clock, detailed)
        rounds.append(table.take(groups.let_in(table.hits)))
        depth = min((one.search.limit for one in plan.legs), default=1)
        is_exhausted = len(table) < min(depth, plan.candidates or depth)
        if is_exhausted or sum(map(len, rounds)) >= request.offset + request.k:
            break
        if (deeper := deeper_plan(plan, _GROWTH)) is None:
            warn_of_cap()
            break
        plan = deeper
    picked = Table.joined(rounds)
    if len(rounds) > 1:  # a later round may have scored on another scale
        relevance = np.minimum.accumulate(picked.computed[_RELEVANCE])
        picked = picked.with_columns({_RELEVANCE: relevance})
    return plan, picked


def _rank_with_fallback(plan: Plan, clock: Stopwatch, detailed: bool) -> Flow[tuple[Plan, Table]]:
    bound = plan.bound
    if not plan.is_pushed_down or missing_model(bound, bound.chain):
        return plan, (yield from _rank(plan, clock, detailed))
    try:
        table = yield from _rank(plan, clock, detailed)
        # A wrong index may have let in rows that took the place of readable ones.
        if not (bound.gate.dropped or (yield from _is_cut_short(plan, len(table)))):
            return plan, table
        bound.gate.dropped, why = 0, "Milvus's answer could not be used"
    except ChainFailedError as error:
        why = error.why
    except TooManyHitsError:
        why = "the server gives fewer hits than there are candidates"
    plan = local_plan(bound, why)
    return plan, (yield from _rank(plan, clock, detailed))


def _is_cut_short(plan: Plan, found: int) -> Flow[bool]:
    request, first = plan.bound.request, plan.legs[0]
    has_own_limit = any(isinstance(step, Limit) for step in steps_of(plan.bound.chain))
    if found >= min(request.offset + request.k, plan.candidates or 1) or has_own_limit:
        return False
    return (yield from may_be_cut_short(first.leg, first.search, found))


def _rank(plan: Plan, clock: Stopwatch, detailed: bool) -> Flow[Table]:
    bound = plan.bound
    if not plan.legs or bound.filter == NOTHING:
        return Table.of([], bound.fields)
    if plan.hybrid:
        first, queries = plan.legs[0].leg, [one.leg.query for one in plan.legs]
        found = yield from fetch.hybrid_search(first.collection, first.layout, plan.hybrid, queries)
        table = Table.of((yield from cursor_of(first, bound).checked(found)), bound.fields)
        if isinstance(plan.hybrid.fusion, Merge):
            table = table.sorted((SCORE, True), (ID, False))
        clock.lap("search")
    else:
        outcomes = yield from _search_legs(plan)
        clock.lap("search")
        tables = []
        for one, hits in zip(plan.legs, outcomes, strict=True):
            tables.append((yield from _leg_table(one, hits, plan, detailed)))
        table = _fused(tables, plan) if bound.merge else tables[0]
    if detailed and bound.merge:
        ranks = np.arange(1.0, len(table) + 1)
        table = table.with_columns({"$fused_score": table.computed[SCORE], "$fused_rank": ranks})
    for stage in plan.here:
        if stage.level == "L2":
            table = yield from run_stage(stage, table, bound.models)
    return table


def _search_legs(plan: Plan) -> Flow[list[list[Hit]]]:
    searches = [_candidates(one, plan) for one in plan.legs]
    if any(one.leg.layout.abilities.remote for one in plan.legs):
        return list(map(unwrap, (yield from together(searches))))
    found = []
    for search in searches:  # Lite runs one call at a time, and threads would only add waiting
        found.append((yield from search))
    return found


def _candidates(planned: PlannedLeg, plan: Plan) -> Flow[list[Hit]]:
    bound, leg = plan.bound, planned.leg
    if isinstance(bound.request.order, ByFields):
        return (yield from cursor_of(leg, bound).first(bound.request.order, planned.search.limit))
    if planned.search.chain and has_words(leg):  # Milvus's order is the chain's, and stands
        found = yield from fetch.search(leg.collection, leg.layout, planned.search, leg.query)
        return (yield from cursor_of(leg, bound).checked(found))
    return (yield from search_leg(planned, bound))


def _leg_table(planned: PlannedLeg, hits: list[Hit], plan: Plan, detailed: bool) -> Flow[Table]:
    bound, mode = plan.bound, planned.leg.mode
    table = Table.of(hits, bound.fields)
    for stage in plan.here:
        if stage.level != "L2":
            table = yield from run_stage(stage, table, bound.models)
    was_reranked = any(stage.level == "L2" for stage in planned.search.chain)
    wanted = detailed or plan.here or bound.request.score_threshold is not None
    if was_reranked or not wanted or isinstance(bound.request.order, ByFields):
        return table
    ranks = np.arange(1.0, len(table) + 1)
    return table.with_columns({f"${mode}_score": table.computed[SCORE], f"${mode}_rank": ranks})


def _fused(tables: list[Table], plan: Plan) -> Table:
    assert plan.bound.merge is not None
    metrics = ["BM25" if one.leg.mode == "keyword" else one.leg.layout.metric for one in plan.legs]
    table = fuse(plan.bound.merge, tables, metrics)
    if plan.bound.request.score_threshold is not None:  # a keyword match alone has not met it
        table = table.take(~np.isnan(table.numbers("$vector_rank")))
    return table.take(slice(plan.candidates))
