"""One collection: opening it, and the raw reads. Nothing here checks permissions; see `Gate`."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ntk_core._data.chunks import Hit
from ntk_core._data.fields import Fields
from ntk_core._data.records import to_hit
from ntk_core._data.vectors import Vector
from ntk_core._errors import ConfigMismatchError, NotFoundError
from ntk_core._filters import ID, Filter, In
from ntk_core._flow import Flow, run, wait
from ntk_core._query import build
from ntk_core._query.build import Call, HybridSearch, Search
from ntk_core.backends.milvus._connection import Connection, RefusedError, TooLargeError
from ntk_core.backends.milvus._layout import Layout, ReadOptions
from ntk_core.backends.milvus._lite.layout import LiteLayout
from ntk_core.backends.milvus._schema import Blueprint, Description, checked_name
from ntk_core.backends.milvus._server.layout import ServerLayout
from ntk_core.backends.milvus._settings import Settings

UNFINISHED = "unfinished:"
_IDS_PER_CALL = 1000


class _Shared:
    """What every handle on one collection has in common, within this process."""

    def __init__(self) -> None:
        self.write_lock = threading.RLock()
        self.layout: Layout | None = None


_shared: WeakValueDictionary[tuple[str, ...], _Shared] = WeakValueDictionary()
_sharing = threading.Lock()


class Collection:
    """A handle on a collection. With a `blueprint`, the first write creates it."""

    def __init__(
        self,
        connection: Connection,
        name: str,
        wanted: Settings | None = None,
        options: ReadOptions | None = None,
        blueprint: Callable[[int], Blueprint] | None = None,
        *,
        terms_column: str | None = None,
        is_copy_target: bool = False,
    ) -> None:
        self.connection, self.name = connection, checked_name(name, "A collection's name")
        self.wanted, self.options = wanted or Settings(), options or ReadOptions()
        self._blueprint, self._terms_column = blueprint, terms_column
        self._is_copy_target = is_copy_target
        self._engine = engine_of(connection)
        with _sharing:
            self._shared = _shared.setdefault((*connection.database, name), _Shared())
        self.write_lock = self._shared.write_lock
        self.reopen()

    @property
    def layout(self) -> Layout | None:
        """None until the collection is known to exist."""
        layout = self._shared.layout
        if layout and not self._is_copy_target and (layout.copy_note or "").startswith(UNFINISHED):
            raise ConfigMismatchError(
                f"The copy into {self.name!r} has not finished. Run copy_collection again."
            )
        return layout

    @property
    def fields(self) -> Fields:
        return self.checked_settings().fields

    def checked_settings(self) -> Settings:
        """Raises if the collection remembers otherwise, as after a change of authorizer."""
        layout = self.layout
        return layout.settings.joined(self.wanted, self.name) if layout else self.wanted

    def reopen(self) -> Layout | None:
        with self.write_lock:
            self._shared.layout = self._describe()
            self.checked_settings()
            return self.layout

    def _describe(self) -> Layout | None:
        if not self.connection.call("has_collection", self.name):
            return None
        description = Description(self.name, self.connection.call("describe_collection", self.name))
        known = self._shared.layout
        if known is None or known.identity != description.identity:
            self.connection.forget_schema(self.name)
            return self._engine(self.connection, description, self._terms_column)
        known.refresh(description)
        return known

    def opened(self) -> Flow[Layout | None]:
        """The layout, or None if this is a store that nothing has been written to yet."""
        layout = self.layout or (yield from wait(self.reopen))
        if layout is None and self._blueprint is None:
            raise NotFoundError(f"There is no collection {self.name!r}; call create_collection.")
        return layout

    def create(self, blueprint: Blueprint) -> Layout:
        with self.write_lock:
            try:
                self._engine.create(self.connection, self.name, blueprint)
            except RefusedError:
                if not self.connection.call("has_collection", self.name):
                    raise  # otherwise another process has just made it
            layout = self.reopen()
        assert layout is not None
        return layout

    def ready_for(self, dim: int) -> Layout:
        """The layout for a write, created if need be. Call with the write lock."""
        layout = run(self.opened())
        if layout is None:
            assert self._blueprint is not None
            layout = self.create(self._blueprint(dim))
        check_dimensions(layout, dim)
        self.remember(layout, self.checked_settings())
        return layout

    def remember(self, layout: Layout, settings: Settings) -> None:
        if settings != layout.settings:
            self.connection.call("alter_collection_properties", self.name, settings.to_properties())
            layout.settings = settings

    def forget_if_dropped(self) -> None:
        """After a refusal: if someone dropped the collection, the next call starts afresh."""
        if not self.connection.call("has_collection", self.name):
            self._shared.layout = None

    def search(self, layout: Layout, search: Search, query: str | Vector) -> Flow[list[Hit]]:
        """Equal searches that run `together` go to Milvus as one call."""

        def call(queries: list[Any]) -> Call | None:
            if search.mode == "keyword":
                queries = layout.keyword_queries(self.connection, queries)
            return build.search(layout, search, queries, self.options)

        def read(queries: list[Any], answer: Any) -> list[list[Hit]]:
            return [_found(layout, hits) for hits in answer or [()] * len(queries)]

        try:
            [hits] = yield from self._send(layout, call, read, [query], pool=(id(self), search))
        except RefusedError as error:
            if "nq [" not in str(error):  # Zilliz's smaller plans take ten queries in a call
                raise
            [hits] = yield from self._send(layout, call, read, [query])
        return hits  # type: ignore[no-any-return]

    def hybrid_search(
        self, layout: Layout, search: HybridSearch, queries: Sequence[str | Vector]
    ) -> Flow[list[Hit]]:
        def call(_: None) -> Call | None:
            return build.hybrid_search(layout, search, queries, self.options)

        return self._send(layout, call, lambda _, answer: _found(layout, (answer or [()])[0]))

    def get(
        self, layout: Layout, ids: Sequence[str], *, vectors: bool = False, latest: bool = False
    ) -> Flow[list[Hit]]:
        """In the order of `ids`. With `latest`, read at Strong whatever the user chose."""
        found: dict[str, Hit] = {}
        columns = build.columns(layout, text=True, vectors=vectors)
        start, size = 0, _IDS_PER_CALL
        while start < len(ids):
            try:
                chosen = In(ID, ids[start : start + size])
                hits = yield from self._query(layout, chosen, columns, None, latest)
            except TooLargeError:
                if (size := size // 4) == 0:
                    raise
                continue
            found.update((hit.id, hit) for hit in hits)
            start += size
        return [found[id] for id in ids if id in found]

    def page(
        self, layout: Layout, filter: Filter, limit: int, *, text: bool, latest: bool
    ) -> Flow[list[Hit]]:
        """The first rows in order of id."""
        if not layout.is_strong and (latest or self.options.consistency_level == "Strong"):
            # A page is read at the collection's own level, whatever is asked. This waits for
            # the server to catch up.
            yield from self.get(layout, [" "], latest=True)
        return (
            yield from self._query(layout, filter, build.columns(layout, text=text), limit, latest)
        )

    def count(self, layout: Layout, filter: Filter) -> Flow[int]:
        def call(_: None) -> Call | None:
            return build.query(layout, filter, ["count(*)"], None, self.options)

        return self._send(layout, call, lambda _, answer: answer[0]["count(*)"] if answer else 0)

    def _query(
        self, layout: Layout, filter: Filter, columns: list[str], limit: int | None, latest: bool
    ) -> Flow[list[Hit]]:
        options = replace(self.options, consistency_level="Strong") if latest else self.options

        def call(_: None) -> Call | None:
            return build.query(layout, filter, columns, limit, options)

        def read(_: None, rows: Any) -> list[Hit]:
            return [_hit(layout, row[layout.names.id], row, 1.0) for row in rows or ()]

        return self._send(layout, call, read, scans=limit is not None)

    def _send(
        self,
        layout: Layout,
        call: Callable[[Any], Call | None],
        read: Callable[[Any, Any], Any],
        given: Any = None,
        *,
        pool: Any = None,
        scans: bool = True,
    ) -> Flow[Any]:
        connection = self.connection

        def blocking(given: Any) -> Any:
            with layout.turn(connection, scans=scans):
                built = call(given)
                answer = built and connection.call(built.method, self.name, **built.arguments)
            return read(given, answer)

        async def native(given: Any) -> Any:
            built = call(given)
            answer = built and await connection.acall(built.method, self.name, **built.arguments)
            return read(given, answer)

        is_native = layout.abilities.remote and connection.has_async
        try:
            return (
                yield from wait(blocking, given, native=native if is_native else None, pool=pool)
            )
        except RefusedError:
            yield from wait(self.forget_if_dropped)
            raise


def engine_of(connection: Connection) -> type[LiteLayout | ServerLayout]:
    return LiteLayout if connection.is_lite else ServerLayout


def check_dimensions(layout: Layout, dim: int) -> None:
    if dim != layout.dim:
        raise ConfigMismatchError(
            f"Collection {layout.name!r} holds vectors of {layout.dim} dimensions, and this "
            f"one has {dim}. Use the embedding model that it was written with."
        )


def _found(layout: Layout, hits: Iterable[Any]) -> list[Hit]:
    id = layout.names.id
    return [_hit(layout, hit[id], hit["entity"], hit["distance"]) for hit in hits]


def _hit(layout: Layout, id: str, row: Any, score: float) -> Hit:
    names = layout.names
    vector = row.get(names.vector)
    vector = None if vector is None else np.asarray(vector, dtype=np.float32)
    return to_hit(id, row.get(names.content, ""), score, row[names.metadata], vector)
