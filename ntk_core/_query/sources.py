"""What a retriever searches: one backend, or several fused."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from ntk_core._checks import is_many, number, one_of
from ntk_core._errors import OptionError
from ntk_core._rerank.chain import Merge
from ntk_core.backends.milvus import MilvusBackend


class RankFusion:
    """Searches several backends and fuses their lists, each re-checked first.

    "rrf" adds `weight / (k + rank)`. "score" adds weighted scores, each list scaled to 0..1.
    """

    def __init__(
        self,
        *backends: MilvusBackend,
        weights: Iterable[float] | None = None,
        method: Literal["rrf", "score"] = "rrf",
        k: float = 60,
    ) -> None:
        if not backends or not all(isinstance(backend, MilvusBackend) for backend in backends):
            raise OptionError("RankFusion takes one or more MilvusBackends.")
        given = [1.0] * len(backends) if weights is None else weights
        shares = tuple(number(w, "A weight", 0) for w in given) if is_many(given) else ()
        if len(shares) != len(backends) or not any(shares):
            raise OptionError("weights must hold one number for each backend, not all of them 0.")
        strategy = "rrf" if one_of(method, "method", ("rrf", "score")) == "rrf" else "minmax"
        self.backends = backends
        self._merge = Merge(strategy, shares, number(k, "k", 1, 16_383))

    def __repr__(self) -> str:
        return f"RankFusion({', '.join(map(repr, self.backends))})"


Source: TypeAlias = MilvusBackend | RankFusion
