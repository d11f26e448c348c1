"""The expression of a map step, held to the server's parameter ranges."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from ntk_core import _limits
from ntk_core._checks import is_text, known_keys, number, one_of, whole_number
from ntk_core._data.chain import Decay, Expression, NumCombine, RerankModel, RoundDecimal, XGBoost
from ntk_core._errors import ChainError, show

Columns = tuple[str, ...]
Params = Mapping[str, Any]

# A chain may come from a web request, so nothing that holds a path, a URL or a key is listed.
_PROVIDER_SETTINGS = (
    "max_chunks_per_doc",
    "max_client_batch_size",
    "max_tokens_per_doc",
    "model_name",
    "overlap_tokens",
    "timeout_ms",
    "truncate",
    "truncate_prompt_tokens",
    "truncation",
    "truncation_direction",
)


def parse_expression(given: Any) -> Expression:
    known_keys(given, "expression key", ("name", "columns", "params"), ChainError)
    name = one_of(given.get("name"), "expression", _PARSERS, ChainError)
    parse, fewest, most = _PARSERS[name]
    columns, params = given.get("columns"), given.get("params", {})
    count = len(columns) if isinstance(columns, list | tuple) else 0
    _limits.at_most(_limits.STEP_COLUMNS, count, "Columns in a step")
    if not fewest <= count <= most:
        raise ChainError(f"{name} takes a list of {fewest}{' or more' * (most > 1)} column(s).")
    if not isinstance(params, Mapping):
        raise ChainError(f"the params of {name} must be a dict.")
    return parse(tuple(map(column_name, columns)), params)


def column_name(value: Any) -> str:
    if not is_text(value) or not value:
        raise ChainError('arguments must be columns, such as col("views"), and not constants.')
    return str(value)


def parse_weights(
    given: Any, count: int, each: str, low: float = -math.inf, high: float = math.inf
) -> tuple[float, ...]:
    if not isinstance(given, list | tuple) or len(given) != count:
        raise ChainError(f"weights must be a list with one number for each {each}.")
    return tuple(number(weight, "a weight", low, high, ChainError) for weight in given)


def _decay(columns: Columns, params: Params) -> Decay:
    keys = ("function", "origin", "scale", "offset", "decay")
    known_keys(params, "decay parameter", keys, ChainError)
    scale = number(params.get("scale"), "scale", error=ChainError)
    if scale <= 0:
        raise ChainError(f"scale must be above 0; got {scale:g}.")
    return Decay(
        columns,
        one_of(params.get("function"), "decay function", ("exp", "gauss", "linear"), ChainError),
        number(params.get("origin"), "origin", error=ChainError),
        scale,
        number(params.get("offset", 0), "offset", 0, error=ChainError),
        number(params.get("decay", 0.5), "decay", 0.001, 0.999, ChainError),
    )


def _num_combine(columns: Columns, params: Params) -> NumCombine:
    known_keys(params, "num_combine parameter", ("mode", "weights", "null_policy"), ChainError)
    modes = ("sum", "multiply", "max", "min", "avg", "weighted")
    if "mode" not in params:  # pymilvus would sum and the server would multiply
        raise ChainError(f"num_combine needs a mode: {', '.join(modes)}.")
    mode, weights = one_of(params["mode"], "mode", modes, ChainError), None
    if mode == "weighted":
        weights = parse_weights(params.get("weights"), len(columns), "column")
    elif "weights" in params:
        raise ChainError("weights go with mode='weighted' alone.")
    policies = ("propagate", "as_zero", "skip")
    policy = one_of(params.get("null_policy", "propagate"), "null_policy", policies, ChainError)
    return NumCombine(columns, mode, weights, policy)


def _round_decimal(columns: Columns, params: Params) -> RoundDecimal:
    known_keys(params, "round_decimal parameter", ("decimal",), ChainError)
    number(params.get("decimal"), "decimal", 0, 6, ChainError)
    return RoundDecimal(columns, whole_number(params["decimal"], "decimal", 0, ChainError))


def _xgboost(columns: Columns, params: Params) -> XGBoost:
    known_keys(params, "xgboost parameter", ("model_resource", "output"), ChainError)
    output = one_of(params.get("output", "default"), "output", ("default", "raw"), ChainError)
    return XGBoost(columns, _model_name(params, "model_resource"), output)


def _rerank_model(columns: Columns, params: Params) -> RerankModel:
    settings = {key: value for key, value in params.items() if key not in ("provider", "queries")}
    for key, value in settings.items():
        small = isinstance(value, int | float) and abs(value) < 2**62
        if key not in _PROVIDER_SETTINGS or not (small or (is_text(value) and "://" not in value)):
            raise ChainError(
                f"rerank_model cannot take this {show(key)}. A chain carries no path, URL or key: "
                f"put those in the store's models=. It may set {', '.join(_PROVIDER_SETTINGS)}."
            )
    queries = params.get("queries")
    if not isinstance(queries, list | tuple) or len(queries) != 1 or not is_text(queries[0]):
        raise ChainError("queries must be a list that holds the one query.")
    provider = _model_name(params, "provider")
    return RerankModel(columns, provider, queries[0], tuple(sorted(settings.items())))


def _model_name(params: Params, key: str) -> str:
    name = params.get(key)
    if not is_text(name) or not name or any(mark in name for mark in "/\\"):
        raise ChainError(f"{key} must be a model's name. Paths and URLs go in the store's models=.")
    return str(name)


_PARSERS: dict[str, tuple[Callable[[Columns, Params], Expression], int, float]] = {
    "decay": (_decay, 1, 1),
    "num_combine": (_num_combine, 2, math.inf),
    "round_decimal": (_round_decimal, 1, 1),
    "xgboost": (_xgboost, 1, math.inf),
    "rerank_model": (_rerank_model, 1, 1),
}
