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

    def next_page(
        self,
        text: bool,
        rows: int | None = None,
        within: Filter = EVERYTHING,
        *,
        vectors: bool = False,
    ) -> list[Row]:
        layout = self._layout
        narrowed = narrow(And(self._filter, within, self._after), layout).filter
        columns = calls.columns(layout, text=text, vectors=vectors)
        while True:
            limit = min(rows or self._page_rows, self._page_rows)
            try:
                return self._page(narrowed, columns, limit)
            except TooLargeError:
                if limit == 1:
                    raise
                self._page_rows = max(limit // 4, 1)

    def _page(self, filter: Filter, columns: list[str], limit: int) -> list[Row]:
        collection, layout, latest = self._collection, self._layout, self._latest
        if self._after == EVERYTHING and not layout.abilities.exhaustive:
            # A server makes an iterator's page wait for its next tick. Most answers need none.
            page = fetch.query(collection, layout, filter, columns, latest=latest, limit=limit)
            if len(page) < limit:
                self.finished = True
                return sorted(page, key=lambda row: row.id)
        page, self._snapshot = fetch.page(
            collection, layout, filter, columns, limit, self._snapshot, latest=latest
        )
        self.finished = len(page) < (limit if layout.abilities.exhaustive else 1)
        if page:
            self._after = IdRange(ID, ">", max(row.id for row in page))
        return page
