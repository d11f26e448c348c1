"""A retriever that reads the store alone: no index, and no docstore to go around the check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from llama_index.core.base.base_retriever import BaseRetriever
from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.callbacks import CallbackManager
from llama_index.core.schema import NodeWithScore, QueryBundle

from llamaindex_ntk._filters import to_filter
from llamaindex_ntk._nodes import to_node
from llamaindex_ntk._store import NTKVectorStore, embedder_for
from ntk_core import OptionError, Subject
from ntk_core.adapter import (
    Flow,
    arun,
    check_option_names,
    layered,
    query_text,
    run,
    show,
    together,
    twins,
    unwrap,
    wait,
)

Query = str | QueryBundle


@dataclass
class _Bundle(QueryBundle):
    """Carries one call's search through LlamaIndex's `retrieve`, which takes no keywords."""

    def with_search(self, search: Flow[list[NodeWithScore]]) -> "_Bundle":
        self.search = search  # not a field, so no tracer sees it
        return self


class NTKRetriever(BaseRetriever):
    """Searches an `NTKVectorStore` as one subject. Cheap: make one for each request.

    Takes any search option, here or for one call: `retriever.retrieve("q", rerank=chain)`.
    """

    def __init__(
        self,
        store: NTKVectorStore,
        embed_model: BaseEmbedding | None = None,
        *,
        subject: Subject | None = None,
        similarity_top_k: int = 2,
        filters: Any = None,
        callback_manager: CallbackManager | None = None,
        **options: Any,
    ) -> None:
        if not isinstance(store, NTKVectorStore):
            raise OptionError(f"Expected an NTKVectorStore; got {show(store)}.")
        self._store = store.model_copy() if subject is None else store.for_subject(subject)
        if embed_model is not None:
            self._store._scope = replace(self._store._scope, embedder=embedder_for(embed_model))
        self._options = _layered({"k": similarity_top_k}, filters=filters, **options)
        super().__init__(callback_manager=callback_manager)

    def retrieve(self, str_or_query_bundle: Query, **options: Any) -> list[NodeWithScore]:
        bundle = _bundle(str_or_query_bundle)
        return super().retrieve(bundle.with_search(self._search(bundle, options)))

    async def aretrieve(self, str_or_query_bundle: Query, **options: Any) -> list[NodeWithScore]:
        bundle = _bundle(str_or_query_bundle)
        return await super().aretrieve(bundle.with_search(self._search(bundle, options)))

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return run(vars(query_bundle).pop("search", None) or self._search(query_bundle, {}))

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await arun(vars(query_bundle).pop("search", None) or self._search(query_bundle, {}))

    def _batch(self, queries: Sequence[Query], **options: Any) -> Flow[list[list[NodeWithScore]]]:
        """Many queries in one call to Milvus. Callbacks then hear of each, as from `retrieve`."""
        bundles = list(map(_bundle, queries))
        answers = yield from together([self._search(bundle, options) for bundle in bundles])

        def announce() -> list[list[NodeWithScore]]:
            pairs = zip(bundles, answers, strict=True)
            return [BaseRetriever.retrieve(self, b.with_search(_known(a))) for b, a in pairs]

        return (yield from wait(announce))

    batch, abatch = twins(_batch)

    def _search(self, bundle: QueryBundle, given: dict[str, Any]) -> Flow[list[NodeWithScore]]:
        options, store = _layered(self._options, **given), self._store
        if options.get("mode") != "keyword":
            options.setdefault("vector", bundle.embedding)
            if options["vector"] is None and bundle.embedding_strs not in ([], [bundle.query_str]):
                store._scope.gate(options["subject"])  # no subject, no call to the model
                assert store._scope.embedder is not None
                vectors = map(store._scope.embedder.embed_query, bundle.embedding_strs)
                options["vector"] = sum(map(unwrap, (yield from together(list(vectors)))))
        results = yield from store._find(bundle.query_str, **options)
        pairs, keys = zip(results, results.relevance, strict=True), store.permission_keys
        return [NodeWithScore(node=to_node(hit, keys), score=score) for hit, score in pairs]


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


def _bundle(query: Query) -> _Bundle:
    if not isinstance(query, QueryBundle):
        return _Bundle(query_text(query))
    return _Bundle(query.query_str, query.image_path, query.custom_embedding_strs, query.embedding)


def _known(answer: list[NodeWithScore] | Exception) -> Flow[list[NodeWithScore]]:
    yield from ()
    return unwrap(answer)
