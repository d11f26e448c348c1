"""A vector search that a server's index cannot cut short.

Until its real index is built, a server searches new rows in a few of their clusters. A subject who
reads little may have no chunk in those, and then gets a short answer or none.
"""

import heapq
from dataclasses import replace

import numpy as np

from ntk_core._data.rows import Row
from ntk_core._flow import Flow, wait
from ntk_core._milvus import fetch
from ntk_core._milvus.calls import Search
from ntk_core._milvus.cursor import Cursor
from ntk_core._query.bind.binder import Leg

_MOST_ROWS = 50_000  # that are fetched to be scored here


def may_be_cut_short(leg: Leg, search: Search, found: int) -> Flow[bool]:
    """Whether more rows pass the filter than a short answer holds."""
    if leg.mode != "vector" or leg.layout.abilities.exhaustive:
        return False
    return (yield from fetch.has_more_than(leg.collection, leg.layout, search.filter, found))


def completed(leg: Leg, search: Search, found: list[Row]) -> Flow[list[Row]]:
    if len(found) < search.limit and (yield from may_be_cut_short(leg, search, len(found))):
        return (yield from wait(_scored_here, leg, search, found))
    return found


def _scored_here(leg: Leg, search: Search, found: list[Row]) -> list[Row]:
    def score(row: Row) -> float:
        assert row.vector is not None
        assert isinstance(leg.query, np.ndarray)
        is_cosine = leg.layout.metric == "COSINE"  # another tool's vectors may not be of length 1
        length = float(row.vector @ row.vector) ** 0.5 if is_cosine else 1
        return float(row.vector @ leg.query) / length

    scores = {row.id: row.score for row in found}
    for page in Cursor(leg.collection, leg.layout, search.filter).pages(text=False, vectors=True):
        scores |= {row.id: score(row) for row in page}
        if len(scores) >= _MOST_ROWS:
            break
    best = heapq.nsmallest(search.limit, scores, key=lambda id: (-scores[id], id))
    rows = fetch.get(leg.collection, leg.layout, best, vectors=search.vectors)
    return [replace(row, score=scores[row.id]) for row in rows]
