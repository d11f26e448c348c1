"""Vectors that need not be made again."""

from collections.abc import Collection as Many
from collections.abc import Iterator

from ntk_core._data.records import EMBEDDED, TEXT
from ntk_core._data.rows import Row
from ntk_core._data.vectors import Vector
from ntk_core._filters import In, Or
from ntk_core._milvus import fetch
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.layout import Layout
from ntk_core._pages import pages

_AT_ONCE = 256


def stored_vectors(collection: Collection, digests: Many[str]) -> Iterator[tuple[str, Vector]]:
    """For each string that the collection has embedded, its digest and its vector.

    An upload lends none: its owner may have chosen the vector.
    """
    layout = collection.current()
    if layout is None or layout.version == 1:
        return
    wanted = set(digests)
    ids = layout.known_lenders(collection.connection, wanted) if wanted else []
    ids = list(_lenders(collection, layout, wanted).values()) if ids is None else ids
    for some in pages(ids, _AT_ONCE):
        for row in fetch.get(collection, layout, some, vectors=True, latest=True):
            if _lends(row, wanted) and row.vector is not None:
                wanted.remove(row.origin.embedded_digest)
                yield row.origin.embedded_digest, row.vector


def _lenders(collection: Collection, layout: Layout, wanted: set[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for some in pages(sorted(wanted), _AT_ONCE):
        cursor = Cursor(collection, layout, Or(In(TEXT, some), In(EMBEDDED, some)), latest=True)
        rows = cursor.rows(text=False)
        found |= {row.origin.embedded_digest: row.id for row in rows if _lends(row, wanted)}
    return found


def _lends(row: Row, wanted: set[str]) -> bool:
    return row.owner is None and row.origin.embedded_digest in wanted
