"""Maximal marginal relevance."""

import numpy as np

from ntk_core._data.vectors import Vector, unit
from ntk_core._rerank.formulas import Column


def most_diverse(vectors: Vector, relevance: Column, balance: float, count: int) -> list[int]:
    """Rows picked one by one for being relevant (`balance` = 1) and unlike those before (0)."""
    vectors, picked = unit(vectors), [0]
    likeness = np.full(len(vectors), -np.inf)
    while len(picked) < min(count, len(vectors)):
        likeness = np.maximum(likeness, vectors @ vectors[picked[-1]])
        merit = balance * relevance - (1 - balance) * likeness
        merit[picked] = -np.inf
        picked.append(int(merit.argmax()))
    return picked
