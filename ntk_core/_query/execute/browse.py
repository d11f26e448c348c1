"""Reads that are no search: by id, page by page, counting, and sorting by field."""

from collections.abc import Sequence
from dataclasses import dataclass

from ntk_core._access.gate import Gate
from ntk_core._data.chunks import Hit
from ntk_core._data.fields import CONTENT
from ntk_core._data.rows import Row
from ntk_core._data.times import moment_at
from ntk_core._filters import EVERYTHING, ID, And, Filter, Range, passes, reads_text
from ntk_core._flow import Flow, wait
from ntk_core._milvus import fetch
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.cursor import Cursor
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.narrowing import narrow
from ntk_core._query.bind.filter import bind_filter
from ntk_core._query.request import ByFields
from ntk_core._rerank.table import Table


def browse(collection: Collection, gate: Gate, filter: Filter) -> "Flow[PermittedCursor | None]":
    """None while the collection does not exist."""
    layout = yield from gate.open(collection)
    bound = bind_filter(filter, collection.fields, gate.hidden)
    permitted = yield from gate.filter(collection)
    return PermittedCursor(collection, layout, gate, permitted, bound) if layout else None


@dataclass
class PermittedCursor:
    """The chunks of one collection that a reader may read and a filter passes."""

    collection: Collection
    layout: Layout
    gate: Gate
    permitted: Filter
    filter: Filter

    def __post_init__(self) -> None:
        self._cursor = Cursor(self.collection, self.layout, And(self.permitted, self.filter))

    @property
    def finished(self) -> bool:
        return self._cursor.finished

    def checked(self, rows: Sequence[Row]) -> Flow[list[Hit]]:
        """What happens to rows first, as they come back from Milvus."""
        hits = yield from self.gate.admit(self.collection, self.layout, rows)
        if self.filter == EVERYTHING:
            return hits
        return [hit for hit in hits if passes(self.filter, hit.metadata, hit)]

    def get(self, ids: Sequence[str]) -> Flow[list[Hit]]:
        return (
            yield from self.checked((yield from wait(fetch.get, self.collection, self.layout, ids)))
        )

    def next_page(
        self, *, text: bool, rows: int | None = None, within: Filter = EVERYTHING
    ) -> Flow[list[Hit]]:
        """It may be empty before `finished`."""
        # The user's own authorizer may judge by the text.
        text = text or not self.gate.is_exact or reads_text(self.filter)
        page = yield from wait(self._cursor.next_page, text, rows, within)
        return (yield from self.checked(page))

    def count(self) -> Flow[int]:
        narrowing = narrow(self.filter, self.layout)
        if self.gate.subject is None and narrowing.exact:
            total = yield from wait(fetch.count, self.collection, self.layout, narrowing.filter)
            yield from self.checked([])  # which notices a collection that has been replaced
            return total
        total = 0
        while not self.finished:
            total += len((yield from self.next_page(text=False)))
        return total

    def first(self, order: ByFields, count: int) -> Flow[list[Hit]]:
        """The first `count` in field order. Lite ignores `order_by`, so they are sorted here."""
        fields, keys = self.collection.fields, (*order.keys, (ID, False))
        best = Table.of([], fields)
        rows, within, text = max(4 * count, 256), EVERYTHING, CONTENT in dict(keys)
        # With no keys the order is that of the pages, and the rest need not be read.
        while not self.finished and count and (order.keys or len(best) < count):
            page = yield from self.next_page(text=text, rows=rows, within=within)
            best = Table.of([*best.hits, *page], fields).sorted(*keys).take(slice(count))
            rows *= 8
            if order.keys and len(best) == count:
                within = And(self._no_worse_than(best, *order.keys[0]))
        return (yield from self.get([hit.id for hit in best.hits]))

    def _no_worse_than(self, best: Table, name: str, descending: bool) -> Filter:
        """Lets Milvus skip the rows that can no longer get in."""
        last, column = best.values(name)[-1], self.layout.columns.get(name)
        if last is None or column is None or column.kind in ("bool", "str"):
            return EVERYTHING
        if column.kind == "datetime":
            last = moment_at(last)
        return Range(name, ">=" if descending else "<=", last)
