"""The server's arithmetic, over columns: float64 inside, rounded to float32 once. NaN is null."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ntk_core._data.chain import Decay, NumCombine, RoundDecimal

Column: TypeAlias = NDArray[np.float64]

_REDUCERS = {"multiply": np.multiply, "max": np.maximum, "min": np.minimum}
_NEUTRAL = {"multiply": 1.0, "max": -np.inf, "min": np.inf}


def float32(values: Any) -> Column:
    with np.errstate(over="ignore"):
        return np.asarray(values, dtype=np.float32).astype(np.float64)


def compute(expression: Decay | NumCombine | RoundDecimal, inputs: Sequence[Column]) -> Column:
    with np.errstate(all="ignore"):
        match expression:
            case Decay():
                return float32(_decay(expression, inputs[0]))
            case NumCombine():
                return float32(_combine(expression, inputs))
            case RoundDecimal(_, decimal):
                return float32(np.floor(inputs[0] * 10**decimal + 0.5) / 10**decimal)


def _decay(curve: Decay, values: Column) -> Any:
    distance = np.maximum(0, np.abs(values - curve.origin) - curve.offset) / curve.scale
    if curve.function == "linear":
        # The server's line levels off at `decay`; it does not go on to zero.
        return np.maximum(curve.decay, 1 - (1 - curve.decay) * distance)
    return np.exp(math.log(curve.decay) * (distance if curve.function == "exp" else distance**2))


def _combine(combine: NumCombine, inputs: Sequence[Column]) -> Any:
    count: Any = len(inputs)
    if combine.null_policy == "skip":
        count = sum(~np.isnan(column) for column in inputs)
    if combine.null_policy != "propagate":
        filler = _NEUTRAL.get(combine.mode, 0.0) if combine.null_policy == "skip" else 0.0
        inputs = [np.where(np.isnan(column), filler, column) for column in inputs]
    if combine.weights:
        inputs = [weight * column for weight, column in zip(combine.weights, inputs, strict=True)]
    total = reduce(_REDUCERS.get(combine.mode, np.add), inputs)
    return np.where(count, total / count if combine.mode == "avg" else total, np.nan)
