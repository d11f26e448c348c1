"""One leg: the best hits that the reader may read and the filter passes."""

import math
import warnings
from dataclasses import replace

from ntk_core import _limits
from ntk_core._data.chunks import Hit
from ntk_core._errors import ShortResultsWarning
from ntk_core._filters import EVERYTHING, ID, And
from ntk_core._flow import Flow
from ntk_core._milvus import fetch
from ntk_core._milvus.errors import TooLargeError, TooManyHitsError
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.narrowing import IdRange
from ntk_core._query.bind.binder import Bound, Leg
from ntk_core._query.execute.browse import PermittedCursor
from ntk_core._query.execute.exact import completed
from ntk_core._query.plan.planner import PlannedLeg, has_words

_GROWTH = 8
_VECTOR_NOISE = 1e-6  # equal vectors differ by up to this, with where in a segment they stand


def cursor_of(leg: Leg, bound: Bound) -> PermittedCursor:
    return PermittedCursor(leg.collection, leg.layout, bound.gate, leg.permitted, bound.filter)


def search_leg(planned: PlannedLeg, bound: Bound) -> Flow[list[Hit]]:
    """Ask for more until the leg is full or nothing is left. Ties go to the lower id."""
    leg, search, depth = planned.leg, planned.search, planned.search.limit
    if not depth or not has_words(leg):
        return []
    abilities, threshold = leg.layout.abilities, bound.request.score_threshold
    least = threshold if threshold is not None and leg.mode == "vector" else -math.inf
    # An authorizer without a filter has to judge every hit, so its search ends sooner.
    unfiltered = bound.gate.subject is not None and leg.permitted == EVERYTHING
    cap = min(_limits.HITS, abilities.max_hits) if unfiltered else abilities.max_hits
    limit = depth if planned.exact else 2 * depth + 16
    # A few more show whether a tie spans the cut. Keywords tie often.
    limit += 1 if leg.mode == "vector" else 8 + depth // 64
    noise = _VECTOR_NOISE if leg.mode == "vector" else 0

    cursor = cursor_of(leg, bound)
    seen: set[str] = set()
    best: list[Hit] = []
    while True:
        search = replace(search, limit=min(limit, cap))
        try:
            found = yield from fetch.search(leg.collection, leg.layout, search, leg.query)
        except (TooManyHitsError, TooLargeError) as error:
            if learn_cap(leg.layout, error) < search.limit:
                cap = leg.layout.abilities.max_hits
                continue
            if not seen:
                raise
            return _cut_short(best)
        found = yield from completed(leg, search, found)
        fresh = [row for row in found if row.id not in seen and row.score >= least]
        seen.update(row.id for row in fresh)
        best += yield from cursor.checked(fresh)
        best = _in_order(best, noise)[:depth]

        if len(found) < search.limit or found[-1].score < least:
            return best
        if len(best) == depth:
            if best[-1].score - found[-1].score > noise or limit >= cap:
                return best
            # Which of the tied rows came back depends on how they were written. Only those with a
            # lower id can still get in.
            lower = IdRange(ID, "<", best[-1].id)
            search = replace(search, filter=And(planned.search.filter, lower))
        elif limit >= cap:
            return _cut_short(best)
        limit *= _GROWTH


def learn_cap(layout: Layout, error: Exception) -> int:
    """A server says in its refusal how many hits it gives at most."""
    if isinstance(error, TooManyHitsError) and 0 < error.cap < layout.abilities.max_hits:
        layout.abilities = replace(layout.abilities, max_hits=error.cap)
    return layout.abilities.max_hits


def _in_order(hits: list[Hit], noise: float) -> list[Hit]:
    """Scores that differ only by noise are made equal, so that the ids decide."""
    tied, leader = [], math.inf
    for hit in sorted(hits, key=lambda hit: -hit.score):
        leader = leader if leader - hit.score <= noise else hit.score
        tied.append(hit if hit.score == leader else replace(hit, score=leader))
    return sorted(tied, key=lambda hit: (-hit.score, hit.id))


def _cut_short(hits: list[Hit]) -> list[Hit]:
    warn_of_cap()
    return hits


def warn_of_cap() -> None:
    warnings.warn(
        "The search reached its cap on candidates and may be short. Give the authorizer a "
        "filter_for, or declare the filtered key in fields=.",
        ShortResultsWarning,
        stacklevel=1,
    )
