"""A retriever that reads the store alone: no index, and no docstore to go around the check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from llama_index.core.base.base_retriever import BaseRetriever
from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.callbacks import CallbackManager
from llama_index.core.schema import NodeWithScore, QueryBundle
from typing_extensions import Unpack

from llamaindex_ntk._embedding import embedder_for
from llamaindex_ntk._filters import Filters, to_filter
from llamaindex_ntk._nodes import to_node
from llamaindex_ntk._store import NTKVectorStore
from ntk_core import Hit, OptionError, Rerank, SearchMode, Subject
from ntk_core.adapter import (
    Flow,
    SearchOptions,
    arguments,
    arun,
    at_once,
    audited,
    check_option_names,
    embed_query,
    layered,
    query_text,
    run,
    search,
    show,
    together,
    unwrap,
    wait,
    with_embedder,
)

Query = str | QueryBundle


class RetrieveOptions(SearchOptions, total=False):
    filter: Filters | None


@dataclass
class _Bundle(QueryBundle):
    """Carries one call's search through LlamaIndex's `retrieve`, which takes no keywords."""

    def with_search(self, search: Flow[list[NodeWithScore]]) -> "_Bundle":
        self.search = search  # not a field, so no tracer sees it
        return self


class NTKRetriever(BaseRetriever):
    """Searches an `NTKVectorStore` as one subject. Cheap: make one for each request.

    Args:
        store: The store, or a view of it.
        embed_model: Embeds the queries, in place of the store's own.
        subject: Who is asking. Without one, each call must say.
        similarity_top_k: How many nodes to return.
        filters: `MetadataFilters`, or one of ntk's own, for every call.
        mode: By "vector", by "keyword", or "hybrid".
        rerank: The chain for calls that name none.
        callback_manager: Hears of each retrieval.
        **options: Any other option of `find`.

    Raises:
        OptionError: An option is unknown.

    Examples:
        >>> NTKRetriever(store, subject=bob, similarity_top_k=5, mode="hybrid").retrieve("pay")
    """

    def __init__(
        self,
        store: NTKVectorStore,
        embed_model: BaseEmbedding | None = None,
        *,
        subject: Subject | None = None,
        similarity_top_k: int = 2,
        filters: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        callback_manager: CallbackManager | None = None,
        **options: Unpack[RetrieveOptions],
    ) -> None:
        if not isinstance(store, NTKVectorStore):
            raise OptionError(f"Expected an NTKVectorStore; got {show(store)}.")
        self._store = store if subject is None else store.for_subject(subject)
        if embed_model is not None:
            self._store = with_embedder(self._store, embedder_for(embed_model))
        given = arguments(locals(), "store", "embed_model", "subject", "callback_manager")
        self._options = _layered({}, **given)
        super().__init__(callback_manager=callback_manager)

    def retrieve(
        self,
        str_or_query_bundle: Query,
        *,
        subject: Subject | None = None,
        similarity_top_k: int | None = None,
        filters: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[RetrieveOptions],
    ) -> list[NodeWithScore]:
        """Search what the subject may read.

        Args:
            str_or_query_bundle: The text to search for, or a bundle that may have its embedding.
            subject: Who is asking. It must agree with the retriever's.
            similarity_top_k: In place of the retriever's, like `mode` and `rerank`.
            filters: Added to the retriever's.
            **options: Any other option of `find`.

        Returns:
            The nodes, best first, each with a relevance in 0..1 as its score.

        Raises:
            MissingSubjectError: There is no subject.
            SubjectConflictError: There are two that differ.
        """
        given = arguments(locals(), "str_or_query_bundle")
        bundle = _bundle(str_or_query_bundle)
        return super().retrieve(bundle.with_search(self._nodes_for(bundle, given)))

    async def aretrieve(
        self,
        str_or_query_bundle: Query,
        *,
        subject: Subject | None = None,
        similarity_top_k: int | None = None,
        filters: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[RetrieveOptions],
    ) -> list[NodeWithScore]:
        """The async form of `retrieve`, with the same arguments, result and errors."""
        given = arguments(locals(), "str_or_query_bundle")
        bundle = _bundle(str_or_query_bundle)
        return await super().aretrieve(bundle.with_search(self._nodes_for(bundle, given)))

    def batch(
        self,
        queries: Sequence[Query],
        *,
        subject: Subject | None = None,
        similarity_top_k: int | None = None,
        filters: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[RetrieveOptions],
    ) -> list[list[NodeWithScore]]:
        """Run many queries in one call to Milvus. Callbacks then hear of each, as from `retrieve`.

        Returns:
            The nodes for each query. The keywords, and the errors, are those of `retrieve`.
        """
        return run(self._batch(queries, arguments(locals(), "queries")))

    async def abatch(
        self,
        queries: Sequence[Query],
        *,
        subject: Subject | None = None,
        similarity_top_k: int | None = None,
        filters: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[RetrieveOptions],
    ) -> list[list[NodeWithScore]]:
        """The async form of `batch`, with the same arguments, result and errors."""
        return await arun(self._batch(queries, arguments(locals(), "queries")))

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return run(vars(query_bundle).pop("search", None) or self._nodes_for(query_bundle, {}))

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await arun(
            vars(query_bundle).pop("search", None) or self._nodes_for(query_bundle, {})
        )

    def _batch(
        self, queries: Sequence[Query], options: Mapping[str, Any]
    ) -> Flow[list[list[NodeWithScore]]]:
        bundles = list(map(_bundle, queries))
        answers = yield from together([self._nodes_for(bundle, options) for bundle in bundles])

        def announce() -> list[list[NodeWithScore]]:
            pairs = zip(bundles, answers, strict=True)
            return [BaseRetriever.retrieve(self, b.with_search(at_once(a))) for b, a in pairs]

        return (yield from wait(announce))

    def _nodes_for(
        self, bundle: QueryBundle, given: Mapping[str, Any]
    ) -> Flow[list[NodeWithScore]]:
        return audited(self._store, lambda: self._search_for(bundle, given))

    def _search_for(
        self, bundle: QueryBundle, given: Mapping[str, Any]
    ) -> Flow[list[NodeWithScore]]:
        options, store = _layered(self._options, **given), self._store
        if options.get("mode") != "keyword":
            options.setdefault("vector", bundle.embedding)
            if options["vector"] is None and bundle.embedding_strs not in ([], [bundle.query_str]):
                each = [
                    embed_query(store, one, options["subject"]) for one in bundle.embedding_strs
                ]
                options["vector"] = sum(map(unwrap, (yield from together(each))))
        results = yield from search(store, bundle.query_str, options)
        vars(bundle).get("hits", []).extend(results.hits)
        pairs = zip(results.hits, results.relevance, strict=True)
        return [NodeWithScore(node=to_node(hit, store), score=score) for hit, score in pairs]


def _layered(
    below: dict[str, Any],
    *,
    similarity_top_k: int | None = None,
    filters: Any = None,
    **options: Any,
) -> dict[str, Any]:
    check_option_names(options, "filters", "similarity_top_k")  # those two for the hint
    ours = {**options, "filter": to_filter(options.get("filter"))}
    return layered(below, {"k": similarity_top_k, "filter": to_filter(filters)}, ours)


def noting(query: str, hits: list[Hit]) -> QueryBundle:
    """A query whose search also puts its hits in a list, for a tool."""
    bundle = _bundle(query)
    vars(bundle)["hits"] = hits
    return bundle


def _bundle(query: Query) -> _Bundle:
    if isinstance(query, _Bundle) and "hits" in vars(query):
        return query
    if not isinstance(query, QueryBundle):
        return _Bundle(query_text(query))
    return _Bundle(query.query_str, query.image_path, query.custom_embedding_strs, query.embedding)
