"""Choosing how hybrid search weighs its two legs."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ntk_core._checks import whole_number
from ntk_core._errors import OptionError
from ntk_core._progress import progress
from ntk_core._query.bind.binder import DEFAULT_CANDIDATES
from ntk_core._query.request import Fusion
from ntk_core._query.sources import merge_for
from ntk_core._rerank.fusion import fuse
from ntk_core._rerank.table import Table
from ntk_core._store.store import Store
from ntk_core._tuning.evaluate import (
    SIGNIFICANT,
    LabelledQuery,
    answerable,
    labels_of,
    p_value,
    quality,
    require_known_labels,
)

if TYPE_CHECKING:
    import pandas as pd

_FUSIONS: tuple[Fusion, ...] = ("rrf", "score")
# The default comes first, and then ever bolder settings, so that a tie goes to the milder one.
_ALPHAS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.0, 1.0)
_SETTINGS = [(fusion, alpha) for alpha in _ALPHAS for fusion in _FUSIONS]


@dataclass(frozen=True)
class Tuned:
    """What `tune` found.

    Attributes:
        options: JSON for `find(**options)`. Plain hybrid search, unless the gain is significant.
        gain: In nDCG over plain hybrid search, on queries that had no part in the choice.
        p_value: The chance of such a gain by luck, from a paired t-test.
        scores: The nDCG of each setting on all queries, by alpha and fusion.
    """

    options: Mapping[str, Any]
    gain: float
    p_value: float
    scores: "pd.DataFrame"

    @property
    def is_significant(self) -> bool:
        """Whether the gain is too large to be put down to luck."""
        return self.gain > 0 and self.p_value < SIGNIFICANT


def tune(
    store: Store[Any, Any],
    queries: Iterable[LabelledQuery],
    *,
    k: int = 10,
    by: str | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Tuned:
    """Try each `alpha` and `fusion` of hybrid search, and check the best by cross-validation.

    Each query is searched once by vector and once by keyword, without the store's own `rerank`.

    Args:
        store: The store, or a view for queries that name no subject.
        queries: Each with what answers it. It takes some dozens to show a gain.
        k: How many hits count.
        by: As for `evaluate`.
        folds: Into how many parts the queries are divided.
        seed: For that division.

    Raises:
        OptionError: There are too few queries, or as for `evaluate`.

    Examples:
        >>> store.find("leave", subject=bob, **tune(store, queries).options)
    """
    import pandas as pd

    judged, k = answerable(queries), whole_number(k, "k", 1)
    fold_of = _folds(judged, whole_number(folds, "folds", 2), seed)
    require_known_labels(store, judged, by)
    rankings: list[list[list[str]]] = [[] for _ in _SETTINGS]
    with progress("Tuning", len(judged), "queries") as bar:
        for query in judged:
            for ranked, hits in zip(rankings, _under_each_setting(store, query, k), strict=True):
                ranked.append(labels_of(store, hits.hits, by)[:k])
            bar.update()
    ndcg = np.array([quality(judged, ranked, k).iloc[:, 0] for ranked in rankings])

    held_out = np.empty(len(judged))
    for fold in set(fold_of):
        held_out[fold_of == fold] = ndcg[ndcg[:, fold_of != fold].mean(1).argmax(), fold_of == fold]
    index = pd.MultiIndex.from_tuples(_SETTINGS, names=["fusion", "alpha"])
    scores = pd.Series(ndcg.mean(1), index).unstack("fusion")
    gain = float(held_out.mean() - ndcg[0].mean())
    plain = Tuned({"mode": "hybrid"}, gain, p_value(held_out, ndcg[0]), scores)
    if not plain.is_significant:
        return plain
    fusion, alpha = _SETTINGS[ndcg.mean(1).argmax()]
    return Tuned({"mode": "hybrid", "alpha": alpha, "fusion": fusion}, gain, plain.p_value, scores)


def _folds(queries: list[LabelledQuery], folds: int, seed: int) -> Any:
    """By text, so that one question asked by two subjects is never on both sides."""
    texts = sorted({query.text for query in queries})
    if len(texts) < 2:
        raise OptionError("Tuning takes two or more different queries, and better some dozens.")
    random.Random(seed).shuffle(texts)
    fold_of = {text: position % folds for position, text in enumerate(texts)}
    return np.array([fold_of[query.text] for query in queries])


def _under_each_setting(store: Store[Any, Any], query: LabelledQuery, k: int) -> list[Table]:
    search: dict[str, Any] = {
        "subject": query.subject,
        "k": max(k, DEFAULT_CANDIDATES),
        "rerank": [],
    }
    legs = [
        Table.of(store.find(query.text, mode=mode, **search).hits, {})
        for mode in ("vector", "keyword")
    ]
    return [
        legs[alpha == 0]
        if alpha in (0, 1)
        else fuse(merge_for(fusion, (alpha, 1 - alpha)), legs, ("COSINE", "BM25"))
        for fusion, alpha in _SETTINGS
    ]
