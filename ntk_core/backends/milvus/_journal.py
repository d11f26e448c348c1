"""Raw writes, and the account of them that a failure carries."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from ntk_core._data.records import Record
from ntk_core._data.vectors import Vector, unit
from ntk_core._errors import MilvusError, NTKError
from ntk_core._flow import Flow, wait_to_the_end
from ntk_core.backends.milvus._collection import Collection
from ntk_core.backends.milvus._connection import RefusedError
from ntk_core.backends.milvus._layout import Layout

T = TypeVar("T")

_MESSAGE_BYTES = 24 * 2**20  # a server takes 64 MB; the rest is room for a poor estimate
_IDS_PER_DELETE = 4096


class Journal:
    """The writes of one call. Its methods block, and need the collection's write lock."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._connection = collection, collection.connection
        self._layout: Layout | None = None
        self._losses_before = 0
        self.done: list[str] = []
        self._in_doubt: list[str] = []

    def write(self, records: Sequence[Record], vectors: Vector) -> None:
        layout = self._collection.ready_for(vectors.shape[1])
        vectors = unit(vectors) if layout.metric == "COSINE" else vectors
        for part in _messages(records, vectors[0].nbytes):
            pairs = zip(records[part], vectors[part], strict=True)
            rows = [_row(layout, record, vector) for record, vector in pairs]
            ids = [record.id for record in records[part]]
            with self._sending(layout, ids):
                layout.write(self._connection, records[part], rows)
            self.done += ids

    def erase(self, layout: Layout, ids: list[str]) -> None:
        for start in range(0, len(ids), _IDS_PER_DELETE):
            with self._sending(layout, ids[start : start + _IDS_PER_DELETE]):
                layout.erase(self._connection, self._in_doubt)

    @contextmanager
    def _sending(self, layout: Layout, ids: list[str]) -> Iterator[None]:
        if self._layout is None:
            self._layout, self._losses_before = layout, layout.losses
        self._in_doubt = ids
        try:
            yield
        except RefusedError:
            self._collection.forget_if_dropped()
            raise
        self._in_doubt = []

    def close(self, failure: NTKError | None) -> None:
        """Settle what was written. Then raise any failure, with what became of each id."""
        if self._layout is not None:
            try:
                self._layout.settle(self._connection)
            except MilvusError as error:
                failure = failure or error
            if self._layout.losses != self._losses_before:
                self.done, self._in_doubt = [], self.done + self._in_doubt
                failure = failure or MilvusError("Milvus failed while this write was under way.")
        if failure is not None:
            failure.stored, failure.unconfirmed = tuple(self.done), tuple(self._in_doubt)
            account = f"{len(self.done)} chunks were stored (see .stored)"
            account = account if self.done else "Nothing was stored"
            if self._in_doubt:
                account += f", but {len(self._in_doubt)} may have changed (see .unconfirmed)"
            failure.args = (f"{str(failure).rstrip('.')}. {account}.",)
            raise failure


def journalled(collection: Collection, write: Callable[[Journal], Flow[T]]) -> Flow[T]:
    journal, failure, result = Journal(collection), None, None
    try:
        result = yield from write(journal)
    except NTKError as error:
        failure = error
    yield from wait_to_the_end(journal.close, failure)
    return result  # type: ignore[return-value]


def _messages(records: Sequence[Record], vector_bytes: int) -> Iterator[slice]:
    start = size = 0
    for position, record in enumerate(records):
        if size > _MESSAGE_BYTES:
            yield slice(start, position)
            start, size = position, 0
        size += record.size + vector_bytes
    yield slice(start, len(records))


def _row(layout: Layout, record: Record, vector: Vector) -> dict[str, Any]:
    names = layout.names
    row: dict[str, Any] = {
        key: field.read(record.stored.get(key)) for key, field in layout.columns.items()
    }
    row[names.id], row[names.content] = record.id, record.text
    row[names.vector], row[names.metadata] = vector, record.json
    return row
