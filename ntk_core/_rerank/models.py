"""What the model names in a chain refer to."""

import os
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ntk_core._data.chain import Expression, RerankModel, XGBoost
from ntk_core._errors import ChainError, ModelError, OptionError, show, wrap_errors
from ntk_core._flow import Flow, wait, wait_on_user
from ntk_core._rerank.boosters import is_booster, load_booster
from ntk_core._rerank.formulas import Column, float32
from ntk_core._rerank.scorers import Reranker, ToScorer, as_it_is, as_scorer


class Models:
    """The store's `models=`: boosters, scorers, and settings for a server's rerank providers."""

    def __init__(
        self, named: Mapping[str, Any] | None = None, to_scorer: ToScorer = as_it_is
    ) -> None:
        if not isinstance(named, Mapping | None):
            raise OptionError('models must be a dict such as {"ltr": "ltr.ubj", "ce": scorer}.')
        self._boosters: dict[str, Any] = {}
        self._scorers: dict[str, Any] = {}
        self._providers: dict[str, dict[str, Any]] = {}
        for name, model in (named or {}).items():
            if isinstance(model, str | os.PathLike):
                self._boosters[name] = os.path.abspath(model)
            elif is_booster(model):
                self._boosters[name] = model
            elif isinstance(model, Mapping):
                self._providers[name] = dict(model)
            elif callable(scorer := as_scorer(to_scorer(model)) or model):
                self._scorers[name] = scorer
            else:
                raise OptionError(
                    f"Model {show(name)} must be the path of an XGBoost model, a Booster, a "
                    "function (query, texts) -> scores, or a dict of a server provider's settings."
                )

    def is_local(self, expression: Expression) -> bool:
        """Whether this names a model that is here."""
        if isinstance(expression, XGBoost):
            return expression.model_resource in self._boosters
        return isinstance(expression, RerankModel) and (
            expression.scorer is not None or expression.provider in self._scorers
        )

    def server_settings(self, expression: RerankModel) -> dict[str, Any]:
        return {**self._providers.get(expression.provider, {}), **dict(expression.settings)}

    def check_features(self, expression: XGBoost, where: str) -> Flow[None]:
        booster = yield from wait(load_booster, self._boosters[expression.model_resource])
        if booster.num_features() != len(expression.columns):
            raise ChainError(
                f"{where}: model {expression.model_resource!r} takes {booster.num_features()} "
                f"features but is given {len(expression.columns)}. Pass them in training order."
            )

    def predict(self, expression: XGBoost, features: Sequence[Column]) -> Column:
        booster = load_booster(self._boosters[expression.model_resource])
        culprit = f"Model {expression.model_resource!r}"
        with wrap_errors(ModelError, culprit):
            scores = booster.inplace_predict(
                np.column_stack(features).astype(np.float32),
                predict_type="margin" if expression.output == "raw" else "value",
                validate_features=False,  # a chain passes features by position, not by name
            )
        return _as_scores(scores, len(features[0]), culprit)

    def score_texts(self, expression: RerankModel, texts: list[str]) -> Flow[Column]:
        culprit, count = f"Scorer {expression.provider!r}", len(texts)
        with wrap_errors(ModelError, culprit):
            scorer = expression.scorer or self._scorers[expression.provider]
            scores = list((yield from wait_on_user(scorer, expression.query, texts)))
            if not isinstance(scorer, Reranker):
                return _as_scores(scores, count, culprit)
            is_kept, column = [score is not None for score in scores], np.full(count, np.nan)
            column[is_kept] = _as_scores(list(compress(scores, is_kept)), sum(is_kept), culprit)
            return column


def _as_scores(values: Any, count: int, culprit: str) -> Column:
    scores = np.asarray(values)
    numeric = scores.dtype.kind in "fiub" and scores.shape in ((count,), (count, 1))
    if not numeric or not np.isfinite(scores).all():
        raise ModelError(f"{culprit} must give one finite number for each of the {count} hits.")
    return float32(scores.ravel())
