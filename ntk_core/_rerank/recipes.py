"""Ready-made ways to rerank."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from ntk_core._data.chain import SCORE, Map, Sort
from ntk_core._errors import ChainError, show
from ntk_core._rerank.parse_expression import parse_expression
from ntk_core._rerank.parse_recipe import WEIGHTS, parse_recipe_step
from ntk_core._rerank.recipe import Recipe


def freshness(
    field: str, half_life: timedelta = timedelta(days=30), weight: float = WEIGHTS["freshness"]
) -> Recipe:
    """Favour recent chunks. Their age is taken at each query.

    Args:
        field: A declared `datetime` field. A chunk without it gets no bonus.
        half_life: The age at which the bonus has halved.
        weight: The bonus for today's date, as a share of the hit's lead over a poor match.

    Raises:
        ChainError: An argument has a bad value.

    Examples:
        >>> store.find("leave", subject=bob, rerank=freshness("published_at"))
    """
    if not isinstance(half_life, timedelta) or half_life <= timedelta(0):
        raise ChainError(f"half_life must be a positive timedelta; got {show(half_life)}.")
    seconds = half_life.total_seconds()
    return _recipe("freshness", field=field, half_life_seconds=seconds, weight=weight)


def boost(
    field: str,
    weight: float = WEIGHTS["boost"],
    *,
    full_at: float | None = None,
    values: Mapping[Any, float] | None = None,
) -> Recipe:
    """Favour chunks by a count, a rating, a flag or a category.

    A count earns its order of magnitude: half the bonus at 1,000, and all of it at a million.
    True earns all of it.

    Args:
        field: A declared field. A chunk without it gets no bonus.
        weight: The full bonus, as a share of the hit's lead over a poor match.
        full_at: For a rating: the value that earns the full bonus, with less in proportion.
        values: For a category: the share of the bonus that each value earns, such as 1 or -0.5.

    Raises:
        ChainError: An argument has a bad value.

    Examples:
        >>> store.find("leave", subject=bob, rerank=boost("status", values={"official": 1}))
    """
    return _recipe("boost", field=field, weight=weight, full_at=full_at, values=values)


def feedback(top: int = 3, weight: float = WEIGHTS["feedback"]) -> Recipe:
    """Favour chunks that resemble the best few hits. It needs no labels and no second model.

    Args:
        top: How many of the best hits the others are compared with, by their stored vectors.
        weight: The bonus for the most similar, as a share of the best hit's lead over a poor match.

    Raises:
        ChainError: An argument has a bad value.
    """
    return _recipe("feedback", top=top, weight=weight)


def weighted_sum(weights: Mapping[str, float]) -> Recipe:
    """Score by a weighted sum of columns, in which a missing value counts as 0.

    Args:
        weights: By column: a declared field, `$score`, or a score of one leg of a hybrid search.

    Raises:
        ChainError: There are fewer than two columns, or a weight is not a number.

    Examples:
        >>> weighted_sum({"$vector_score": 1, "$keyword_score": 0.05})
    """
    if not isinstance(weights, Mapping) or len(weights) < 2:
        raise ChainError("weighted_sum takes a dict of two or more columns and their weights.")
    params = {"mode": "weighted", "weights": list(weights.values()), "null_policy": "as_zero"}
    total = parse_expression({"name": "num_combine", "columns": list(weights), "params": params})
    return Recipe("weighted_sum()", (Map(SCORE, total), Sort(SCORE)))


def _recipe(kind: str, **given: Any) -> Recipe:
    step = parse_recipe_step(kind, given)
    return Recipe(str(step), (step,))
