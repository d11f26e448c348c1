"""Results as plain text."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ntk_core._data.chunks import Hit
    from ntk_core._query.results import Results

MAX_ROWS = 50
ONLY_HERE = "only this subject may read it"
_JOURNEY = {"$vector_rank": "vector", "$keyword_rank": "keyword", "$fused_rank": "fused"}


def results(found: Results, unshared: Set[str] = frozenset()) -> str:
    lines = [f"Results: {len(found)} hit{'s' * (len(found) != 1)}"]
    for rank, hit in enumerate(found[:MAX_ROWS], 1):
        ranks = ", ".join(f"{leg} {place or '-'}" for leg, place in journey(hit).items())
        line = f"{rank:>3}. {hit.score:<8.4g} {excerpt(hit.id, 40)!r}  {excerpt(hit.text, 60)!r}"
        line += f"  ({ONLY_HERE})" if hit.id in unshared else ""
        lines.append(f"{line}  ({ranks})" if ranks else line)
    if len(found) > MAX_ROWS:
        lines.append(f"     … and {len(found) - MAX_ROWS} more")
    return "\n".join([*lines, "", str(found.explanation)] if found.explanation else lines)


def comparison(columns: Mapping[str, Results], unshared: Set[str]) -> str:
    return "\n\n".join(f"{id!r}: {results(found, unshared)}" for id, found in columns.items())


def journey(hit: Hit) -> dict[str, float | None]:
    """The hit's rank at each point before the last. None where a leg missed it."""
    scores = hit.scores or {}
    return {name: scores[column] for column, name in _JOURNEY.items() if column in scores}


def excerpt(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"
