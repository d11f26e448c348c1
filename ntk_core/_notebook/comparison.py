"""One query, as several subjects see it."""

from ntk_core._notebook import html
from ntk_core._query.results import Results


class Comparison(dict[str, Results]):
    """Results by subject id."""

    def __repr__(self) -> str:
        return "\n\n".join(f"{id!r}: {results!r}" for id, results in self.items())

    def _repr_html_(self) -> str:
        return html.side_by_side(self)
