"""Steps of reranking that join with `|`."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """A ready-made way to rerank. `a | b` runs a, then b. Either may be an L2 chain or a model."""

    name: str
    parts: tuple[Any, ...]
    """Each is a step, or anything that `rerank=` takes."""

    def __or__(self, other: Any) -> "Recipe":
        second = _as_recipe(other)
        return Recipe(f"{self.name} | {second.name}", (*self.parts, *second.parts))

    def __ror__(self, other: Any) -> "Recipe":
        return _as_recipe(other) | self

    def __repr__(self) -> str:
        return self.name


def _as_recipe(given: Any) -> Recipe:
    name = getattr(given, "__name__", type(given).__name__)
    return given if isinstance(given, Recipe) else Recipe(name, (given,))
