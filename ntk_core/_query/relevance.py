"""Raw scores as the frameworks want them: in 0..1, and never rising down the list."""

import numpy as np

from ntk_core._data.chain import SCORE
from ntk_core._query.plan.planner import Plan
from ntk_core._rerank.fusion import normalised
from ntk_core._rerank.table import Table


def relevance_of(table: Table, plan: Plan) -> list[float]:
    """`table` starts at the first hit of all, so that pages agree with one another."""
    scores, bound = table.computed[SCORE], plan.bound
    if not len(scores):
        return []
    merge, leg = bound.merge, plan.legs[0].leg
    if merge and merge.strategy in ("rrf", "minmax"):
        best = sum(merge.weights or (1,) * len(plan.legs)) or 1
        scores = scores / (best / (merge.k + 1) if merge.strategy == "rrf" else best)
    if bound.chain or merge:  # the scale is unknown
        usable = np.isfinite(scores).all() and scores.min() >= 0
        scores = scores / max(scores[0], 1) if usable else np.full(len(scores), np.nan)
    elif leg.mode == "keyword" or leg.layout.metric == "IP":
        scores = normalised(scores, "BM25" if leg.mode == "keyword" else "IP")
    # Frameworks sort by this again, so an order that does not follow the score is told by rank.
    if np.isnan(scores[0]) or not (scores[1:] <= scores[:-1]).all():
        scores = 60 / (60 + np.arange(len(scores), dtype=np.float64))
    return scores.clip(0, 1).tolist()  # type: ignore[no-any-return]
