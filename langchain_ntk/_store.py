"""LangChain's VectorStore interface."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from langchain_core.cross_encoders import BaseCrossEncoder
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import VectorStore
from typing_extensions import Unpack

from ntk_core import Chunk, ChunkError, Hit, OptionError, Results, Subject
from ntk_core.adapter import (
    BaseStore,
    Embedder,
    Flow,
    Scope,
    StoreOptions,
    check_option_names,
    in_step,
    number,
    one_of,
    show,
    twins,
)

if TYPE_CHECKING:
    from langchain_ntk._retriever import NTKRetriever

_BATCH_SIZE = "batch_size"  # LangChain's index() sends it; batches here are sized by bytes
Scored = list[tuple[Document, float]]


class NTKVectorStore(BaseStore, VectorStore):
    """A Milvus collection in which every read runs as a subject. See `StoreOptions`.

    Each search takes `subject`, `filter`, `mode`, `alpha`, `rerank`, `candidates` and `offset`.
    """

    _SOURCE_KEY = "source"

    def __init__(self, embedding: Embeddings, **options: Unpack[StoreOptions]) -> None:
        if not hasattr(embedding, "embed_documents") or isinstance(embedding, type):
            raise OptionError(f"embedding must be a LangChain Embeddings; got {show(embedding)}.")
        self._embedding = embedding
        embedder = Embedder(
            embedding.embed_query,
            embedding.embed_documents,
            getattr(embedding, "aembed_query", None),
            getattr(embedding, "aembed_documents", None),
        )
        if isinstance(models := options.get("models"), Mapping):
            options["models"] = {name: _as_scorer(model) for name, model in models.items()}
        self._scope = Scope.open(embedder, options)

    @property
    def embeddings(self) -> Embeddings:
        return self._embedding

    def as_retriever(self, **kwargs: Any) -> NTKRetriever:
        """Takes search options directly or in `search_kwargs`, and refuses any it does not know."""
        from langchain_ntk._retriever import NTKRetriever  # which imports this module

        return NTKRetriever(self, **{"tags": self._get_retriever_tags(), **kwargs})

    def _from_hit(self, hit: Hit) -> Document:
        return Document(id=hit.id, page_content=hit.text, metadata=hit.metadata)

    def _to_chunk(self, item: Any, id: Any = None) -> Chunk:
        if not isinstance(item, Document):
            raise ChunkError(f"Expected a Document; got {show(item)}. For strings, use add_texts.")
        return Chunk(item.id if id is None else id, item.page_content, item.metadata)

    # Writing

    def _add_documents(
        self, documents: Iterable[Document], ids: Iterable[str] | None = None, **kwargs: Any
    ) -> Flow[list[str]]:
        """Add or replace. A list is checked whole before any is stored; an iterator streams."""
        documents = [documents] if isinstance(documents, Document) else documents
        return self._writing_as(kwargs, _BATCH_SIZE)._add(
            in_step(self._to_chunk, documents, ids=ids)
        )

    def _add_texts(
        self,
        texts: Iterable[str],
        metadatas: Iterable[Mapping[str, Any]] | None = None,
        *,
        ids: Iterable[str] | None = None,
        **kwargs: Any,
    ) -> Flow[list[str]]:
        """Like `add_documents`."""
        return self._add_embeddings(texts, None, metadatas, ids=ids, **kwargs)

    def _add_embeddings(
        self,
        texts: Iterable[str],
        embeddings: Iterable[Sequence[float]] | None,
        metadatas: Iterable[Mapping[str, Any]] | None = None,
        *,
        ids: Iterable[str] | None = None,
        **kwargs: Any,
    ) -> Flow[list[str]]:
        """Like `add_texts`, with vectors that you already have."""
        chunks = in_step(
            lambda text, id, given, vector: Chunk(id, text, {} if given is None else given, vector),
            texts,
            ids=ids,
            metadatas=metadatas,
            embeddings=embeddings,
        )
        return self._writing_as(kwargs, _BATCH_SIZE)._add(chunks)

    def _delete(
        self, ids: Iterable[str] | None = None, *, filter: Any = None, **kwargs: Any
    ) -> Flow[bool]:
        """Delete by id, by filter, or where both hold. Unknown ids are ignored."""
        yield from self._writing_as(kwargs)._remove(ids, filter)
        return True

    add_documents, aadd_documents = twins(_add_documents)
    add_texts, aadd_texts = twins(_add_texts)
    add_embeddings, aadd_embeddings = twins(_add_embeddings)
    delete, adelete = twins(_delete)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        embedding: Embeddings,
        metadatas: Iterable[Mapping[str, Any]] | None = None,
        *,
        ids: Iterable[str] | None = None,
        **kwargs: Any,
    ) -> NTKVectorStore:
        """Open a store with these options, and add the texts."""
        store = cls(embedding, **kwargs)
        store.add_texts(texts, metadatas, ids=ids)
        return store

    # Reading

    def _get_by_ids(
        self, ids: Sequence[str], /, *, subject: Subject | None = None
    ) -> Flow[list[Document]]:
        """A hidden id looks just like an unknown one: it is left out."""
        hits = yield from self._get([] if ids is None else ids, subject=subject)
        return list(map(self._from_hit, hits))

    def _search_of_type(
        self, query: str | None, search_type: str, **kwargs: Any
    ) -> Flow[list[Document]]:
        """Search as `search_type` says: "similarity", "similarity_score_threshold" or "mmr"."""
        check_search_type(search_type, kwargs)
        if search_type == "mmr":
            defaults = {"candidates": kwargs.pop("fetch_k", 20), "lambda_mult": 0.5}
            kwargs = defaults | {name: value for name, value in kwargs.items() if value is not None}
        return list(map(self._from_hit, (yield from self._find(query, **kwargs))))

    def _similarity_search(self, query: str, k: int = 4, **kwargs: Any) -> Flow[list[Document]]:
        """The top `k` that the subject may read."""
        return self._search_of_type(query, "similarity", k=k, **kwargs)

    def _similarity_search_by_vector(
        self, embedding: Sequence[float], k: int = 4, **kwargs: Any
    ) -> Flow[list[Document]]:
        """Like `similarity_search`, from a vector."""
        return self._search_of_type(None, "similarity", vector=embedding, k=k, **kwargs)

    def _similarity_search_with_score(self, query: str, k: int = 4, **kwargs: Any) -> Flow[Scored]:
        """With raw final scores, where higher is better: cosine, BM25, RRF or a chain's own."""
        return self._scored((yield from self._find(query, k=k, **kwargs)))

    def _similarity_search_with_score_by_vector(
        self, embedding: Sequence[float], k: int = 4, **kwargs: Any
    ) -> Flow[Scored]:
        """Like `similarity_search_with_score`, from a vector."""
        return self._scored((yield from self._find(None, vector=embedding, k=k, **kwargs)))

    def _with_relevance(self, query: str, k: int = 4, **kwargs: Any) -> Flow[Scored]:
        """With scores in 0..1 that never rise down the list."""
        results = yield from self._find(query, k=k, **kwargs)
        return list(zip(map(self._from_hit, results), results.relevance, strict=True))

    def _max_marginal_relevance_search(
        self, query: str, k: int = 4, fetch_k: int = 20, lambda_mult: float = 0.5, **kwargs: Any
    ) -> Flow[list[Document]]:
        """`k` varied documents out of the `fetch_k` best that the subject may read."""
        return self._search_of_type(
            query, "mmr", k=k, fetch_k=fetch_k, lambda_mult=lambda_mult, **kwargs
        )

    def _max_marginal_relevance_search_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        fetch_k: int = 20,
        lambda_mult: float = 0.5,
        **kwargs: Any,
    ) -> Flow[list[Document]]:
        """Like `max_marginal_relevance_search`, from a vector."""
        options = {"k": k, "fetch_k": fetch_k, "lambda_mult": lambda_mult, **kwargs}
        return self._search_of_type(None, "mmr", vector=embedding, **options)

    def _scored(self, results: Results) -> Scored:
        return [(self._from_hit(hit), hit.score) for hit in results]

    get_by_ids, aget_by_ids = twins(_get_by_ids)
    search, asearch = twins(_search_of_type)
    similarity_search, asimilarity_search = twins(_similarity_search)
    similarity_search_by_vector, asimilarity_search_by_vector = twins(_similarity_search_by_vector)
    similarity_search_with_score, asimilarity_search_with_score = twins(
        _similarity_search_with_score
    )
    similarity_search_with_score_by_vector, asimilarity_search_with_score_by_vector = twins(
        _similarity_search_with_score_by_vector
    )
    similarity_search_with_relevance_scores, asimilarity_search_with_relevance_scores = twins(
        _with_relevance
    )
    max_marginal_relevance_search, amax_marginal_relevance_search = twins(
        _max_marginal_relevance_search
    )
    max_marginal_relevance_search_by_vector, amax_marginal_relevance_search_by_vector = twins(
        _max_marginal_relevance_search_by_vector
    )


def check_search_type(search_type: Any, options: Mapping[str, Any]) -> None:
    if search_type in ("hybrid", "keyword"):
        raise OptionError(
            f"{search_type!r} is a mode, not a search_type: pass mode={search_type!r}."
        )
    one_of(search_type, "search_type", ("similarity", "similarity_score_threshold", "mmr"))
    check_option_names(options, *["fetch_k"] * (search_type == "mmr"))
    if search_type == "similarity_score_threshold":
        number(options.get("score_threshold"), "This search_type's score_threshold", -1, 1)


def _as_scorer(model: Any) -> Any:
    if not isinstance(model, BaseCrossEncoder):
        return model
    return lambda query, texts: model.score([(query, text) for text in texts])
