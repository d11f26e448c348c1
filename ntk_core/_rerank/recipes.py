"""Ready-made chains, built from the server's own expressions."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pymilvus.function_chain import FunctionChain

from ntk_core._checks import number
from ntk_core._data.chain import SCORE, Decay, Map, NumCombine, Sort, Stage, Step
from ntk_core._errors import ChainError, show
from ntk_core._milvus.chains import stage_to_milvus
from ntk_core._rerank.parse import parse_chain

# Saturating curves at these scales add up to about a logarithm between 1 and a million.
_MAGNITUDES = (1, 30, 900, 27_000, 810_000)


@dataclass(frozen=True)
class Recipe:
    """An L2 chain that is made anew for each query. `a | b` runs a, then b."""

    name: str
    steps: Callable[[str], tuple[Step, ...]]

    def __call__(self, query: str = "") -> FunctionChain:
        return stage_to_milvus(Stage("L2", self.steps(query)))

    def __or__(self, other: Any) -> "Recipe":
        second = _as_recipe(other)

        def steps(query: str) -> tuple[Step, ...]:
            head, tail = self.steps(query), second.steps(query)
            # A sort is wasted if nothing but maps stands between it and the next one.
            ordering = next((step for step in tail if not isinstance(step, Map)), None)
            return (head[:-1] if head[-1] == ordering == Sort(SCORE) else head) + tail

        return Recipe(f"{self.name} | {second.name}", steps)

    def __ror__(self, other: Any) -> "Recipe":
        return _as_recipe(other) | self

    def __repr__(self) -> str:
        return self.name


def freshness(field: str, half_life: timedelta = timedelta(days=30), weight: float = 0.5) -> Recipe:
    """Multiply the score by `1 + weight * 0.5 ** (age / half_life)`, then sort."""
    if not isinstance(half_life, timedelta) or half_life <= timedelta(0):
        raise ChainError(f"half_life must be a positive timedelta; got {show(half_life)}.")
    share, seconds = _column("freshness", field), half_life.total_seconds()
    bonus = _bonus(share, weight)

    def steps(query: str) -> tuple[Step, ...]:
        return Map(share, Decay((field,), "exp", int(time.time()), seconds, 0, 0.5)), *bonus

    return Recipe(f"freshness({field!r})", steps)


def boost(field: str, weight: float = 0.5, *, full_at: float | None = None) -> Recipe:
    """Multiply the score by `1 + weight * x`, then sort, where x in 0..1 grows with the field.

    x is `value / full_at`, capped at 1. Without `full_at` it follows the value's order of
    magnitude, which suits counts: about 0.1 at 1, 0.5 at 1,000 and 0.9 at a million.
    """
    share = _column("boost", field)
    zero, one = f"{share}_zero", f"{share}_one"
    # The server's expressions take no constants, so 0 and 1 are made from the field itself.
    steps = [
        Map(zero, _weighted({field: 0, SCORE: 0})),
        Map(one, Decay((zero,), "exp", 0, 1, 0, 0.5)),
        Map(share, NumCombine((field, zero), "max")),
    ]
    if full_at is None:
        curves = {f"{share}_{scale}": scale for scale in _MAGNITUDES}
        steps += [Map(name, Decay((share,), "exp", 0, s, 0, 0.5)) for name, s in curves.items()]
        steps += [Map(share, _weighted({one: 1, **dict.fromkeys(curves, -1 / len(curves))}))]
    else:
        slope = 1 / number(full_at, "full_at", 1e-30, error=ChainError)
        steps += [Map(share, _weighted({share: slope, zero: 0}))]
        steps += [Map(share, NumCombine((share, one), "min"))]
    chain = (*steps, *_bonus(share, weight))
    return Recipe(f"boost({field!r})", lambda query: chain)


def _bonus(share: str, weight: float) -> tuple[Step, ...]:
    bonus, weights = f"{share}_bonus", (1.0, number(weight, "weight", -1, error=ChainError))
    return (
        Map(bonus, NumCombine((SCORE, share), "multiply")),
        Map(SCORE, NumCombine((SCORE, bonus), "weighted", weights, null_policy="as_zero")),
        Sort(SCORE),
    )


def _weighted(weights: dict[str, float]) -> NumCombine:
    return NumCombine(tuple(weights), "weighted", tuple(weights.values()))


def _column(recipe: str, field: str) -> str:
    if not isinstance(field, str) or not field or field.startswith("$"):
        raise ChainError(f"{recipe} takes the name of a declared field; got {show(field)}.")
    return f"{recipe}_{field}"


def _as_recipe(given: Any) -> Recipe:
    def steps(query: str) -> tuple[Step, ...]:
        chain = parse_chain(given, query)
        if [stage.level for stage in chain] != ["L2"]:
            raise ChainError("`|` joins L2 chains. Pass chains of other stages in a list.")
        return chain[0].steps

    return given if isinstance(given, Recipe) else Recipe("chain", steps)
