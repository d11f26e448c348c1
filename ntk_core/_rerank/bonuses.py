"""What recipes compute.

Cosines, BM25 scores and logits each have a scale of their own. So a bonus is a share of a hit's
*lead*, which is how far it scores above a poor match. That means the same on any scale.
"""

import time

import numpy as np

from ntk_core._data.chain import SCORE, UNBOOSTED, Boost, Feedback, Freshness, RecipeStep
from ntk_core._data.vectors import unit
from ntk_core._filters import ID
from ntk_core._rerank.formulas import Column, float32
from ntk_core._rerank.table import Table

_LEAST_LEAD = 0.25  # of the best score, for when all candidates are good matches
_FULL_COUNT = 1_000_000


def leads(scores: Column) -> Column:
    """A poor match is one step below the last candidate, or scores three quarters of the best."""
    known = scores[np.isfinite(scores)]
    if not len(known):
        return scores
    step = np.ptp(known) / max(len(known) - 1, 1)  # so that of a few, the last has a lead too
    poor = min(known.min() - step, known.max() - _LEAST_LEAD * abs(known.max()))
    return scores - poor  # type: ignore[no-any-return]


def with_bonus(step: RecipeStep, table: Table) -> Table:
    scores = table.computed[SCORE]
    lead = leads(scores)
    if isinstance(step, Feedback):
        share, lead = _resemblance(step, table), np.fmax.reduce(lead)
    else:
        share = _freshness(step, table) if isinstance(step, Freshness) else _boost(step, table)
    columns = {
        SCORE: float32(scores + step.weight * np.nan_to_num(share) * lead),
        UNBOOSTED: table.computed.get(UNBOOSTED, scores),
        step.name if isinstance(step, Feedback) else f"{step.name}_{step.field}": share,
    }
    return table.with_columns(columns).sorted((SCORE, True), (ID, False))


def _freshness(step: Freshness, table: Table) -> Column:
    age: Column = np.abs(int(time.time()) - table.numbers(step.field))
    return 0.5 ** (age / step.half_life_seconds)


def _boost(step: Boost, table: Table) -> Column:
    if step.values is not None:
        read = table.fields[step.field].read
        earned = {read(value): share for value, share in step.values}
        return np.array([earned.get(value, 0.0) for value in table.values(step.field)])
    values = table.numbers(step.field).clip(0)
    if step.full_at is None and table.fields[step.field].kind != "bool":
        shares: Column = np.log1p(values) / np.log1p(_FULL_COUNT)
    else:
        shares = values / (step.full_at or 1)
    return shares.clip(0, 1)


def _resemblance(step: Feedback, table: Table) -> Column:
    vectors = unit(np.array([hit.vector for hit in table.hits])).astype(np.float64)
    best = np.argsort(-table.computed[SCORE], kind="stable")[: step.top]
    similarity = (vectors * vectors[best].mean(axis=0)).sum(axis=1)
    lead = leads(similarity)
    return lead / (lead.max() or 1)
