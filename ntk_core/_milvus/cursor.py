"""Rows page by page, in order of id."""

from collections.abc import Iterator

from ntk_core._data.rows import Row
from ntk_core._filters import EVERYTHING, ID, And, Filter
from ntk_core._milvus import calls, fetch
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.errors import TooLargeError
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.narrowing import IdRange, narrow


class Cursor:
    """Gives every row that `filter` passes, and perhaps more. Its methods block."""

    def __init__(
        self, collection: Collection, layout: Layout, filter: Filter, *, latest: bool = False
    ) -> None:
        self._collection, self._layout, self._latest = collection, layout, latest
        self._filter = filter
        self._after: Filter = EVERYTHING
        self._page_rows = layout.abilities.page_rows
        self._snapshot = 0
        self.finished = False

    def pages(
        self, *, text: bool, vectors: bool = False, rows: int | None = None
    ) -> Iterator[list[Row]]:
        while not self.finished:
            if page := self.next_page(text, rows, vectors=vectors):
                yield page

    def rows(self, *, text: bool) -> Iterator[Row]:
        """Keeps none. A page that stays alive costs much time in the garbage collector."""
        while not self.finished:
            yield from self._next_rows(text, None, EVERYTHING, vectors=False)

    def next_page(
        self,
        text: bool,
        rows: int | None = None,
        within: Filter = EVERYTHING,
        *,
        vectors: bool = False,
    ) -> list[Row]:
        return list(self._next_rows(text, rows, within, vectors=vectors))

    def _next_rows(
        self, text: bool, rows: int | None, within: Filter, *, vectors: bool
    ) -> Iterator[Row]:
        layout = self._layout
        narrowed = narrow(And(self._filter, within, self._after), layout).filter
        columns = calls.columns(layout, text=text, vectors=vectors)
        while True:
            limit = min(rows or self._page_rows, self._page_rows)
            try:
                yield from self._page(narrowed, columns, limit)
            except TooLargeError:  # which comes before any row
                if limit == 1:
                    raise
                self._page_rows = max(limit // 4, 1)
            else:
                return

    def _page(self, filter: Filter, columns: list[str], limit: int) -> Iterator[Row]:
        collection, layout, latest = self._collection, self._layout, self._latest
        if self._after == EVERYTHING and not layout.abilities.exhaustive:
            # A server makes an iterator's page wait for its next tick. Most answers need none.
            found = fetch.query(collection, layout, filter, columns, latest=latest, limit=limit)
            if len(found) < limit:
                self.finished = True
                yield from sorted(found, key=lambda row: row.id)
                return
        page, self._snapshot = fetch.page(
            collection, layout, filter, columns, limit, self._snapshot, latest=latest
        )
        ids = []
        for row in page:
            ids.append(row.id)
            yield row
        self.finished = len(ids) < (limit if layout.abilities.exhaustive else 1)
        if ids:
            self._after = IdRange(ID, ">", max(ids))
