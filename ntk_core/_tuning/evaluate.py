"""Several configurations against labelled queries, in one table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ntk_core._access.subject import Subject
from ntk_core._checks import chunk_id, chunk_ids, number, whole_number
from ntk_core._errors import OptionError, needs_extra, show
from ntk_core._progress import progress
from ntk_core._store.store import Store

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LabelledQuery:
    """A query, who asks it, and the ids that answer it: a list, or a dict of integer grades."""

    text: str
    relevant: Mapping[str, int] | Iterable[str]
    subject: Subject | None = None

    def __post_init__(self) -> None:
        given = self.relevant
        pairs = given.items() if isinstance(given, Mapping) else [(i, 1) for i in chunk_ids(given)]
        grades = {chunk_id(id): number(grade, "A grade", -31, 31) for id, grade in pairs}
        if not all(grade.is_integer() for grade in grades.values()):
            raise OptionError("A grade must be a whole number, with 0 for not relevant.")
        vars(self)["relevant"] = {id: int(grade) for id, grade in grades.items() if grade > 0}

    @property
    def grades(self) -> dict[str, int]:
        return self.relevant  # type: ignore[return-value]


def evaluate(
    store: Store[Any, Any],
    queries: Iterable[LabelledQuery],
    configurations: Mapping[str, Mapping[str, Any]],
    *,
    k: int = 10,
) -> "pd.DataFrame":
    """A row for each named set of search options: nDCG, recall and MRR at k, and median latency.

    Queries with no relevant id are left out, as is usual.
    """
    judged, k = answerable(queries), whole_number(k, "k", 1)
    if not isinstance(configurations, Mapping) or not all(
        isinstance(options, Mapping) and "k" not in options for options in configurations.values()
    ):
        raise OptionError(
            'configurations is a dict such as {"hybrid": {"mode": "hybrid"}}, less k.'
        )
    rows = {}
    with progress("Evaluating", len(judged) * len(configurations), "queries") as bar:
        for name, options in configurations.items():
            rankings, seconds = [], []
            for query in judged:
                start = perf_counter()
                hits = store.find(query.text, k=k, **{"subject": query.subject, **options})
                seconds.append(perf_counter() - start)
                rankings.append([hit.id for hit in hits])
                bar.update()
            rows[name] = {**quality(judged, rankings, k), "ms": 1000 * median(seconds)}
    return as_table(rows)


def answerable(queries: Iterable[LabelledQuery]) -> list[LabelledQuery]:
    queries = list(queries)
    for query in queries:
        if not isinstance(query, LabelledQuery):
            raise OptionError(
                f"Expected LabelledQuery(text, relevant, subject); got {show(query)}."
            )
    if not (judged := [query for query in queries if query.grades]):
        raise OptionError("No query has a relevant id, so there is nothing to measure.")
    return judged


def quality(
    queries: Sequence[LabelledQuery], rankings: Sequence[Sequence[str]], k: int
) -> dict[str, float]:
    with needs_extra("eval"):
        from ir_measures import RR, R, calc_aggregate, nDCG
    labels = {str(position): query.grades for position, query in enumerate(queries)}
    # Scored by rank: the library would sort by score, and a chain's order need not follow it.
    run = {
        str(position): {id: float(k - rank) for rank, id in enumerate(ranking[:k])}
        for position, ranking in enumerate(rankings)
    }
    measures = {f"nDCG@{k}": nDCG @ k, f"recall@{k}": R @ k, f"MRR@{k}": RR}
    means = calc_aggregate(measures.values(), labels, run)
    return {name: float(means[measure]) for name, measure in measures.items()}


def as_table(rows: Mapping[str, Mapping[str, float]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame.from_dict(dict(rows), orient="index")
