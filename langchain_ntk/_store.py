"""LangChain's VectorStore interface, on top of `Store`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import VectorStore
from typing_extensions import Never, Self, Unpack

from langchain_ntk._documents import (
    DIALECT,
    SearchType,
    documents_of,
    options_for,
    with_relevance,
    with_scores,
)
from langchain_ntk._retriever import NTKRetriever, SubjectFrom
from langchain_ntk._splitting import Splitter, to_be_split
from ntk_core import (
    TLS,
    Chunk,
    OptionError,
    Rerank,
    SearchMode,
    ServerOptions,
    Store,
    Subject,
    SyncReport,
    Where,
)
from ntk_core.adapter import (
    DEFAULT_EF,
    AuditHook,
    Checks,
    Consistency,
    Dialect,
    Ids,
    PermissionsFrom,
    SearchOptions,
    TuningOptions,
    Uri,
    arguments,
    check_keywords,
    show,
    zip_columns,
)

Scored = list[tuple[Document, float]]
Metadatas = Iterable[Mapping[str, Any]]


class NTKVectorStore(Store[Document, Document], VectorStore):
    """A LangChain vector store on Milvus, in which every read runs as a subject.

    It has all of `ntk_core.Store`'s methods too, and `help(Store)` explains each option.

    Args:
        embedding: The embedding model.
        uri: A path that ends in .db for Milvus Lite ("./ntk.db"), or a server's URL.
        collection_name: The first write creates it.
        source_key: The metadata key that names a chunk's document. "source" by default.
        models: What the model names in a chain refer to. A cross-encoder may be one.

    Raises:
        OptionError: An option is unknown, or has a bad value.
        ConfigMismatchError: The collection remembers another authorizer, model, analyzer or field.

    Examples:
        >>> store = NTKVectorStore(LocalEmbeddings(), uri="./docs.db")
        >>> store.add_documents([Document("Salary bands", metadata={"allowed_groups": "hr"})])
        >>> store.similarity_search("pay", subject=Subject("alice", ["hr"]))
    """

    dialect: ClassVar[Dialect] = DIALECT

    def __init__(
        self,
        embedding: Embeddings,
        *,
        uri: Uri | None = None,
        token: str | None = None,
        db_name: str | None = None,
        tls: TLS | None = None,
        client: Any = None,
        collection_name: str = "documents",
        timeout: float | None = None,
        authorizer: Checks | None = None,
        default_permissions: Mapping[str, Any] | None = None,
        permissions_from: PermissionsFrom | None = None,
        source_key: str | None = None,
        audit: AuditHook | None = None,
        audit_permissions: bool = False,
        actor: str | None = None,
        embedding_name: str | None = None,
        fields: Mapping[str, Any] | None = None,
        analyzer: str | Mapping[str, Any] | None = None,
        searchable: Mapping[str, float] | Iterable[str] | None = None,
        models: Mapping[str, Any] | None = None,
        rerank: Rerank | None = None,
        consistency_level: Consistency = "Strong",
        ef: int = DEFAULT_EF,
        search_params: Mapping[str, Any] | None = None,
        server: ServerOptions | None = None,
        **unknown: Never,
    ) -> None:
        given = arguments(locals())
        if not hasattr(embedding, "embed_documents") or isinstance(embedding, type):
            raise OptionError(f"embedding must be a LangChain Embeddings; got {show(embedding)}.")
        super().__init__(**given)
        self._embedding = embedding

    @property
    def embeddings(self) -> Embeddings:
        """The embedding model."""
        return self._embedding

    def as_retriever(
        self,
        *,
        search_type: SearchType = "similarity",
        search_kwargs: Mapping[str, Any] | None = None,
        subject: Subject | None = None,
        subject_from: SubjectFrom | None = None,
        filter: Where | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        fetch_k: int | None = None,
        score_key: str | None = None,
        name: str | None = None,
        tags: list[str] | None = None,
        metadata: dict[str, Any] | None = None,
        **options: Unpack[SearchOptions],
    ) -> NTKRetriever:
        """Make a retriever, which takes its subject from each call unless one is bound here.

        The arguments are those of `NTKRetriever`.

        Raises:
            OptionError: An option is unknown. LangChain's own method would drop it silently.

        Examples:
            >>> retriever = store.as_retriever(k=5, mode="hybrid")
            >>> retriever.invoke("pay", {"configurable": {"subject": bob}})
        """
        tags = tags or self._get_retriever_tags()
        return NTKRetriever(self, **arguments(locals()))

    # Writing

    def add_documents(
        self,
        documents: Iterable[Document],
        ids: Ids | None = None,
        *,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """Store documents, replacing any with the same ids. They can be found when this returns.

        Args:
            documents: A list is checked whole before any of it is embedded. An iterator streams.
            ids: One for each, in place of the documents' own.
            subject: Makes them this subject's private uploads, as a view does.
            batch_size: Ignored. LangChain's `index()` sends it.
            actor: Who is doing this, for the audit event.

        Returns:
            Their ids.

        Raises:
            MissingPermissionsError: A document does not say who may read it.
            NTKError: As for `add`. After any failure, `.stored` has the ids that were stored.

        Examples:
            >>> store.add_documents([Document("Pay day", metadata={"allowed_groups": "*"})])
        """
        return self.add(self._with_ids(documents, ids, unknown), subject=subject, actor=actor)

    async def aadd_documents(
        self,
        documents: Iterable[Document],
        ids: Ids | None = None,
        *,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """The async form of `add_documents`, with the same arguments, result and errors."""
        return await self.aadd(
            self._with_ids(documents, ids, unknown), subject=subject, actor=actor
        )

    def add_texts(
        self,
        texts: Iterable[str],
        metadatas: Metadatas | None = None,
        *,
        ids: Ids | None = None,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """Store texts, as `add_documents` stores documents, with the same result and errors.

        Args:
            texts: The chunks' texts.
            metadatas: The metadata of each, with its permissions.
            ids: One for each. Without them, each gets a new one.
            subject: Makes them this subject's private uploads, as a view does.
            batch_size: Ignored.
            actor: Who is doing this, for the audit event.
        """
        return self.add(
            _as_chunks(texts, None, metadatas, ids, unknown), subject=subject, actor=actor
        )

    async def aadd_texts(
        self,
        texts: Iterable[str],
        metadatas: Metadatas | None = None,
        *,
        ids: Ids | None = None,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """The async form of `add_texts`, with the same arguments, result and errors."""
        return await self.aadd(
            _as_chunks(texts, None, metadatas, ids, unknown), subject=subject, actor=actor
        )

    def add_embeddings(
        self,
        texts: Iterable[str],
        embeddings: Iterable[Sequence[float]] | None,
        metadatas: Metadatas | None = None,
        *,
        ids: Ids | None = None,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """Store texts as `add_texts` does, with the `embeddings` that you have for them."""
        return self.add(
            _as_chunks(texts, embeddings, metadatas, ids, unknown), subject=subject, actor=actor
        )

    async def aadd_embeddings(
        self,
        texts: Iterable[str],
        embeddings: Iterable[Sequence[float]] | None,
        metadatas: Metadatas | None = None,
        *,
        ids: Ids | None = None,
        subject: Subject | None = None,
        batch_size: int | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """The async form of `add_embeddings`, with the same arguments, result and errors."""
        return await self.aadd(
            _as_chunks(texts, embeddings, metadatas, ids, unknown), subject=subject, actor=actor
        )

    def sync(
        self,
        documents: Iterable[Document],
        *,
        delete_missing: bool,
        where: Where | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        splitter: Splitter | None = None,
        actor: str | None = None,
    ) -> SyncReport:
        """Make the store match these documents. Only new text is embedded.

        `help(Store.sync)` has the order of its steps, and its errors.

        Args:
            documents: Chunks, or with `splitter` whole documents, from a list or a stream. Those
                with the same source, such as the pages of a PDF, are one document.
            delete_missing: Whether to delete the stored documents that are not in the input.
            where: Sync only this part of the store. With tenants, `delete_missing` needs it.
            folders: As for `set_folders`. Given here, they change in step with the documents.
            dry_run: Only report what would happen.
            splitter: Any text splitter. Each chunk keeps all of its document's metadata.
            actor: Who is doing this, for the audit event.

        Returns:
            The sources, by what became of them, and how many strings were embedded.

        Examples:
            >>> store.sync(loader.lazy_load(), splitter=splitter, delete_missing=True)
        """
        items = to_be_split(documents, splitter)
        return super().sync(
            items,
            delete_missing=delete_missing,
            where=where,
            folders=folders,
            dry_run=dry_run,
            actor=actor,
        )

    async def async_sync(
        self,
        documents: Iterable[Document],
        *,
        delete_missing: bool,
        where: Where | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        splitter: Splitter | None = None,
        actor: str | None = None,
    ) -> SyncReport:
        """The async form of `sync`, with the same arguments, result and errors."""
        items = to_be_split(documents, splitter)
        return await super().async_sync(
            items,
            delete_missing=delete_missing,
            where=where,
            folders=folders,
            dry_run=dry_run,
            actor=actor,
        )

    def delete(
        self,
        ids: Ids | None = None,
        *,
        filter: Where | None = None,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> bool:
        """Delete chunks by id, by filter, or where both hold. Unknown ids are ignored.

        Args:
            ids: One id or several.
            filter: A condition on metadata.
            subject: Deletes only this subject's uploads, as a view does.
            actor: Who is doing this, for the audit event.

        Returns:
            True, which is what LangChain's `index()` looks for.

        Raises:
            OptionError: Neither ids nor a filter is given.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: A subject asked to delete a shared chunk.
        """
        check_keywords(unknown, "option", ("filter", "subject"))
        super().delete(ids, filter=filter, subject=subject, actor=actor)
        return True

    async def adelete(
        self,
        ids: Ids | None = None,
        *,
        filter: Where | None = None,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> bool:
        """The async form of `delete`, with the same arguments, result and errors."""
        check_keywords(unknown, "option", ("filter", "subject"))
        await super().adelete(ids, filter=filter, subject=subject, actor=actor)
        return True

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        embedding: Embeddings,
        metadatas: Metadatas | None = None,
        *,
        ids: Ids | None = None,
        **options: Any,
    ) -> Self:
        """Open a store with the constructor's `options`, call `add_texts`, and return the store."""
        store = cls(embedding, **options)
        store.add_texts(texts, metadatas, ids=ids)
        return store

    # Reading

    def get_by_ids(
        self, ids: Sequence[str], /, *, subject: Subject | None = None
    ) -> list[Document]:
        """Fetch the documents with these ids that the subject may read.

        A hidden id is left out, just as an unknown one is.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        return self.get([] if ids is None else ids, subject=subject)

    async def aget_by_ids(
        self, ids: Sequence[str], /, *, subject: Subject | None = None
    ) -> list[Document]:
        """The async form of `get_by_ids`, with the same arguments, result and errors."""
        return await self.aget([] if ids is None else ids, subject=subject)

    def similarity_search(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """Search what the subject may read.

        Args:
            query: The text to search for.
            k: How many documents to return.
            subject: Who is asking. A view supplies it.
            filter: A condition on metadata, such as `{"year": {"$gte": 2024}}`.
            mode: By "vector", by "keyword", or "hybrid".
            rerank: A chain that reorders the candidates.
            **options: Any other option of `find`, such as `offset` or `alpha`.

        Returns:
            The documents, best first, without their permissions.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
            InputError: An option, the filter or the chain is bad.

        Examples:
            >>> store.similarity_search("parental leave", k=5, subject=bob, mode="hybrid")
        """
        return documents_of(self.find(**_find_arguments(locals())))

    async def asimilarity_search(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """The async form of `similarity_search`, with the same arguments, result and errors."""
        return documents_of(await self.afind(**_find_arguments(locals())))

    def similarity_search_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """Search by an `embedding` that you have, and return the best documents.

        The other arguments, and the errors, are those of `similarity_search`.
        """
        return documents_of(self.find(**_find_arguments(locals())))

    async def asimilarity_search_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """The async form of `similarity_search_by_vector`."""
        return documents_of(await self.afind(**_find_arguments(locals())))

    def similarity_search_with_score(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """Search as `similarity_search` does, with the same arguments and errors.

        Returns:
            Each document with its raw score: cosine, BM25, RRF or a chain's. Higher is better.
        """
        return with_scores(self.find(**_find_arguments(locals())))

    async def asimilarity_search_with_score(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """The async form of `similarity_search_with_score`."""
        return with_scores(await self.afind(**_find_arguments(locals())))

    def similarity_search_with_score_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """Search by an `embedding` that you have, and return each document with its raw score.

        The other arguments, and the errors, are those of `similarity_search`.
        """
        return with_scores(self.find(**_find_arguments(locals())))

    async def asimilarity_search_with_score_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """The async form of `similarity_search_with_score_by_vector`."""
        return with_scores(await self.afind(**_find_arguments(locals())))

    def similarity_search_with_relevance_scores(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """Search as `similarity_search` does, with the same arguments and errors.

        Returns:
            Each document with a relevance in 0..1 that never rises down the list.
        """
        return with_relevance(self.find(**_find_arguments(locals())))

    async def asimilarity_search_with_relevance_scores(
        self,
        query: str,
        k: int = 4,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> Scored:
        """The async form of `similarity_search_with_relevance_scores`."""
        return with_relevance(await self.afind(**_find_arguments(locals())))

    def max_marginal_relevance_search(
        self,
        query: str,
        k: int = 4,
        fetch_k: int = 20,
        lambda_mult: float = 0.5,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """Return `k` varied documents out of the `fetch_k` best that the subject may read.

        `lambda_mult` runs from 0 (all variety) to 1 (all relevance).
        The other arguments, and the errors, are those of `similarity_search`.
        """
        return documents_of(self.find(**_find_arguments(locals(), "mmr")))

    async def amax_marginal_relevance_search(
        self,
        query: str,
        k: int = 4,
        fetch_k: int = 20,
        lambda_mult: float = 0.5,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """The async form of `max_marginal_relevance_search`."""
        return documents_of(await self.afind(**_find_arguments(locals(), "mmr")))

    def max_marginal_relevance_search_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        fetch_k: int = 20,
        lambda_mult: float = 0.5,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """Search as `max_marginal_relevance_search` does, by an `embedding` that you have."""
        return documents_of(self.find(**_find_arguments(locals(), "mmr")))

    async def amax_marginal_relevance_search_by_vector(
        self,
        embedding: Sequence[float],
        k: int = 4,
        fetch_k: int = 20,
        lambda_mult: float = 0.5,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[TuningOptions],
    ) -> list[Document]:
        """The async form of `max_marginal_relevance_search_by_vector`."""
        return documents_of(await self.afind(**_find_arguments(locals(), "mmr")))

    def search(
        self,
        query: str,
        search_type: SearchType,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        fetch_k: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[Document]:
        """Search as `search_type` says: "similarity", "similarity_score_threshold" or "mmr".

        The other arguments, and the errors, are those of `similarity_search`.
        """
        return documents_of(self.find(**_find_arguments(locals(), search_type)))

    async def asearch(
        self,
        query: str,
        search_type: SearchType,
        *,
        subject: Subject | None = None,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        fetch_k: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> list[Document]:
        """The async form of `search`, with the same arguments, result and errors."""
        return documents_of(await self.afind(**_find_arguments(locals(), search_type)))

    def _with_ids(self, documents: Any, ids: Any, unknown: Mapping[str, Any]) -> Iterable[Any]:
        def chunk(document: Any, id: Any) -> Chunk:
            made = self.dialect.to_chunk(document, self)
            return made if id is None else Chunk(id, made.text, made.metadata)

        check_keywords(unknown, "option", ("ids", "subject"))
        return zip_columns(chunk, documents, ids=ids)


def _as_chunks(
    texts: Any, vectors: Any, metadatas: Any, ids: Any, unknown: Mapping[str, Any]
) -> Iterable[Any]:
    def chunk(text: str, id: Any, metadata: Any, vector: Any) -> Chunk:
        return Chunk(id, text, {} if metadata is None else metadata, vector)

    check_keywords(unknown, "option", ("ids", "metadatas", "subject"))
    return zip_columns(chunk, texts, ids=ids, metadatas=metadatas, embeddings=vectors)


def _find_arguments(names: Mapping[str, Any], search_type: str = "similarity") -> dict[str, Any]:
    """From the `locals()` of one of LangChain's search methods to the arguments of `find`."""
    given = arguments(names, "query", "embedding", "search_type")
    if "embedding" in names:
        given["vector"] = names["embedding"]
    return {"query": names.get("query"), **options_for(search_type, given)}
