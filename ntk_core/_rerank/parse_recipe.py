"""The step of a recipe, from its function's arguments or from a saved dict."""

from collections.abc import Mapping
from typing import Any

from ntk_core import _limits
from ntk_core._checks import is_text, number, whole_number
from ntk_core._data.chain import Boost, Feedback, Freshness, RecipeStep
from ntk_core._data.metadata import plain, tag
from ntk_core._errors import ChainError, show

RECIPE_KEYS = {
    "freshness": ("op", "field", "half_life_seconds", "weight"),
    "boost": ("op", "field", "weight", "full_at", "values"),
    "feedback": ("op", "top", "weight"),
}
WEIGHTS = {"freshness": 0.4, "boost": 0.4, "feedback": 0.3}


def parse_recipe_step(kind: str, given: Mapping[str, Any]) -> RecipeStep:
    weight = number(given.get("weight", WEIGHTS[kind]), "weight", -1, 1e6, ChainError)
    if kind == "feedback":
        return Feedback(whole_number(given.get("top", 3), "top", 1, ChainError), weight)
    field = given.get("field")
    if not is_text(field) or not field or field.startswith("$"):
        raise ChainError(f"{kind} takes the name of a declared field; got {show(field)}.")
    if kind == "freshness":
        seconds = number(
            given.get("half_life_seconds"), "half_life_seconds", 1e-6, error=ChainError
        )
        return Freshness(field, seconds, weight)
    full_at, values = given.get("full_at"), given.get("values")
    if full_at is not None and values is not None:
        raise ChainError("boost takes full_at for a number or values for a category, not both.")
    return Boost(
        field,
        weight,
        None if full_at is None else number(full_at, "full_at", 1e-30, error=ChainError),
        None if values is None else _shares(values),
    )


def _shares(given: Any) -> tuple[tuple[Any, float], ...]:
    try:
        pairs = [(plain(value), share) for value, share in dict(given).items()]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or not all(tag(value) for value, _ in pairs):
        raise ChainError('values must be a dict such as {"official": 1, "draft": -0.5}.')
    _limits.at_most(_limits.FILTER_VALUES, len(pairs), "Values in a boost")
    return tuple(
        (value, number(share, f"The share of {show(value)}", -100, 100, ChainError))
        for value, share in pairs
    )
