"""The plan for one request."""

import re
from dataclasses import dataclass, replace

from ntk_core._data.chain import (
    LEG_COLUMNS,
    Chain,
    Feedback,
    Limit,
    Map,
    Merge,
    RerankModel,
    Stage,
    XGBoost,
    steps_of,
)
from ntk_core._errors import ChainError
from ntk_core._filters import And
from ntk_core._milvus.calls import HybridSearch, Search
from ntk_core._milvus.narrowing import narrow
from ntk_core._query.bind.binder import DEFAULT_CANDIDATES, Bound, Leg, candidates_for
from ntk_core._query.request import ByFields


@dataclass(frozen=True)
class PlannedLeg:
    leg: Leg
    search: Search
    exact: bool  # Milvus applies the whole filter, permissions and all


@dataclass(frozen=True)
class Plan:
    bound: Bound
    legs: tuple[PlannedLeg, ...]
    candidates: int | None  # None if nothing reorders the hits, so that just the page is fetched
    hybrid: HybridSearch | None = None  # set if Milvus fuses the legs
    here: Chain = ()  # the stages that Milvus does not run: always the last ones
    why_here: str = ""
    why_fused_here: str = ""

    @property
    def is_pushed_down(self) -> bool:
        return self.hybrid is not None or len(self.here) < len(self.bound.chain)


def plan(bound: Bound) -> Plan:
    """As much in Milvus as is safe."""
    local = local_plan(bound)
    if not bound.legs or not (bound.chain or bound.merge):
        return local
    barrier = _barrier(local)
    pushed, why = _pushable(bound, barrier)
    why_fused = barrier or _fusion_objection(bound, pushed) if bound.merge else ""
    if bound.merge and pushed and pushed[-1].level == "L2":
        layout = bound.legs[0].layout
        if why_not := why_fused or layout.fusion_objection(bound.merge, has_chains=True):
            pushed, why = pushed[:-1], why_not
    here = bound.chain[len(pushed) :]
    if missing := missing_model(bound, here):
        raise ChainError(
            f"The chain names the model {missing!r}, which is not in the store's models=, and "
            f"Milvus cannot run that step: {why}. Add the model to models=."
        )

    pushed = tuple(_with_provider_settings(stage, bound) for stage in pushed)
    if pushed and pushed[-1].level == "L2" and (page := _page_alone(bound)):
        first = bound.legs[0].layout.first_steps()
        pushed = (*pushed[:-1], Stage("L2", (*first, *pushed[-1].steps, page)))
    on_legs = tuple(stage for stage in pushed if stage.level != "L2" or not bound.merge)
    legs = tuple(replace(one, search=replace(one.search, chain=on_legs)) for one in local.legs)
    result = replace(local, legs=legs, here=here, why_here=why, why_fused_here=why_fused)
    if bound.merge and not why_fused:
        return replace(result, hybrid=_hybrid(result, bound.merge, pushed[len(on_legs) :]))
    return result


def local_plan(bound: Bound, why: str = "") -> Plan:
    """Milvus only searches."""
    request = bound.request
    diverse = request.lambda_mult is not None
    candidates = candidates_for(request) if bound.chain or bound.merge or diverse else None
    depth = candidates or request.offset + request.k
    if request.group_by is not None and candidates is None:
        depth = max(2 * depth + 16, request.candidates or 0)
    needs_vectors = diverse or any(isinstance(step, Feedback) for step in steps_of(bound.chain))
    if bound.merge and not bound.merge_is_the_callers:
        depth = max(depth, DEFAULT_CANDIDATES)  # fusion is better for seeing past the page
    legs = []
    for leg in bound.legs:
        narrowing = narrow(And(leg.permitted, bound.filter), leg.layout)
        search = Search(leg.mode, narrowing.filter, leg.depth or depth, vectors=needs_vectors)
        legs.append(PlannedLeg(leg, search, narrowing.exact and bound.gate.is_exact))
    if bound.merge_is_the_callers:  # as on a server, the chain sees all that the legs found
        candidates = sum(one.search.limit for one in legs)
    return Plan(bound, tuple(legs), candidates, None, bound.chain, why, why)


def deeper_plan(last: Plan, factor: int) -> Plan | None:
    """The same search over more candidates. None if the engine gives no more."""
    bound, cap = last.bound, min(one.leg.layout.abilities.max_hits for one in last.legs)
    if (depth := max(one.search.limit for one in last.legs)) >= cap:
        return None
    request = replace(bound.request, candidates=min(factor * depth, cap))
    legs = tuple(replace(leg, depth=None) for leg in bound.legs)
    return plan(replace(bound, request=request, legs=legs))


def missing_model(bound: Bound, stages: Chain) -> str | None:
    """The name of a model that these stages need and that is not here."""
    for expression in (e for stage in stages for e in stage.expressions()):
        if isinstance(expression, XGBoost | RerankModel) and not bound.models.is_local(expression):
            is_booster = isinstance(expression, XGBoost)
            return expression.model_resource if is_booster else expression.provider  # type: ignore[union-attr]
    return None


def has_words(leg: Leg) -> bool:
    """A blank keyword query finds nothing, and some servers refuse it."""
    if isinstance(leg.query, str) and leg.mode == "keyword":
        return bool(re.search(r"[^\W_]", leg.query))
    return leg.mode != "keyword" or len(leg.query) > 0


def _barrier(local: Plan) -> str:
    """Why nothing at all can follow the search inside Milvus."""
    if not all(leg.exact for leg in local.legs):
        return "part of the filter or permission check runs in your process, and must come first"
    if local.bound.request.score_threshold is not None:
        return "the score threshold must come first"
    return (
        "the field sort runs in your process"
        if isinstance(local.bound.request.order, ByFields)
        else ""
    )


def _pushable(bound: Bound, barrier: str) -> tuple[Chain, str]:
    """The leading stages that Milvus can run, and why it cannot run the next."""
    for position, stage in enumerate(bound.chain):
        objections = [leg.layout.stage_objection(stage, leg.mode) for leg in bound.legs]
        if any(map(bound.models.is_local, stage.expressions())):
            objections.insert(0, "its model is one of models=, which run in your process")
        if why := barrier or next(filter(None, objections), ""):
            return bound.chain[:position], why
    return bound.chain, ""


def _fusion_objection(bound: Bound, pushed: Chain) -> str:
    merge, layout = bound.merge, bound.legs[0].layout
    assert merge is not None
    has_chains = any(stage.level != "L2" for stage in pushed)
    if why := layout.fusion_objection(merge, has_chains=has_chains):
        return why
    if len(bound.legs) < 2 or not all(
        leg.layout is layout and has_words(leg) for leg in bound.legs
    ):
        return "the legs are not two searches of one collection"
    if any(stage.level != "L2" for stage in bound.chain[len(pushed) :]):
        return "an earlier stage runs in your process"
    if any(not stage.inputs().isdisjoint(LEG_COLUMNS) for stage in bound.chain):
        return "the chain reads the legs' scores or ranks"
    return ""


def _page_alone(bound: Bound) -> Limit | None:
    """Spares sending the other candidates, unless something here still chooses among them."""
    request = bound.request
    is_cut_at_once = request.lambda_mult is None and request.group_by is None
    return Limit(max(request.offset + request.k, 1)) if is_cut_at_once else None


def _hybrid(plan: Plan, merge: Merge, last: Chain) -> HybridSearch:
    legs, layout = tuple(one.search for one in plan.legs), plan.legs[0].leg.layout
    wanted = plan.candidates or 1
    if not plan.bound.chain and (page := _page_alone(plan.bound)):
        wanted = min(wanted, page.limit)
    limit = min(wanted, layout.abilities.max_hits)
    if not layout.abilities.hybrid_chains:
        return HybridSearch(legs, merge, limit)
    steps = (merge, Limit(wanted), *(step for stage in last for step in stage.steps))
    return HybridSearch(legs, Stage("L2", steps), limit)


def _with_provider_settings(stage: Stage, bound: Bound) -> Stage:
    steps = list(stage.steps)
    for position, step in enumerate(steps):
        if isinstance(step, Map) and isinstance(step.expression, RerankModel):
            settings = tuple(bound.models.server_settings(step.expression).items())
            steps[position] = Map(step.output, replace(step.expression, settings=settings))
    return Stage(stage.level, tuple(steps))
