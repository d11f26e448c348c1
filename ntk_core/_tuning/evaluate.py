"""Several configurations against labelled queries, in one table."""

import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ntk_core._access.subject import Subject
from ntk_core._checks import chunk_id, chunk_ids, number, one_of, whole_number
from ntk_core._data.chunks import Hit
from ntk_core._data.metadata import lookup
from ntk_core._data.rows import source_name
from ntk_core._errors import OptionError, needs_extra, show
from ntk_core._filters import ID, In, Or, SameSource
from ntk_core._progress import progress
from ntk_core._store.store import Store

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANT = 0.05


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
    by: str | None = None,
    baseline: str | None = None,
    per_query: bool = False,
) -> "pd.DataFrame":
    """Compare ways of searching on labelled queries. Those with no relevant id are left out.

    Args:
        store: The store, or a view for queries that name no subject.
        queries: Each with what answers it.
        configurations: By name, options of `find`.
        k: How many hits count.
        by: A metadata key such as "source", if the labels name documents and not chunks.
        baseline: One of the names. The others then get a column `p`: the chance of so large a
            difference from it in nDCG, were they equally good, by a paired t-test.
        per_query: Give a row for each configuration and query, in place of their means.

    Returns:
        nDCG, recall and MRR at k, and the median time in ms.

    Raises:
        OptionError: No label names anything that its subject may read, or an option is bad.

    Examples:
        >>> evaluate(store, queries, {"plain": {}, "hybrid": {"mode": "hybrid"}}, baseline="plain")
    """
    import pandas as pd

    judged, k = answerable(queries), whole_number(k, "k", 1)
    if not isinstance(configurations, Mapping) or not all(
        isinstance(options, Mapping) and "k" not in options for options in configurations.values()
    ):
        raise OptionError(
            'configurations is a dict such as {"hybrid": {"mode": "hybrid"}}, less k.'
        )
    if baseline is not None:
        one_of(baseline, "baseline", configurations)
    tables = {}
    with progress("Evaluating", len(judged) * len(configurations), "queries") as bar:
        for name, options in configurations.items():
            require_known_labels(store, judged, by, options.get("subject"))
            rankings, ms = [], []
            for query in judged:
                start = perf_counter()
                search = {"subject": query.subject, "group_by": by, **options}
                hits = store.find(query.text, k=k, **search)
                ms.append(1000 * (perf_counter() - start))
                rankings.append(labels_of(store, hits, by))
                bar.update()
            tables[name] = quality(judged, rankings, k).assign(ms=ms)
    if per_query:
        return pd.concat(tables, names=["configuration", "query"])
    return summary(tables, baseline)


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


def require_known_labels(
    store: Store[Any, Any], queries: Sequence[LabelledQuery], by: str | None, subject: Any = None
) -> None:
    """Labels of the wrong kind would score 0 without a word."""
    for query in queries:
        labels = list(query.grades)
        named = Or(*(SameSource(key, labels) for key in _keys(store, by))) if by else In(ID, labels)
        if store.count(named, subject=subject or query.subject):
            return
    fix = "Check it" if by else 'If they name documents, pass by="source"'
    raise OptionError(
        f"No label is the {by or 'id'} of a chunk that its query's subject may read. {fix}."
    )


def labels_of(store: Store[Any, Any], hits: Iterable[Hit], by: str | None) -> list[str]:
    """The hits as the labels name them: chunks, or documents, each at its first appearance."""

    def label(hit: Hit) -> str | None:
        values = (source_name(lookup(hit.metadata, key)) for key in _keys(store, by))
        return next(filter(None, values), None) if by else hit.id

    names = map(label, hits)
    return list(dict.fromkeys(name or f"(no value {rank})" for rank, name in enumerate(names)))


def quality(
    queries: Sequence[LabelledQuery], rankings: Sequence[Sequence[str]], k: int
) -> "pd.DataFrame":
    """A row for each query."""
    import pandas as pd

    with needs_extra("eval"):
        from ir_measures import RR, R, iter_calc, nDCG
    labels = {str(position): query.grades for position, query in enumerate(queries)}
    # Scored by rank: the library would sort by score, and a chain's order need not follow it.
    run = {
        str(position): {id: float(k - rank) for rank, id in enumerate(ranking[:k])}
        for position, ranking in enumerate(rankings)
    }
    names = {nDCG @ k: f"nDCG@{k}", R @ k: f"recall@{k}", RR: f"MRR@{k}"}
    columns = {name: [0.0] * len(queries) for name in names.values()}
    for one in iter_calc(names, labels, run):
        columns[names[one.measure]][int(one.query_id)] = one.value
    return pd.DataFrame(columns, index=[query.text for query in queries])


def summary(tables: Mapping[str, "pd.DataFrame"], baseline: str | None) -> "pd.DataFrame":
    import pandas as pd

    rows = {}
    for name, table in tables.items():
        rows[name] = {c: table[c].median() if c == "ms" else table[c].mean() for c in table}
        if baseline is not None and name != baseline:
            rows[name]["p"] = p_value(table.iloc[:, 0], tables[baseline].iloc[:, 0])
    return pd.DataFrame.from_dict(rows, orient="index")


def p_value(scores: Any, baseline: Any) -> float:
    """Two-sided, from a paired t-test. 1 where nothing differs, or there is only one query."""
    with needs_extra("eval"):
        from scipy.stats import ttest_rel
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # for differences that are all equal
        p = float(ttest_rel(list(scores), list(baseline)).pvalue)
    return 1.0 if math.isnan(p) else p


def _keys(store: Store[Any, Any], by: str | None) -> list[str]:
    """As in `group_by`, a chunk without a "source" of its own goes by its document."""
    return [by, store.source_key] if by == "source" else [by] if by else []
