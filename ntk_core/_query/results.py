"""What a search returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from ntk_core._data.chunks import Hit
from ntk_core._query.display import html, text

if TYPE_CHECKING:
    import pandas as pd

    from ntk_core._query.explanation import Explanation


@dataclass(frozen=True, eq=False, repr=False)
class Results(Sequence[Hit]):
    """A sequence of hits, best first."""

    hits: tuple[Hit, ...]
    relevance: tuple[float, ...]
    """For each hit, a number in 0..1 that never rises down the list."""
    explanation: "Explanation | None" = None
    sort_vector: list[float] | None = None
    """The query vector, if `includeSortVector` asked for it."""
    is_match: Callable[[str], bool] | None = None
    """After a keyword or hybrid search: whether a word is one that the query matches."""

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return list(self.hits[index]) if isinstance(index, slice) else self.hits[index]

    def __len__(self) -> int:
        return len(self.hits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results | list | tuple) and self.hits == tuple(other)

    def __repr__(self) -> str:
        return text.results(self)

    def _repr_html_(self) -> str:
        return html.results(self)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each hit. A metadata key that clashes with a column gets "metadata." first."""
        import pandas as pd

        rows: list[dict[str, Any]] = []
        for hit in self.hits:
            row = {"id": hit.id, "score": hit.score, "text": hit.text, **(hit.scores or {})}
            rows.append(
                row | {f"metadata.{k}" if k in row else k: v for k, v in hit.metadata.items()}
            )
        return pd.DataFrame(rows, columns=None if rows else ["id", "score", "text"])


class Comparison(dict[str, Results]):
    """One query as several subjects see it: their results, by subject id."""

    unshared: frozenset[str] = frozenset()
    """The ids of the hits that only one of them may read."""

    def __repr__(self) -> str:
        return text.comparison(self, self.unshared)

    def _repr_html_(self) -> str:
        return html.side_by_side(self, self.unshared)
