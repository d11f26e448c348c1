"""Learning an XGBoost reranker."""

import random
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ntk_core._checks import is_many, number, whole_number
from ntk_core._data.chain import LEG_COLUMNS, SCORE, Map, NumCombine, Sort, Step, XGBoost
from ntk_core._errors import (
    InsignificantGainWarning,
    ModelError,
    OptionError,
    needs_extra,
    wrap_errors,
)
from ntk_core._progress import progress
from ntk_core._query.bind.binder import DEFAULT_CANDIDATES
from ntk_core._rerank.boosters import server_objections
from ntk_core._rerank.recipe import Recipe
from ntk_core._store.store import Store
from ntk_core._tuning.evaluate import SIGNIFICANT, LabelledQuery, answerable, quality, summary

if TYPE_CHECKING:
    import pandas as pd

# Shallow trees: labelled sets are mostly small, and the features few.
_DEFAULT_PARAMS = {"max_depth": 3, "eta": 0.05, "subsample": 0.8}


@dataclass(frozen=True)
class TrainedReranker:
    """To use it, open the store with `models={name: booster}` and search with `rerank=chain`."""

    name: str
    booster: Any = field(repr=False)
    chain: Recipe
    scores: "pd.DataFrame"
    """On the held-out queries: the baseline, and the reranker with the p-value of its gain."""
    server_objections: tuple[str, ...]
    """Why a Milvus server could not run this model itself. Empty if it could."""

    @property
    def is_significant(self) -> bool:
        """Whether it beat the baseline by more than luck would, going by a paired t-test."""
        before, after = self.scores.iloc[:, 0]
        return bool(after > before and self.scores["p"].iloc[1] < SIGNIFICANT)


@dataclass(frozen=True)
class _Sample:
    query: LabelledQuery
    ids: list[str]
    features: Any


def train_reranker(
    store: Store[Any, Any],
    queries: Iterable[LabelledQuery],
    *,
    features: str | Sequence[str] = (SCORE, *LEG_COLUMNS),
    before: Any = None,
    name: str = "ltr",
    mode: str = "hybrid",
    candidates: int = DEFAULT_CANDIDATES,
    held_out: float = 0.2,
    objective: str = "rank:ndcg",
    rounds: int = 150,
    params: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> TrainedReranker:
    """Train on what each query's subject would really be shown, and score on held-out queries.

    Args:
        store: The store, or a view for queries that name no subject.
        queries: Each with the ids that answer it.
        features: The columns that the model reads.
        before: An L2 chain or a model that runs first, and may compute more columns.
        name: What the chain calls the model, in the store's `models=`.
        mode: The mode that it will rerank in, as is `candidates`.
        held_out: The share of the queries that it is scored on, and not taught.
        objective: XGBoost's, as are `rounds`, `params` and `seed`.

    Returns:
        The model, its chain and its scores. An `InsignificantGainWarning` says if it shows no gain.

    Raises:
        OptionError: There are too few queries, or no search found a relevant id.
    """
    with needs_extra("xgboost"):
        import xgboost
    columns = tuple(features) if is_many(features) else (str(features),)
    if not columns:
        raise OptionError("features must name one or more columns.")
    training, testing = _split(answerable(queries), number(held_out, "held_out", 0, 1), seed)

    # A chain copies the features out, so they are to the last bit what the model will be given.
    copies = tuple(Map(f"feature_{i}", NumCombine((c, c), "max")) for i, c in enumerate(columns))
    search: dict[str, Any] = {"mode": mode, "k": candidates, "candidates": candidates}
    search["rerank"] = _after(before, "features", copies)
    with progress("Collecting features", len(training) + len(testing), "queries") as bar:
        samples = []
        for query in (*training, *testing):
            hits = store.explain(query.text, subject=query.subject, **search)
            rows = [[(hit.scores or {})[copy.output] for copy in copies] for hit in hits]
            matrix = np.array(rows, dtype=np.float32).reshape(len(hits), len(columns))
            samples.append(_Sample(query, [hit.id for hit in hits], matrix))
            bar.update()
    taught, tested = samples[: len(training)], samples[len(training) :]

    grades = np.array([s.query.grades.get(id, 0) for s in taught for id in s.ids])
    if not grades.any():
        raise OptionError("No search found a relevant id. Check the ids, and each query's subject.")
    with wrap_errors(ModelError, "XGBoost"):
        data = xgboost.DMatrix(
            np.concatenate([sample.features for sample in taught]),
            label=grades > 0 if objective.startswith("binary:") else grades,
            group=[len(sample.ids) for sample in taught if sample.ids],
        )
        settings = {**_DEFAULT_PARAMS, "objective": objective, "seed": seed, **(params or {})}
        booster = xgboost.train(settings, data, whole_number(rounds, "rounds", 1))

    steps = (Map(SCORE, XGBoost(columns, name, "default")), Sort(SCORE))
    objections = server_objections(booster)
    if before is not None or mode == "hybrid" or set(columns) & set(LEG_COLUMNS):
        objections.append("it needs fusion, leg columns or an earlier chain, and runs there at L0")
    chain = _after(before, f"xgboost({name!r})", steps)
    trained = TrainedReranker(name, booster, chain, _scores(booster, tested), tuple(objections))
    if not trained.is_significant:
        warnings.warn(
            f"On {len(tested)} held-out queries the reranker's gain is not significant; see its "
            ".scores. Label more queries, or search without it.",
            InsignificantGainWarning,
            stacklevel=2,
        )
    return trained


def _split(
    queries: list[LabelledQuery], share: float, seed: int
) -> tuple[list[LabelledQuery], list[LabelledQuery]]:
    """By text, so that one question asked by two subjects is never on both sides."""
    texts = sorted({query.text for query in queries})
    held = set(random.Random(seed).sample(texts, max(1, round(share * len(texts)))))
    if len(held) == len(texts):
        raise OptionError("No query is left to train on. Give more, or lower held_out.")
    return [q for q in queries if q.text not in held], [q for q in queries if q.text in held]


def _after(before: Any, name: str, steps: tuple[Step, ...]) -> Recipe:
    recipe = Recipe(name, steps)
    return recipe if before is None else recipe.__ror__(before)


def _scores(booster: Any, samples: list[_Sample]) -> "pd.DataFrame":
    def reranked(sample: _Sample) -> list[str]:
        scores = booster.inplace_predict(sample.features) if sample.ids else []
        return [id for _, id in sorted(zip(np.negative(scores), sample.ids, strict=True))]

    queries = [sample.query for sample in samples]
    rankings = {"baseline": [s.ids for s in samples], "reranked": list(map(reranked, samples))}
    tables = {name: quality(queries, ranked, 10) for name, ranked in rankings.items()}
    return summary(tables, "baseline")
