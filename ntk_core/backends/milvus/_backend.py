"""One way of searching one collection."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ntk_core import _limits
from ntk_core._checks import chunk_ids, one_of, size, whole_number
from ntk_core._data.chunks import Chunk
from ntk_core._data.fields import parse_fields
from ntk_core._data.records import Capacity
from ntk_core._data.vectors import Embedder
from ntk_core._errors import ConfigMismatchError, OptionError
from ntk_core._flow import Flow, twins
from ntk_core._query.request import Mode
from ntk_core._write.changes import delete_ids
from ntk_core._write.ingest import Ingest, in_step
from ntk_core.backends.milvus._collection import Collection
from ntk_core.backends.milvus._connection import Connection
from ntk_core.backends.milvus._layout import Layout, ReadOptions
from ntk_core.backends.milvus._schema import Blueprint, Names, checked_name
from ntk_core.backends.milvus._settings import Settings, parse_analyzer


def create_collection(
    client: Any,
    name: str,
    dim: int,
    *,
    metric: str = "COSINE",
    text_search: bool = False,
    analyzer: str | Mapping[str, Any] | None = None,
    fields: Mapping[str, Any] | None = None,
    hnsw: Mapping[str, int] | None = None,
    id_field: str = Names.id,
    vector_field: str = Names.vector,
    content_field: str = Names.content,
    metadata_field: str = Names.metadata,
    terms_field: str = Names.terms,
    max_id_length: int = _limits.ID_BYTES,
    max_content_length: int = _limits.TEXT_BYTES,
    max_terms: int = _limits.TERMS,
    max_term_length: int = _limits.TERM_BYTES,
    timeout: float | None = None,
) -> None:
    """Make a collection in the layout that suits the engine. Lengths are in UTF-8 bytes."""

    columns = (id_field, vector_field, content_field, metadata_field, terms_field)
    blueprint = Blueprint(
        size(dim, "dim", _limits.DIMENSIONS),
        Settings(None, parse_analyzer(analyzer), parse_fields(fields)),
        metric=one_of(metric, "metric", ("COSINE", "IP")),
        text_search=text_search,
        names=Names(*(checked_name(column, "A field's name") for column in columns)),
        capacity=Capacity(
            size(max_id_length, "max_id_length", _limits.TEXT_BYTES),
            size(max_content_length, "max_content_length", _limits.TEXT_BYTES),
            size(max_terms, "max_terms", _limits.TERMS),
        ),
        term_bytes=size(max_term_length, "max_term_length", _limits.TEXT_BYTES, least=16),
    )
    collection = Collection(Connection(client, timeout), name)
    if collection.layout is not None:
        raise ConfigMismatchError(f"Collection {name!r} already exists; open it or drop it.")
    collection.create(replace(blueprint, hnsw={**blueprint.hnsw, **(hnsw or {})}))


def read_options(
    ef: int = 100, search_params: Mapping[str, Any] | None = None, consistency_level: str = "Strong"
) -> ReadOptions:
    levels = ("Strong", "Session", "Bounded", "Eventually")
    level = one_of(consistency_level, "consistency_level", levels)
    if not isinstance(search_params, Mapping | None):
        raise OptionError("search_params must be a dict.")
    return ReadOptions(whole_number(ef, "ef", 1), dict(search_params or {}), level)


class MilvusBackend:
    """Vector or keyword search over a collection, to be read through a `PermissionedRetriever`.

    It has no search method of its own, so there is no way to forget the subject. Field names are
    found from the schema; any that you give are checked against it.
    """

    def __init__(
        self,
        client: Any,
        collection: str,
        embed: Callable[[str], Any] | None = None,
        *,
        mode: Mode = "vector",
        ef: int = 100,
        search_params: Mapping[str, Any] | None = None,
        consistency_level: str = "Strong",
        async_client: Any = None,
        timeout: float | None = None,
        id_field: str | None = None,
        vector_field: str | None = None,
        content_field: str | None = None,
        metadata_field: str | None = None,
        terms_field: str | None = None,
    ) -> None:
        self.mode: Mode = one_of(mode, "mode", ("vector", "keyword"))
        if not (embed is None or callable(embed)):
            raise OptionError("embed must be a function from a string to a list of floats.")
        self._embedder = embed and Embedder(embed, lambda texts: list(map(embed, texts)))
        self._collection = Collection(
            Connection(client, timeout, async_client),
            collection,
            options=read_options(ef, search_params, consistency_level),
            terms_column=terms_field,
        )
        if layout := self._collection.layout:
            _check_names(layout, id_field, vector_field, content_field, metadata_field)

    @classmethod
    def _on(cls, collection: Collection, mode: Mode, embedder: Embedder | None) -> "MilvusBackend":
        backend = cls.__new__(cls)
        backend.mode, backend._collection, backend._embedder = mode, collection, embedder
        return backend

    def __repr__(self) -> str:
        return f"MilvusBackend({self._collection.name!r}, mode={self.mode!r})"

    def _add(self, chunks: Iterable[Chunk], embeddings: Any = None) -> Flow[list[str]]:
        """Store chunks with their metadata as written, replacing any with the same ids."""
        if embeddings is not None:
            chunks = in_step(lambda c, v: replace(c, vector=v), chunks, embeddings=embeddings)
        return Ingest(self._collection, self._embedder, None).add(chunks)

    def _delete(self, ids: str | Iterable[str]) -> Flow[None]:
        """Remove chunks. Unknown ids are ignored."""
        yield from delete_ids(self._collection, chunk_ids(ids))

    add, aadd = twins(_add)
    delete, adelete = twins(_delete)


def _check_names(layout: Layout, *given: str | None) -> None:
    for name, found in zip(given, vars(layout.names).values(), strict=False):
        if name not in (None, found):
            raise ConfigMismatchError(f"Collection {layout.name!r} calls {name!r} {found!r}.")
