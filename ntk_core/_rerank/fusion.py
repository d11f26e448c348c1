"""Several ranked lists into one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ntk_core._data.chain import SCORE, Merge
from ntk_core._filters import ID
from ntk_core._rerank.bonuses import leads
from ntk_core._rerank.formulas import Column, float32
from ntk_core._rerank.table import Table


def fuse(merge: Merge, legs: Sequence[Table], metrics: Sequence[str]) -> Table:
    """Best first, ties by id. The legs' columns come along, null where a leg missed the hit."""
    hits = {hit.id: hit for leg in legs for hit in leg.hits}
    row_of = {id: row for row, id in enumerate(hits)}
    shares = np.full((len(legs), len(hits)), np.nan, dtype=np.float32)
    columns: dict[str, Column] = {}
    weights = merge.weights or (1.0,) * len(legs)
    for share, leg, weight, metric in zip(shares, legs, weights, metrics, strict=True):
        rows = [row_of[hit.id] for hit in leg.hits]
        share[rows] = weight * _worth(merge, leg.computed[SCORE], metric)
        for name, values in leg.computed.items():
            columns.setdefault(name, np.full(len(hits), np.nan))[rows] = values
    total = (np.fmax.reduce if merge.strategy == "max" else np.nansum)(shares, axis=0)
    if merge.strategy == "avg":
        total = total / np.maximum(1, np.sum(~np.isnan(shares), axis=0))
    fused = Table(list(hits.values()), {**columns, SCORE: float32(total)}, legs[0].fields)
    return fused.sorted((SCORE, True), (ID, False))


def _worth(merge: Merge, scores: Column, metric: str) -> Any:
    if merge.strategy == "rrf":
        return 1 / (merge.k + np.arange(1, len(scores) + 1))
    if merge.strategy == "minmax":
        spread = np.ptp(scores) if len(scores) else 0
        return (scores - scores.min()) / spread if spread else np.ones_like(scores)
    if merge.strategy == "scaled":  # like minmax, but two near equals stay near when alone
        lead = leads(scores)
        return lead / lead.max() if len(scores) and lead.max() else np.ones_like(scores)
    return normalised(scores, metric) if merge.norm_score else scores


def normalised(scores: Column, metric: str) -> Column:
    """The server's map from a metric's scores to 0..1."""
    if metric == "COSINE":
        return (1 + scores) / 2
    angle: Column = np.arctan(scores) / np.pi
    return 2 * angle if metric == "BM25" else 0.5 + angle
