"""Reading a collection's rows. None of them has been checked: that is the gate's job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ntk_core._data.chain import RerankModel
from ntk_core._data.records import to_row
from ntk_core._data.rows import CLOSED, Row
from ntk_core._filters import ID, Filter, In
from ntk_core._flow import Flow, wait
from ntk_core._milvus import calls
from ntk_core._milvus.calls import Call, HybridSearch, Query, Search
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.errors import RefusedError, TooLargeError, TooManyQueriesError
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.schema import STAMP_COLUMN

_IDS_PER_CALL = 1000


def search(collection: Collection, layout: Layout, search: Search, query: Query) -> Flow[list[Row]]:
    """Equal searches that run `together` go to Milvus as one call."""

    def distinct(queries: list[Query]) -> dict[int, Query]:
        return {id(one): one for one in queries}

    def call(queries: list[Query]) -> Call | None:
        return calls.search(collection, layout, search, list(distinct(queries).values()))

    def read(queries: list[Query], answer: Any) -> list[list[Row]]:
        hits = dict(zip(distinct(queries), answer or (), strict=False))
        return [_found(layout, hits.get(id(one), ())) for one in queries]

    # A server's rerank provider takes one text for each query, and the chain has just one.
    is_alone = any(isinstance(e, RerankModel) for s in search.chain for e in s.expressions())
    try:
        pool = None if is_alone else (id(collection), search)
        [rows] = yield from awaited(collection, layout, call, read, [query], pool=pool)
    except TooManyQueriesError:
        [rows] = yield from awaited(collection, layout, call, read, [query])
    return rows  # type: ignore[no-any-return]


def hybrid_search(
    collection: Collection, layout: Layout, search: HybridSearch, queries: Sequence[Query]
) -> Flow[list[Row]]:
    def call(_: None) -> Call | None:
        return calls.hybrid_search(collection, layout, search, queries)

    return awaited(collection, layout, call, lambda _, answer: _found(layout, (answer or [()])[0]))


def get(
    collection: Collection,
    layout: Layout,
    ids: Sequence[str],
    *,
    vectors: bool = False,
    latest: bool = False,
) -> list[Row]:
    """In the order of `ids`. With `latest`, read at Strong whatever the user chose."""
    found: dict[str, Row] = {}
    columns = calls.columns(layout, text=True, vectors=vectors)
    start, size = 0, _IDS_PER_CALL
    while start < len(ids):
        try:
            rows = query(
                collection, layout, In(ID, ids[start : start + size]), columns, latest=latest
            )
        except TooLargeError:
            if (size := size // 4) == 0:
                raise
            continue
        found.update((row.id, row) for row in rows)
        start += size
    return [found[id] for id in ids if id in found]


def page(
    collection: Collection,
    layout: Layout,
    filter: Filter,
    columns: list[str],
    limit: int,
    snapshot: int,
    *,
    latest: bool,
) -> tuple[Iterator[Row], int]:
    """The first rows in order of id, and the snapshot that the next page should be read in."""
    is_strong = latest or collection.options.consistency_level == "Strong"
    if is_strong and not (layout.is_strong or snapshot):
        # A page is read at the collection's own level, whatever is asked. This waits for
        # the server to catch up.
        get(collection, layout, [" "], latest=True)
    answer = _send(
        collection,
        layout,
        lambda: calls.query(collection, layout, filter, columns, limit, snapshot),
        True,
    )
    taken_at = getattr(answer, "extra", {}).get("iterator_session_ts", 0)
    return _listed(layout, answer), snapshot or taken_at


def count(collection: Collection, layout: Layout, filter: Filter) -> int:
    answer = _send(
        collection, layout, lambda: calls.query(collection, layout, filter, ["count(*)"]), True
    )
    return int(answer[0]["count(*)"]) if answer else 0


def has_more_than(collection: Collection, layout: Layout, filter: Filter, count: int) -> Flow[bool]:
    def call(_: list[None]) -> Call | None:
        return calls.query(collection, layout, filter, [layout.names.id], count + 1)

    def read(askers: list[None], answer: Any) -> list[bool]:
        return [len(answer or ()) > count] * len(askers)

    pool = (id(collection), filter, count)
    [has_more] = yield from awaited(collection, layout, call, read, [None], pool=pool)
    return has_more  # type: ignore[no-any-return]


def query(
    collection: Collection,
    layout: Layout,
    filter: Filter,
    columns: list[str],
    *,
    latest: bool,
    limit: int | None = None,
    scans: bool = False,
) -> list[Row]:
    """In no particular order."""
    answer = _send(
        collection,
        layout,
        lambda: calls.query(collection, layout, filter, columns, limit, latest=latest),
        scans,
    )
    return list(_listed(layout, answer))


def awaited(
    collection: Collection,
    layout: Layout,
    call: Callable[[Any], Call | None],
    read: Callable[[Any, Any], Any],
    given: Any = None,
    *,
    pool: Any = None,
) -> Flow[Any]:
    def blocking(given: Any) -> Any:
        return read(given, _send(collection, layout, lambda: call(given), True))

    async def native(given: Any) -> Any:
        built = call(given)
        answer = built and await collection.connection.acall(
            built.method, built.collection or collection.name, **built.arguments
        )
        return read(given, answer)

    if not (layout.abilities.remote and collection.connection.has_async):
        return (yield from wait(blocking, given, pool=pool))
    try:
        return (yield from wait(blocking, given, native=native, pool=pool))
    except RefusedError:
        yield from wait(_explain_refusal, collection, layout)
        raise


def _send(
    collection: Collection, layout: Layout, call: Callable[[], Call | None], scans: bool
) -> Any:
    connection = collection.connection
    connection.check_usable()
    may_flush = connection.is_embedded or collection.is_written_by_this_thread
    try:
        with layout.reading(connection, scans=scans, may_flush=may_flush):
            built = call()
            return built and connection.call(
                built.method, built.collection or collection.name, **built.arguments
            )
    except RefusedError:
        _explain_refusal(collection, layout)
        raise


def _explain_refusal(collection: Collection, layout: Layout) -> None:
    """Raise a better error if the collection or its companion has been dropped."""
    collection.reopen()
    collection.require_current(layout)
    if collection.companion is not None:
        collection.companion.require(collection.connection)


def _found(layout: Layout, hits: Iterable[Any]) -> list[Row]:
    id = layout.names.id
    return [_row(layout, hit[id], hit["entity"], hit["distance"]) for hit in hits]


def _listed(layout: Layout, answer: Iterable[Any] | None) -> Iterator[Row]:
    """pymilvus decodes each row as it is reached, and would then keep it."""
    for columns in answer or ():
        yield _row(layout, columns[layout.names.id], columns, 1.0)
        columns.clear()


def _row(layout: Layout, id: str, columns: Any, score: float) -> Row:
    names = layout.names
    vector = columns.get(names.vector)
    vector = None if vector is None else np.asarray(vector, dtype=np.float32)
    row = to_row(id, columns.get(names.content, ""), score, columns.get(names.metadata), vector)
    if row.stamp and row.stamp != columns.get(STAMP_COLUMN, row.stamp):
        # An update of metadata raced with a rewrite, and may have put old permissions back.
        return replace(row, origin=row.origin._replace(interim=CLOSED))
    return row
