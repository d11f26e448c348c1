"""LangChain's documents and search types, to ours and back."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, get_args

from langchain_core.documents import BaseDocumentCompressor, Document

from ntk_core import Chunk, ChunkError, Hit, OptionError, Results
from ntk_core.adapter import Dialect, Reranker, check_option_names, number, one_of, show

SearchType: TypeAlias = Literal["similarity", "similarity_score_threshold", "mmr"]
_POSITION = "ntk_position"


def to_chunk(item: Any, store: object = None) -> Chunk:
    if isinstance(item, Chunk):
        return item
    if not isinstance(item, Document):
        raise ChunkError(f"Expected a Document; got {show(item)}. For strings, use add_texts.")
    return Chunk(item.id, item.page_content, item.metadata)


def to_document(hit: Hit, store: object = None) -> Document:
    return Document(id=hit.id, page_content=hit.text, metadata=hit.metadata)


def to_scorer(model: Any) -> Any:
    if not isinstance(model, BaseDocumentCompressor):
        return model

    def best(query: str, texts: list[str]) -> list[tuple[int, float | None]]:
        documents = [Document(text, metadata={_POSITION: i}) for i, text in enumerate(texts)]
        kept = model.compress_documents(documents, query)
        return [(one.metadata[_POSITION], one.metadata.get("relevance_score")) for one in kept]

    return Reranker(best)


DIALECT = Dialect("source", to_chunk, to_document, to_scorer=to_scorer)


def documents_of(results: Results, score_key: str | None = None) -> list[Document]:
    documents = list(map(to_document, results.hits))
    for document, relevance in zip(documents, results.relevance, strict=True) if score_key else ():
        document.metadata[score_key] = relevance
    return documents


def with_scores(results: Results) -> list[tuple[Document, float]]:
    return [(to_document(hit), hit.score) for hit in results.hits]


def with_relevance(results: Results) -> list[tuple[Document, float]]:
    return list(zip(documents_of(results), results.relevance, strict=True))


def options_for(search_type: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `find` that carry out one of LangChain's search types."""
    if search_type in ("hybrid", "keyword"):
        raise OptionError(
            f"{search_type!r} is a mode, not a search_type: pass mode={search_type!r}."
        )
    check_option_names(given, "fetch_k")
    options = {name: value for name, value in given.items() if value is not None}
    if one_of(search_type, "search_type", get_args(SearchType)) == "mmr":
        return {"candidates": options.pop("fetch_k", 20), "lambda_mult": 0.5, **options}
    if "fetch_k" in options:
        raise OptionError('fetch_k goes with search_type="mmr". Otherwise, use candidates.')
    if search_type == "similarity_score_threshold":
        number(options.get("score_threshold"), "This search_type's score_threshold", -1, 1)
    return options
