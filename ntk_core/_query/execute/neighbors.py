"""`neighbors`: each hit with the readable chunks that stand around it in its document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ntk_core._data.chunks import Hit
from ntk_core._data.records import SOURCE
from ntk_core._filters import In
from ntk_core._flow import Flow, wait
from ntk_core._query.execute.browse import PermittedCursor

_LEAST_OVERLAP = 16  # characters. Fewer may be the same by chance


def with_neighbors(cursor: PermittedCursor, hits: Sequence[Hit], count: int) -> Flow[list[Hit]]:
    """A chunk that is hidden or filtered out is passed over, as if it were not stored."""
    placed = [hit for hit in hits if hit.document and hit.place]
    layout, connection = cursor.layout, cursor.collection.connection
    documents = {hit.document for hit in placed}
    places = (yield from wait(layout.known_places, connection, documents)) if placed else {}
    readable: dict[str, Hit | None] = {}
    if places is None:
        places = {}
        while not cursor.finished:
            for one in (yield from cursor.next_page(text=True, within=In(SOURCE, documents))):
                places.setdefault(one.document, {})[one.id], readable[one.id] = one.place, one

    policy, reach = cursor.gate.policy, count

    def is_kin(hit: Hit, other: Hit | None) -> bool:
        return (
            other is not None
            and other.document == hit.document
            and policy.tenant_of(other.metadata) == policy.tenant_of(hit.metadata)
        )

    def nearest(hit: Hit, side: list[str]) -> Iterator[str]:
        """Those that are readable or not yet fetched."""
        return (id for id in side if id not in readable or is_kin(hit, readable[id]))

    sides = {hit.id: _sides(hit, places.get(hit.document, {})) for hit in placed}
    while wanted := {
        id
        for hit in placed
        for side in sides[hit.id]
        if not all(id in readable for id in islice(nearest(hit, side), count))
        for id in islice(nearest(hit, side), reach)
        if id not in readable
    }:
        readable |= dict.fromkeys(wanted) | {
            h.id: h for h in (yield from cursor.get(sorted(wanted)))
        }
        reach *= 8

    def widened(hit: Hit) -> Hit:
        before, after = (list(islice(nearest(hit, side), count)) for side in sides[hit.id])
        around = {id: one for id in (*reversed(before), *after) if (one := readable[id])}
        texts = [one.text for one in around.values()]
        texts.insert(len(before), hit.text)
        return replace(hit, text=_joined(texts), parts=(hit, *around.values()))

    return [widened(hit) if hit.id in sides else hit for hit in hits]


def _sides(hit: Hit, places: Mapping[str, int]) -> tuple[list[str], list[str]]:
    """The ids before the hit and after it, nearest first."""
    ordered = sorted((place, id) for id, place in places.items() if place and id != hit.id)
    before = [id for place, id in reversed(ordered) if (place, id) < (hit.place, hit.id)]
    return before, [id for _, id in ordered[len(before) :]]


def _joined(texts: Sequence[str]) -> str:
    """Splitters make chunks overlap, and the overlap is given once."""
    joined = texts[0]
    for text in texts[1:]:
        head = text[:_LEAST_OVERLAP]
        start = (
            joined.find(head, max(len(joined) - len(text) + 1, 0)) if len(text) > len(head) else -1
        )
        while start >= 0 and not text.startswith(joined[start:]):
            start = joined.find(head, start + 1)
        joined = joined[:start] + text if start >= 0 else f"{joined}\n\n{text}"
    return joined
