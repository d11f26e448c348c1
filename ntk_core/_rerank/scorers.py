"""Models that score texts for a query, in the shapes in which users have them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

Scorer: TypeAlias = Callable[[str, list[str]], Any]
ToScorer: TypeAlias = Callable[[Any], Any]
"""From one of a framework's rerankers to a `Scorer`. It passes anything else on."""


@dataclass(frozen=True)
class Reranker:
    """A framework's reranker, which returns the best texts and may leave out the rest.

    Attributes:
        best: From a query and texts to the positions of the best, in order, each with its score.
            A score is None if the reranker only orders.
    """

    best: Callable[[str, list[str]], list[tuple[int, float | None]]]

    def __call__(self, query: str, texts: list[str]) -> list[float | None]:
        best = self.best(query, texts)
        if any(score is None for _, score in best):
            best = [(position, 1 - rank / len(best)) for rank, (position, _) in enumerate(best)]
        return list(map(dict(best).get, range(len(texts))))


def as_it_is(model: Any) -> Any:
    return model


def as_scorer(model: Any) -> Scorer | None:
    """None for anything else, such as a function from the query to a chain."""
    # LangChain's cross-encoders have the first, and sentence-transformers' the second.
    of_pairs = getattr(model, "score", None) or getattr(model, "predict", None)
    if callable(of_pairs) and not _takes_two(model) and not isinstance(model, type):
        return lambda query, texts: of_pairs([(query, text) for text in texts])
    return model if _takes_two(model) else None


def _takes_two(model: Any) -> bool:
    try:
        parameters = inspect.signature(model).parameters.values()
    except (TypeError, ValueError):
        return False
    positional = (one for one in parameters if one.kind <= one.POSITIONAL_OR_KEYWORD)
    return sum(one.default is one.empty for one in positional) == 2
