"""Reads that are no search: by id, page by page, counting, and sorting by field."""

from collections.abc import Sequence
from dataclasses import dataclass

from ntk_core._access.gate import Gate
from ntk_core._data.chunks import Hit
from ntk_core._data.fields import CONTENT
from ntk_core._data.times import moment_at
from ntk_core._filters import EVERYTHING, ID, And, Filter, Range
from ntk_core._flow import Flow
from ntk_core._query.execute.recheck import recheck
from ntk_core._query.plan.filter import IdRange, narrow
from ntk_core._query.request import ByFields
from ntk_core._rerank.table import Table
from ntk_core.backends.milvus._collection import Collection
from ntk_core.backends.milvus._connection import TooLargeError
from ntk_core.backends.milvus._layout import Layout


@dataclass
class Browser:
    """The rows that a reader may read and a filter passes."""

    collection: Collection
    layout: Layout
    gate: Gate
    permitted: Filter = EVERYTHING
    filter: Filter = EVERYTHING
    latest: bool = False

    def __post_init__(self) -> None:
        self.finished = False
        self._after: Filter = EVERYTHING
        self._page_rows = self.layout.abilities.page_rows

    def get(self, ids: Sequence[str], *, vectors: bool = False) -> Flow[list[Hit]]:
        hits = yield from self.collection.get(self.layout, ids, vectors=vectors, latest=self.latest)
        return (yield from recheck(hits, self.gate, self.filter))

    def next_page(
        self, *, text: bool, rows: int | None = None, within: Filter = EVERYTHING
    ) -> Flow[list[Hit]]:
        """It may be empty before `finished`."""
        narrowed = narrow(And(self.permitted, self.filter, within, self._after), self.layout).filter
        text = text or not self.gate.exact  # the user's own authorizer may judge by the text
        while True:
            limit = min(rows or self._page_rows, self._page_rows)
            try:
                hits = yield from self.collection.page(
                    self.layout, narrowed, limit, text=text, latest=self.latest
                )
                break
            except TooLargeError:
                if limit == 1:
                    raise
                self._page_rows = max(limit // 4, 1)
        self.finished = len(hits) < (limit if self.layout.abilities.exhaustive else 1)
        if hits:
            self._after = IdRange(ID, ">", max(hit.id for hit in hits))
        return (yield from recheck(hits, self.gate, self.filter))

    def count(self) -> Flow[int]:
        narrowing = narrow(self.filter, self.layout)
        if self.gate.subject is None and narrowing.exact:
            return (yield from self.collection.count(self.layout, narrowing.filter))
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
