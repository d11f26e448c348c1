"""How rare a query's words are, judged on a sample of the chunks that its reader may read.

Counting all chunks would let a subject test for words in hidden ones, by the order of their hits.
"""

import math
import threading
import time
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from ntk_core._access.folders import reach_of
from ntk_core._access.gate import Gate
from ntk_core._access.policy import Policy
from ntk_core._data.chunks import Hit
from ntk_core._data.folders import expiry
from ntk_core._filters import EVERYTHING, NOTHING
from ntk_core._flow import Flow
from ntk_core._milvus import fetch
from ntk_core._milvus.calls import Search
from ntk_core._milvus.keywords import DRAW, Rarity
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.narrowing import narrow
from ntk_core._query.bind.binder import Bound, Leg
from ntk_core._query.execute.legs import cursor_of, search_leg
from ntk_core._query.plan.planner import PlannedLeg

_SAMPLE = 256  # which ranks as well as all chunks do
_READERS_REMEMBERED = 512
_SECONDS_FOR_A_SERVICE = 60  # to notice that it has begun to allow more


@dataclass(frozen=True)
class _Counted:
    rarity: Rarity
    ids: list[str]
    policy: Policy
    """Kept, so that no other gets its id, which is in the key."""
    state: Any
    """It holds while the collection is in this state, and between these two times."""
    since: float
    until: float


_known: WeakKeyDictionary[Layout, dict[Any, _Counted]] = WeakKeyDictionary()
_remembering = threading.Lock()


def with_rarity(bound: Bound) -> Flow[Bound]:
    legs = []
    for leg in bound.legs:
        if isinstance(leg.query, dict) and leg.query and bound.filter != NOTHING:
            rarity = yield from _rarity(leg, bound)
            leg = replace(leg, query=rarity.weighted(leg.query))
        legs.append(leg)
    return replace(bound, legs=tuple(legs))


def _rarity(leg: Leg, bound: Bound) -> Flow[Rarity]:
    # The caller's filter has no part in it, and neither has their count of dropped hits.
    gate, request = Gate(bound.gate.policy, bound.gate.reader), bound.request
    bound = replace(
        bound, gate=gate, filter=EVERYTHING, request=replace(request, score_threshold=None)
    )
    narrowing = narrow((yield from gate.filter(leg.collection)), leg.layout)
    search = Search("keyword", narrowing.filter, _SAMPLE)
    draw = PlannedLeg(replace(leg, query=DRAW), search, narrowing.exact and gate.is_exact)

    now, state = time.time(), (yield from _state(draw))
    if (counted := _recalled(leg.layout, gate, state)) and (
        gate.is_exact
        or len((yield from cursor_of(leg, bound).get(counted.ids))) == len(counted.ids)
    ):
        return counted.rarity
    sample = yield from _sample(draw, bound)
    ids = [hit.id for hit in sample]
    if (counted := _recalled(leg.layout, gate, state)) and counted.ids == ids:
        return counted.rarity  # another query of the same batch has just counted them
    assert leg.layout.keywords is not None
    until = min(_ends(leg, gate, sample), default=math.inf)
    counted = _Counted(leg.layout.keywords.rarity(sample), ids, gate.policy, state, now, until)
    with _remembering:
        known = _known.setdefault(leg.layout, {})
        known[gate.reader, id(gate.policy)] = counted
        if len(known) > _READERS_REMEMBERED:
            del known[next(iter(known))]
    return counted.rarity


def _state(draw: PlannedLeg) -> Flow[Any]:
    """Something that changes whenever the sample would. None if there is no cheap way to tell."""
    collection = draw.leg.collection
    if collection.writes is not None or not draw.exact:
        return collection.writes
    rows = yield from fetch.search(
        collection, draw.leg.layout, replace(draw.search, ids_only=True), DRAW
    )
    return collection.folders, {(row.id, row.score) for row in rows}


def _recalled(layout: Layout, gate: Gate, state: Any) -> _Counted | None:
    with _remembering:
        known = _known.get(layout, {})
        counted = known.pop(key := (gate.reader, id(gate.policy)), None)
        if counted is None or state is None or counted.state != state:
            return None
        known[key] = counted
    return counted if counted.since <= time.time() < counted.until else None


def _sample(draw: PlannedLeg, bound: Bound) -> Flow[list[Hit]]:
    """Copies of a text have one ticket, and count once."""
    for size in (_SAMPLE, 16 * _SAMPLE):
        hits = yield from search_leg(replace(draw, search=replace(draw.search, limit=size)), bound)
        distinct = list({hit.score: hit for hit in hits}.values())
        if len(hits) < size or len(distinct) > _SAMPLE // 2:
            break
    return distinct[:_SAMPLE]


def _ends(leg: Leg, gate: Gate, sample: list[Hit]) -> list[float]:
    """When what the reader may read could change with no write."""
    folders, tenant_of = leg.collection.folders, gate.policy.tenant_of
    ends = [reach_of(folders, tenant_of(one.attributes), one).until for one in gate.members]
    ends += [expiry(hit.metadata) for hit in sample if gate.subject]
    return ends if gate.is_exact else [*ends, time.time() + _SECONDS_FOR_A_SERVICE]
