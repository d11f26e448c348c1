"""Raw scores as a cutoff and the frameworks want them: in 0..1."""

import numpy as np

from ntk_core._data.chain import SCORE, UNBOOSTED, Chain, Map, RerankModel, XGBoost
from ntk_core._query.plan.planner import Plan
from ntk_core._rerank.formulas import Column
from ntk_core._rerank.fusion import normalised
from ntk_core._rerank.table import Table

_SEARCH, _MODEL, _FORMULA = "search", "model", "formula"


def relevance_of(table: Table, plan: Plan) -> Column:
    """Of each candidate, from its score. NaN where that is null."""
    scores, bound = table.computed[SCORE], plan.bound
    before_recipes = table.computed.get(UNBOOSTED, scores)
    known = before_recipes[~np.isnan(before_recipes)]
    if not len(known):
        return scores
    made_by, merge, leg = _makers(bound.chain), bound.merge, plan.legs[0].leg
    if _MODEL in made_by:
        are_logits = known.min() < 0 or known.max() > 1
        return _capped((1 + np.tanh(scores / 2)) / 2 if are_logits else scores)
    if _SEARCH in made_by and merge and merge.strategy in ("rrf", "minmax", "scaled"):
        best = sum(merge.weights or (1,) * len(plan.legs)) or 1
        scores = scores / best * (merge.k + 1 if merge.strategy == "rrf" else 1)
    if _FORMULA in made_by or merge:  # the scale is unknown
        is_usable = np.isfinite(known).all() and known.min() >= 0
        return _capped(scores) if is_usable else _by_rank(len(scores))
    if leg.mode == "keyword" or leg.layout.metric == "IP":
        scores = normalised(scores, "BM25" if leg.mode == "keyword" else "IP")
    return _capped(scores)


def _capped(scores: Column) -> Column:
    """A bonus can lift hits past 1. All are then scaled down, so that they stay apart."""
    capped: Column = scores / max(np.fmax.reduce(scores), 1)
    return capped.clip(0, 1)


def never_rising(relevance: Column) -> list[float]:
    """Frameworks sort by it again, so an order that does not follow the score is told by rank."""
    is_in_order = (relevance[1:] <= relevance[:-1]).all() and not np.isnan(relevance).any()
    return (relevance if is_in_order else _by_rank(len(relevance))).tolist()  # type: ignore[no-any-return]


def _by_rank(count: int) -> Column:
    return 60 / (60 + np.arange(count, dtype=np.float64))


def _makers(chain: Chain) -> set[str]:
    """What went into the final score. Recipes keep its scale, and do not count."""
    of_score = {_SEARCH}
    for stage in chain:
        makers = {SCORE: of_score}
        for step in (step for step in stage.steps if isinstance(step, Map)):
            if isinstance(step.expression, RerankModel | XGBoost):
                makers[step.output] = {_MODEL}
            else:
                makers[step.output] = {_FORMULA}.union(*(makers.get(c, ()) for c in step.reads))
        of_score = makers[SCORE]
    return of_score
