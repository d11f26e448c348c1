"""LlamaIndex's vector store interface, on top of `Store`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.schema import BaseNode, TransformComponent
from llama_index.core.vector_stores.types import (
    BasePydanticVectorStore,
    VectorStoreQuery,
    VectorStoreQueryResult,
)
from typing_extensions import Never, Self, Unpack

from llamaindex_ntk._embedding import embedder_for
from llamaindex_ntk._filters import Filters, to_filter
from llamaindex_ntk._nodes import to_chunk, to_node
from llamaindex_ntk._queries import QueryOptions, find_arguments, to_scorer
from llamaindex_ntk._transforming import to_be_transformed
from ntk_core import TLS, Rerank, Results, SearchMode, ServerOptions, Store, Subject, SyncReport
from ntk_core.adapter import (
    DEFAULT_EF,
    SOURCE_KEY,
    AuditHook,
    Checks,
    Consistency,
    Dialect,
    Ids,
    PermissionsFrom,
    Uri,
    arguments,
    check_keywords,
    chunk_id,
)


# Pydantic must come before a generic base. So where both have a method, this class picks.
class NTKVectorStore(BasePydanticVectorStore, Store[BaseNode, BaseNode]):
    """A LlamaIndex vector store on Milvus, in which every read runs as a subject.

    It has all of `ntk_core.Store`'s methods too, and `help(Store)` explains each option.

    Args:
        embed_model: For the store's own methods that take text, such as `find`, and for nodes
            without an embedding. `Settings.embed_model` by default. An index embeds for itself.
        uri: A path that ends in .db for Milvus Lite ("./ntk.db"), or a server's URL.
        collection_name: The first write creates it.
        source_key: The metadata key that names a node's document, in place of its `ref_doc_id`.

    Raises:
        OptionError: An option is unknown, or has a bad value.
        ConfigMismatchError: The collection remembers another authorizer, model, analyzer or field.

    Examples:
        >>> store = NTKVectorStore(uri="./docs.db", embed_model=LocalEmbedding())
        >>> store.add([TextNode(text="Salary bands", metadata={"allowed_groups": "hr"})])
        >>> NTKRetriever(store, subject=Subject("alice", ["hr"])).retrieve("pay")
    """

    stores_text: bool = True
    dialect: ClassVar[Dialect] = Dialect(SOURCE_KEY, to_chunk, to_node, to_filter, to_scorer)

    def __init__(
        self,
        *,
        embed_model: BaseEmbedding | None = None,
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
        options = arguments(locals(), "embed_model")
        BasePydanticVectorStore.__init__(self, stores_text=True)
        Store.__init__(self, embedder_for(embed_model), **options)
        self._has_own_model = embed_model is not None

    @classmethod
    def class_name(cls) -> str:
        """The name under which LlamaIndex knows this class."""
        return "NTKVectorStore"

    @property
    def client(self) -> Any:
        """The `MilvusClient`, which checks nothing. A subject's view has None."""
        return super(BasePydanticVectorStore, self).client

    def add(
        self,
        nodes: Iterable[BaseNode],
        *,
        subject: Subject | None = None,
        show_progress: bool = False,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """Store nodes, replacing those with the same ids and older versions of their documents.

        Args:
            nodes: A list is checked whole before any of it is stored. An iterator streams.
            subject: Makes them this subject's private uploads, as a view does.
            show_progress: Ignored. An index passes its own keywords on to here.
            actor: Who is doing this, for the audit event.

        Returns:
            Their ids.

        Raises:
            MissingPermissionsError: A node does not say who may read it.
            InvalidPermissionsError: A node was embedded with its permissions in its text.
            NTKError: After any failure, `.stored` has the ids that were stored.
        """
        check_keywords(unknown, "option", ("subject",))
        return Store.add(self, nodes, subject=subject, actor=actor)

    async def async_add(
        self,
        nodes: Iterable[BaseNode],
        *,
        subject: Subject | None = None,
        show_progress: bool = False,
        actor: str | None = None,
        **unknown: Never,
    ) -> list[str]:
        """The async form of `add`, with the same arguments, result and errors."""
        check_keywords(unknown, "option", ("subject",))
        return await self.aadd(nodes, subject=subject, actor=actor)

    def sync(
        self,
        documents: Iterable[BaseNode],
        *,
        delete_missing: bool,
        where: Filters | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        transformations: Sequence[TransformComponent] | None = None,
        actor: str | None = None,
    ) -> SyncReport:
        """Make the store match these documents. Only new text is embedded.

        `help(Store.sync)` has the order of its steps, and its errors. Readers make new ids on
        each run, so give the store a `source_key` such as "file_path" to keep documents' names.

        Args:
            documents: From a list or a stream. Nodes that are already split are taken as they are.
            delete_missing: Whether to delete the stored documents that are not in the input.
            where: Sync only this part of the store. With tenants, `delete_missing` needs it.
            folders: As for `set_folders`. Given here, they change in step with the documents.
            dry_run: Only report what would happen.
            transformations: `Settings.transformations` by default. They run on each new or edited
                document apart, with its permissions taken out. An embedding model among them is
                used in place of the store's.
            actor: Who is doing this, for the audit event.

        Returns:
            The sources, by what became of them, and how many strings were embedded.

        Examples:
            >>> store.sync(reader.load_data(), transformations=[splitter], delete_missing=True)
        """
        store, items = to_be_transformed(self, documents, transformations)
        return Store.sync(
            store,
            items,
            delete_missing=delete_missing,
            where=to_filter(where),
            folders=folders,
            dry_run=dry_run,
            actor=actor,
        )

    async def async_sync(
        self,
        documents: Iterable[BaseNode],
        *,
        delete_missing: bool,
        where: Filters | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        transformations: Sequence[TransformComponent] | None = None,
        actor: str | None = None,
    ) -> SyncReport:
        """The async form of `sync`, with the same arguments, result and errors."""
        store, items = to_be_transformed(self, documents, transformations)
        return await Store.async_sync(
            store,
            items,
            delete_missing=delete_missing,
            where=to_filter(where),
            folders=folders,
            dry_run=dry_run,
            actor=actor,
        )

    def delete(
        self,
        ref_doc_id: str,
        *,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> None:
        """Delete all nodes of a source document. An unknown id is ignored.

        Args:
            ref_doc_id: The document's id.
            subject: Deletes this subject's upload of that id, as a view does.
            actor: Who is doing this, for the audit event.

        Raises:
            ForbiddenError: Several tenants have such a document, or it is not the caller's.
        """
        check_keywords(unknown, "option", ("subject",))
        self._writing_as(subject).replace_source(
            chunk_id(ref_doc_id), [], key=SOURCE_KEY, actor=actor
        )

    async def adelete(
        self,
        ref_doc_id: str,
        *,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> None:
        """The async form of `delete`, with the same arguments, result and errors."""
        check_keywords(unknown, "option", ("subject",))
        await self._writing_as(subject).areplace_source(
            chunk_id(ref_doc_id), [], key=SOURCE_KEY, actor=actor
        )

    def delete_nodes(
        self,
        node_ids: Ids | None = None,
        filters: Filters | None = None,
        *,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> None:
        """Delete nodes by id, by filter, or where both hold. Unknown ids are ignored.

        Args:
            node_ids: One id or several.
            filters: `MetadataFilters`, or one of ntk's own.
            subject: Deletes only this subject's uploads, as a view does.
            actor: Who is doing this, for the audit event.

        Raises:
            OptionError: Neither ids nor a filter is given.
            FilterError: The filter is empty, or negates a key that no node has.
            ForbiddenError: A subject asked to delete a shared node.
        """
        check_keywords(unknown, "option", ("subject",))
        Store.delete(self, node_ids, filter=to_filter(filters), subject=subject, actor=actor)

    async def adelete_nodes(
        self,
        node_ids: Ids | None = None,
        filters: Filters | None = None,
        *,
        subject: Subject | None = None,
        actor: str | None = None,
        **unknown: Never,
    ) -> None:
        """The async form of `delete_nodes`, with the same arguments, result and errors."""
        check_keywords(unknown, "option", ("subject",))
        await Store.adelete(self, node_ids, filter=to_filter(filters), subject=subject, actor=actor)

    def clear(self, *, actor: str | None = None) -> None:
        """Delete every node. On a subject's view: every node that the subject uploaded."""
        Store.clear(self, actor=actor)

    async def aclear(self, *, actor: str | None = None) -> None:
        """The async form of `clear`, with the same arguments, result and errors."""
        await Store.aclear(self, actor=actor)

    def get_nodes(
        self,
        node_ids: Ids | None = None,
        filters: Filters | None = None,
        *,
        subject: Subject | None = None,
    ) -> list[BaseNode]:
        """Fetch nodes by id, by filter, or where both hold.

        Args:
            node_ids: One id or several. With None, all that pass the filters.
            filters: `MetadataFilters`, or one of ntk's own.
            subject: Who is asking. A view supplies it.

        Returns:
            Those that the subject may read. A hidden id is left out, just as an unknown one is.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        return self.get(node_ids, to_filter(filters), subject=subject)

    async def aget_nodes(
        self,
        node_ids: Ids | None = None,
        filters: Filters | None = None,
        *,
        subject: Subject | None = None,
    ) -> list[BaseNode]:
        """The async form of `get_nodes`, with the same arguments, result and errors."""
        return await self.aget(node_ids, to_filter(filters), subject=subject)

    def query(
        self,
        query: VectorStoreQuery,
        *,
        subject: Subject | None = None,
        filter: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[QueryOptions],
    ) -> VectorStoreQueryResult:
        """Search for an index, whose `vector_store_kwargs` arrive here as keywords.

        Args:
            query: What the index asks for.
            subject: Who is asking. A view supplies it.
            filter: Added to the query's own.
            mode: In place of the query's mode.
            rerank: A chain that reorders the candidates.
            **options: Any other option of `find`, and LlamaIndex's for MMR.

        Returns:
            The nodes that the subject may read, best first, with their relevance in 0..1.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
            InputError: An option, the filter or the chain is bad.
        """
        given = arguments(locals(), "query")
        return self._result(self.find(**find_arguments(query, given)))

    async def aquery(
        self,
        query: VectorStoreQuery,
        *,
        subject: Subject | None = None,
        filter: Filters | None = None,
        mode: SearchMode | None = None,
        rerank: Rerank | None = None,
        **options: Unpack[QueryOptions],
    ) -> VectorStoreQueryResult:
        """The async form of `query`, with the same arguments, result and errors."""
        given = arguments(locals(), "query")
        return self._result(await self.afind(**find_arguments(query, given)))

    def __repr__(self) -> str:
        return Store.__repr__(self)

    __str__ = __repr__

    def __reduce__(self) -> NoReturn:
        Store.__reduce__(self)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> NoReturn:
        Store.__reduce__(self)

    def _writing_as(self, subject: Subject | None) -> Self:
        return self if subject is None else self.for_subject(subject)

    def _result(self, results: Results) -> VectorStoreQueryResult:
        nodes = [to_node(hit, self) for hit in results]
        return VectorStoreQueryResult(nodes, list(results.relevance), [hit.id for hit in results])
