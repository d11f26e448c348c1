"""LlamaIndex's vector store interface."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from llama_index.core import Settings
from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.schema import BaseNode
from llama_index.core.vector_stores.types import (
    BasePydanticVectorStore,
    VectorStoreQuery,
    VectorStoreQueryResult,
)
from pydantic import PrivateAttr
from typing_extensions import Unpack

from llamaindex_ntk._filters import to_filter
from llamaindex_ntk._nodes import to_chunk, to_node
from ntk_core import Chunk, Hit, In, OptionError, Subject
from ntk_core.adapter import (
    SOURCE_KEY,
    BaseStore,
    Embedder,
    Flow,
    Scope,
    StoreOptions,
    check_option_names,
    chunk_id,
    chunk_ids,
    in_step,
    layered,
    one_of,
    twins,
)

_MODES = {
    "default": "vector",
    "mmr": "vector",
    "hybrid": "hybrid",
    "sparse": "keyword",
    "text_search": "keyword",
}
_MMR_OPTIONS = ("mmr_threshold", "mmr_prefetch_k", "mmr_prefetch_factor")


class NTKVectorStore(BaseStore, BasePydanticVectorStore):
    """A Milvus collection in which every read runs as a subject. See `StoreOptions`.

    An index embeds for itself. `embed_model` is for the store's own methods that take text, such
    as `find_and_rerank`, and for nodes without an embedding; it defaults to `Settings.embed_model`.
    """

    stores_text: bool = True
    _SOURCE_KEY: ClassVar[str] = SOURCE_KEY
    _scope: Scope = PrivateAttr()  # private, so that no dump holds the token or the subject

    def __init__(
        self, *, embed_model: BaseEmbedding | None = None, **options: Unpack[StoreOptions]
    ) -> None:
        BasePydanticVectorStore.__init__(self, stores_text=True)
        self._scope = Scope.open(embedder_for(embed_model), options)

    @classmethod
    def class_name(cls) -> str:
        return "NTKVectorStore"

    @property
    def client(self) -> Any:
        """The MilvusClient, which checks nothing. A subject's view has none."""
        return None if self._scope.subject else self._scope.collection.connection.client

    def _from_hit(self, hit: Hit) -> BaseNode:
        return to_node(hit, self.permission_keys)

    def _to_chunk(self, item: Any) -> Chunk:
        return to_chunk(item, self.permission_keys)

    def _to_filter(self, filter: Any) -> Any:
        return to_filter(filter)

    def _add_nodes(self, nodes: Iterable[BaseNode], **kwargs: Any) -> Flow[list[str]]:
        """Add or replace. A list is checked whole before any is stored; an iterator streams."""
        nodes = [nodes] if isinstance(nodes, BaseNode) else nodes
        chunks = in_step(partial(to_chunk, permission_keys=self.permission_keys), nodes)
        # An index passes its own constructor's keywords on to here.
        return self._writing_as(kwargs, "show_progress")._add(chunks)

    def _delete(self, ref_doc_id: str, **kwargs: Any) -> Flow[None]:
        """Delete a source document, as `replace_source` would. An unknown id is ignored."""
        yield from self._writing_as(kwargs)._replace_source(chunk_id(ref_doc_id), [])

    def _delete_nodes(
        self, node_ids: Iterable[str] | None = None, filters: Any = None, **kwargs: Any
    ) -> Flow[None]:
        """Delete by id, by filter, or where both hold."""
        return self._writing_as(kwargs)._remove(node_ids, filters)

    def _clear(self) -> Flow[None]:
        """Delete everything. On a subject's view: everything that the subject uploaded."""
        return self._remove_all()

    def _get_nodes(
        self,
        node_ids: Iterable[str] | None = None,
        filters: Any = None,
        *,
        subject: Subject | None = None,
    ) -> Flow[list[BaseNode]]:
        """A hidden id looks just like an unknown one: it is left out."""
        return list(map(self._from_hit, (yield from self._get(node_ids, filters, subject))))

    def _query(self, query: VectorStoreQuery, **kwargs: Any) -> Flow[VectorStoreQueryResult]:
        """Takes `subject` and any search option, as an index's `vector_store_kwargs` sends them."""
        check_option_names(kwargs, *_MMR_OPTIONS)
        results = yield from self._find(query.query_str, **self._options(query, kwargs))
        nodes = list(map(self._from_hit, results))
        return VectorStoreQueryResult(nodes, list(results.relevance), [hit.id for hit in results])

    add, async_add = twins(_add_nodes)
    delete, adelete = twins(_delete)
    delete_nodes, adelete_nodes = twins(_delete_nodes)
    clear, aclear = twins(_clear)
    get_nodes, aget_nodes = twins(_get_nodes)
    query, aquery = twins(_query)

    def _options(self, query: VectorStoreQuery, kwargs: dict[str, Any]) -> dict[str, Any]:
        mode = one_of(query.mode, "query mode", _MODES)
        options = {"mode": _MODES[mode], "k": query.similarity_top_k, "alpha": query.alpha}
        options["vector"] = query.query_embedding
        if mode == "hybrid":
            options["keyword_candidates"] = query.sparse_top_k
            if query.hybrid_top_k is not None:  # then similarity_top_k is the vector leg's size
                options.update(k=query.hybrid_top_k, vector_candidates=query.similarity_top_k)
        elif mode in ("sparse", "text_search") and query.sparse_top_k is not None:
            options["k"] = query.sparse_top_k
        if mode == "mmr":
            balance = kwargs.pop("mmr_threshold", query.mmr_threshold)
            pool = int(kwargs.pop("mmr_prefetch_factor", 4) * query.similarity_top_k) or None
            options["lambda_mult"] = 0.5 if balance is None else balance
            options["candidates"] = kwargs.pop("mmr_prefetch_k", pool)
        filters = (
            to_filter(query.filters),
            _among("$id", query.node_ids),
            _among(SOURCE_KEY, query.doc_ids),
        )
        kwargs["filter"] = to_filter(kwargs.get("filter"))
        return layered(options, *({"filter": one} for one in filters), kwargs)


def _among(key: str, given: Any) -> In | None:
    """An index sends [] to mean "any"."""
    ids = [] if given is None else chunk_ids(given)
    return In(key, ids) if ids else None


def embedder_for(given: BaseEmbedding | None) -> Embedder:
    if given is not None and not isinstance(given, BaseEmbedding):
        raise OptionError("embed_model must be a LlamaIndex embedding model.")

    def model() -> BaseEmbedding:
        return Settings.embed_model if given is None else given

    return Embedder(
        lambda text: model().get_query_embedding(text),
        lambda texts: model().get_text_embedding_batch(texts),
        lambda text: model().aget_query_embedding(text),
        lambda texts: model().aget_text_embedding_batch(texts),
    )
