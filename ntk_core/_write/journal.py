"""Raw writes, and the account of them that a failure carries."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from secrets import randbelow
from typing import Any, Literal, TypeAlias

from ntk_core._data.changes import Edits
from ntk_core._data.metadata import HOME, STAMP, lookup
from ntk_core._data.records import Record, joined_json
from ntk_core._data.vectors import Vector, unit
from ntk_core._errors import MilvusError, NTKError
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.schema import EXPIRY_COLUMN, STAMP_COLUMN, WORDS_COLUMN
from ntk_core._pages import pages
from ntk_core._write.ledger import Ledger

Rows: TypeAlias = list[dict[str, Any]]
Part: TypeAlias = Literal["index", "permissions", "other metadata"]

_MESSAGE_BYTES = 24 * 2**20  # a server takes 64 MB; the rest is room for a poor estimate
_IDS_PER_DELETE = 4096


class Journal:
    """The writes of one call. Its methods block, and need exclusive access to the collection."""

    def __init__(self, collection: Collection, ledger: Ledger | None = None) -> None:
        self.ledger = ledger or Ledger()
        self.collection, self._connection = collection, collection.connection
        self._layout: Layout | None = None
        self._losses_before = 0
        self._is_flushed = True
        self.has_written = False
        self.done: list[str] = []
        """The ids that the caller asked to have written, and that have been."""
        self.in_doubt: list[str] = []

    def write(self, records: Sequence[Record], vectors: Vector) -> None:
        layout = self.collection.ready_for(vectors.shape[1])
        self._announce_keys(layout, records)
        vectors = unit(vectors) if layout.metric == "COSINE" else vectors
        for part in _messages(records, vectors[0].nbytes):
            rows = _with_words(layout, records[part], _with_permissions(layout, records[part]))
            for row, record, vector in zip(rows, records[part], vectors[part], strict=True):
                row[layout.names.content], row[layout.names.vector] = record.row.text, vector
            ids = [record.row.id for record in records[part]]
            with self._sending(layout, ids):
                layout.write(self._connection, records[part], rows)
            self.done += ids

    def update(self, layout: Layout, records: Sequence[Record], part_of_row: Part) -> None:
        """Rewrite a part of stored rows.

        Unlike a whole row, this cannot bring back what another process has deleted or replaced.
        """
        self._announce_keys(layout, records)
        for part in _messages(records, 0):
            rows = _COLUMNS[part_of_row](layout, records[part])
            with self._sending(layout, [record.row.id for record in records[part]]):
                layout.update(self._connection, records[part], rows)

    def erase(self, layout: Layout, ids: list[str]) -> None:
        for page in pages(ids, _IDS_PER_DELETE):
            with self._sending(layout, page):
                layout.erase(self._connection, page)

    def remember(self, edits: Edits) -> None:
        if edits.saved or edits.dropped:
            self.collection.needed_companion().save(self._connection, edits)

    def _announce_keys(self, layout: Layout, records: Sequence[Record]) -> None:
        if layout.version > 1 and not self._connection.is_lite:
            self.collection.needed_companion().announce_keys(self._connection, records)

    @contextmanager
    def _sending(self, layout: Layout, ids: list[str]) -> Iterator[None]:
        if self._layout is not layout:
            self._layout, self._losses_before = layout, layout.losses
        self.in_doubt, self._is_flushed, self.has_written = ids, False, True
        yield
        self.in_doubt = []

    @property
    def needs_flush(self) -> bool:
        return not self._is_flushed and self._connection.is_lite

    def flush(self) -> None:
        """Make what was written fast to search. Raises if Milvus may have lost any of it."""
        if (layout := self._layout) is None or self._is_flushed:
            return
        self._is_flushed = True
        try:
            layout.flush(self._connection)
        finally:
            if is_lost := layout.losses != self._losses_before:
                self.done, self.in_doubt = [], self.done + self.in_doubt
        if is_lost:
            raise MilvusError("Milvus failed while this write was under way.")

    def account_for(self, failure: NTKError) -> None:
        """Say in the error what became of each id."""
        failure.stored, failure.unconfirmed = tuple(self.done), tuple(self.in_doubt)
        account = f"{len(self.done)} chunks were stored (see .stored)"
        account = account if self.done else "Nothing was stored"
        if self.in_doubt:
            account += f", but {len(self.in_doubt)} may have changed (see .unconfirmed)"
        failure.args = (f"{str(failure).rstrip('.')}. {account}.",)


def _messages(records: Sequence[Record], vector_bytes: int) -> Iterator[slice]:
    start = size = 0
    for end, record in enumerate(records, 1):
        size += record.size + vector_bytes
        if size > _MESSAGE_BYTES or end == len(records):
            yield slice(start, end)
            start, size = end, 0


def _index(layout: Layout, records: Sequence[Record]) -> Rows:
    if layout.version == 1:
        return [{layout.names.id: one.row.id} for one in records]
    return [{layout.names.id: one.row.id, EXPIRY_COLUMN: one.expiry} for one in records]


def _with_permissions(layout: Layout, records: Sequence[Record]) -> Rows:
    """A new stamp goes in the metadata and in a column, so that the two can be seen to differ."""
    stamp = 1 + randbelow(2**31) if layout.has_stamps else 0
    rows = _with_metadata(layout, records, stamp)
    return [row | {STAMP_COLUMN: stamp} for row in rows] if stamp else rows


def _with_other_metadata(layout: Layout, records: Sequence[Record]) -> Rows:
    rows = _with_metadata(layout, records)
    is_searchable = layout.keywords and layout.keywords.searchable
    return _with_words(layout, records, rows) if is_searchable else rows


def _with_metadata(layout: Layout, records: Sequence[Record], new_stamp: int = 0) -> Rows:
    rows = _index(layout, records)
    for row, record in zip(rows, records, strict=True):
        for key, field in layout.columns.items():
            row[key] = field.read(lookup(record.stored, key))
        marks = f'"{HOME}":"{layout.home}"'
        if layout.has_stamps and (stamp := new_stamp or record.row.stamp):
            marks += f',"{STAMP}":{stamp}'
        row[layout.names.metadata] = (
            joined_json(record.json, f"{{{marks}}}") if layout.home else record.json
        )
    return rows


def _with_words(layout: Layout, records: Sequence[Record], rows: Rows) -> Rows:
    if layout.keywords:
        vectors = layout.keywords.vectors([record.row for record in records])
        for row, words in zip(rows, vectors, strict=True):
            row[WORDS_COLUMN] = words
    return rows


_COLUMNS = {
    "index": _index,
    "permissions": _with_permissions,
    "other metadata": _with_other_metadata,
}
