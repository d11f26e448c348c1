"""The bare parts of a store: a collection, and one way of searching it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from ntk_core import _limits
from ntk_core._access.authorizers import remembered_authorizer
from ntk_core._access.policy import Policy
from ntk_core._checks import chunk_ids, one_of, size
from ntk_core._data.chunks import Chunk
from ntk_core._data.fields import parse_fields
from ntk_core._data.records import Capacity
from ntk_core._data.vectors import as_embedder
from ntk_core._errors import ConfigMismatchError, OptionError
from ntk_core._filters import EVERYTHING
from ntk_core._flow import Flow, arun, run
from ntk_core._milvus.calls import Mode
from ntk_core._milvus.collection import Collection
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.layout import DEFAULT_EF, Consistency, read_options
from ntk_core._milvus.schema import Blueprint, Names, checked_name
from ntk_core._milvus.server_options import ServerOptions
from ntk_core._milvus.settings import Settings, parse_analyzer
from ntk_core._query.sources import Source
from ntk_core._write import add, delete
from ntk_core._write.drafts import zip_columns
from ntk_core._write.rebuild import upgrade_if_old
from ntk_core._write.writer import Writer


def create_collection(
    client: Any,
    name: str,
    dim: int,
    *,
    metric: Literal["COSINE", "IP"] = "COSINE",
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
    """Make a collection in the layout that suits the engine. A store does this by itself.

    Args:
        client: A `MilvusClient`.
        name: The collection's name.
        dim: The length of its vectors.
        metric: How vectors are compared.
        text_search: Whether it can be searched by keyword.
        analyzer: As for a `Store`.
        fields: As for a `Store`.
        hnsw: On a server, "M" and "efConstruction" of the vector index.
        id_field: The name of a column, as are the next four.
        max_id_length: In UTF-8 bytes, like the other lengths. All four limits can only be lowered.
        timeout: Seconds for each call to Milvus.

    Raises:
        ConfigMismatchError: It already exists.
    """
    columns = (id_field, vector_field, content_field, metadata_field, terms_field)
    blueprint = Blueprint(
        size(dim, "dim", _limits.DIMENSIONS),
        Settings(analyzer=parse_analyzer(analyzer), fields=parse_fields(fields)),
        metric=one_of(metric, "metric", ("COSINE", "IP")),
        text_search=text_search,
        servers_bm25=True,
        server=ServerOptions(index_params=hnsw or {}),
        names=Names(*(checked_name(column, "A field's name") for column in columns)),
        capacity=Capacity(
            size(max_id_length, "max_id_length", _limits.TEXT_BYTES),
            size(max_content_length, "max_content_length", _limits.TEXT_BYTES),
            size(max_terms, "max_terms", _limits.TERMS),
        ),
        term_bytes=size(max_term_length, "max_term_length", _limits.TEXT_BYTES, least=16),
    )
    collection = Collection(Connection(client, timeout), name)
    with collection.exclusive_access():
        if collection.layout is not None:
            raise ConfigMismatchError(f"Collection {name!r} already exists; open it or drop it.")
        collection.create(blueprint)


class MilvusBackend:
    """Vector or keyword search over a collection, to be read through a `PermissionedRetriever`.

    It has no search method of its own, so there is no way to forget the subject.

    Args:
        client: A `MilvusClient`.
        collection: The collection's name.
        embed: A function from a text to its vector.
        mode: How it searches.
        ef: As for a `Store`, like the next two.
        async_client: An `AsyncMilvusClient`, for async searches. Without one they use a thread.
        timeout: Seconds for each call to Milvus.
        terms_field: The column of terms, in a collection that another tool made.
    """

    def __init__(
        self,
        client: Any,
        collection: str,
        embed: Callable[[str], Any] | None = None,
        *,
        mode: Mode = "vector",
        ef: int = DEFAULT_EF,
        search_params: Mapping[str, Any] | None = None,
        consistency_level: Consistency = "Strong",
        async_client: Any = None,
        timeout: float | None = None,
        terms_field: str | None = None,
    ) -> None:
        self.mode: Mode = one_of(mode, "mode", ("vector", "keyword"))
        if not (embed is None or callable(embed)):
            raise OptionError("embed must be a function from a string to a list of floats.")
        opened = Collection(
            Connection(client, timeout, async_client),
            collection,
            options=read_options(ef, search_params, consistency_level),
            terms_column=terms_field,
        )
        upgrade_if_old(opened)
        self._source = Source(self.mode, opened, as_embedder(embed))

    def __repr__(self) -> str:
        return f"MilvusBackend({self._source.collection.name!r}, mode={self.mode!r})"

    def add(self, chunks: Iterable[Chunk], embeddings: Any = None) -> list[str]:
        """Store chunks with their metadata as written, replacing any with the same ids.

        Args:
            chunks: A list is checked whole before any of it is embedded. An iterator streams.
            embeddings: A vector for each, in place of calling `embed`.

        Returns:
            Their ids.

        Raises:
            NotFoundError: The collection does not exist; see `create_collection`.
        """
        return run(self._add(chunks, embeddings))

    async def aadd(self, chunks: Iterable[Chunk], embeddings: Any = None) -> list[str]:
        """The async form of `add`, with the same arguments, result and errors."""
        return await arun(self._add(chunks, embeddings))

    def delete(self, ids: str | Iterable[str]) -> None:
        """Remove the chunks with these ids. Unknown ones are ignored."""
        run(delete.delete(self._writer(), chunk_ids(ids), EVERYTHING))

    async def adelete(self, ids: str | Iterable[str]) -> None:
        """The async form of `delete`, with the same arguments, result and errors."""
        await arun(delete.delete(self._writer(), chunk_ids(ids), EVERYTHING))

    def _add(self, chunks: Iterable[Chunk], embeddings: Any) -> Flow[list[str]]:
        if embeddings is not None:
            chunks = zip_columns(lambda c, v: replace(c, vector=v), chunks, embeddings=embeddings)
        return add.add(self._writer(), chunks)

    def _writer(self) -> Writer:
        collection = self._source.collection
        policy = Policy(remembered_authorizer(collection.settings()))
        return Writer(collection, policy, self._source.embedder, is_bare=True)
