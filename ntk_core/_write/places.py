"""The order of a document's chunks, which is that in which they were written."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ntk_core._data.rows import Row

_last = 0


def next_place() -> int:
    """Microseconds, so that a document which arrives over several calls stays in order."""
    global _last
    place = _last = max(_last + 1, time.time_ns() // 1000)
    return place


def in_old_places(
    new: Sequence[Row], stored: Mapping[str, Mapping[str, int]], growing: set[str]
) -> dict[str, int]:
    """By id, the places of chunks that are only being edited, so that they stay where they were.

    `stored` has each document's places by id. A document that gets a new id is being written
    afresh, and joins `growing` for the rest of the call.
    """
    ids: dict[str, list[str]] = {}
    for row in new:
        ids.setdefault(source := row.origin.source, []).append(row.id)
        if not stored.get(source, {}).get(row.id):
            growing.add(source)
    return {
        id: place
        for source in ids.keys() - growing
        for id, place in zip(
            ids[source], sorted(map(stored[source].__getitem__, ids[source])), strict=True
        )
    }


def at_place(row: Row, place: int | None) -> Row:
    return row if place is None else replace(row, origin=row.origin._replace(place=place))
