"""`Store`: the whole product, without a framework. This file is its signatures and their docs."""

from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from datetime import date
from typing import Any, ClassVar, Generic, NoReturn, TypeAlias
from uuid import UUID

from typing_extensions import Never, Self, TypeVar, Unpack

from ntk_core._access.audit import AuditHook
from ntk_core._access.authorizers import Checks
from ntk_core._access.gate import Gate
from ntk_core._access.given import folder_name
from ntk_core._access.policy import PermissionsFrom
from ntk_core._access.readers import Readers
from ntk_core._access.subject import Reader, Subject, Unrestricted, agreed_subject, required_subject
from ntk_core._access.why import Verdict
from ntk_core._checks import is_text
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.vectors import Embedder
from ntk_core._errors import ForbiddenError, OptionError, show
from ntk_core._filters import EVERYTHING, Where
from ntk_core._flow import Flow, arun, at_once, run, wait
from ntk_core._milvus.collection import Collection as MilvusCollection
from ntk_core._milvus.layout import DEFAULT_EF, Consistency
from ntk_core._milvus.server_options import TLS, ServerOptions
from ntk_core._query.display.sources import SourceList
from ntk_core._query.parse.options import SearchOptions
from ntk_core._query.request import Fusion, SearchMode
from ntk_core._query.results import Comparison, Results
from ntk_core._rerank.parse import Rerank
from ntk_core._store import reads, writes
from ntk_core._store.dialect import Dialect
from ntk_core._store.options import Setup, Uri, arguments, open_setup, policy_of
from ntk_core._store.writes import Keep
from ntk_core._write import add, delete, erase, folders
from ntk_core._write.authorizer import change_authorizer
from ntk_core._write.drafts import OneByOne, zip_columns
from ntk_core._write.sync.report import SyncReport
from ntk_core._write.sync.survey import Unsplit
from ntk_core._write.writer import Writer, in_one_step

T = TypeVar("T")
Written = TypeVar("Written", default=Chunk)
Read = TypeVar("Read", default=Hit)
Ids: TypeAlias = str | int | UUID | Iterable[str | int | UUID]
Names: TypeAlias = str | Collection[str]
Moment: TypeAlias = date | str | float


class Store(Generic[Written, Read]):
    """A Milvus collection in which every read runs as a subject.

    The store itself writes, and cannot read. A *view* is the store with a reader: see
    `for_subject` and `unrestricted`. Each method that calls Milvus has an async form.

    Args:
        embedding: A function from a text to its vector, an `Embedder`, or an object with
            `embed_query` and `embed_documents`. Without one, pass vectors yourself.
        uri: A path that ends in .db for Milvus Lite ("./ntk.db"), or a server's URL.
        token: For a server.
        db_name: A server's database.
        tls: For a server with a private certificate authority, or one that asks for a client's.
        client: A `MilvusClient` of your own, in place of the four above.
        collection_name: The first write creates it.
        timeout: Seconds for each call to Milvus: 30 on a server, and 600 on Lite.
        authorizer: Who reads what. `MetadataACLAuthorizer()` by default.
        default_permissions: For new chunks that name none. Its deny lists are added to all.
        permissions_from: A function from a chunk's metadata to its permissions, for a loader
            that writes them in a shape of its own.
        source_key: The metadata key that names a chunk's document.
        audit: A function that gets an `AuditEvent` for each read, refusal and change of access.
        audit_permissions: Whether the events of changes have the permissions before and after.
        actor: Who makes the changes that name nobody else, for those events.
        embedding_name: The name to know the model by, in place of the one that it declares.
        fields: The metadata that chains and sorts may read: `{"views": int, "at": date | None}`.
        analyzer: A language to stem ("english"), "standard" for none, or a server's parameters.
        searchable: Metadata that keyword search also reads, with weights: `{"title": 2}`.
        models: What the model names in a chain refer to.
        rerank: The chain for searches that name none.
        consistency_level: On a server. Below "Strong", a revocation may take seconds to hold.
        ef: On a server, how widely HNSW searches.
        search_params: More search parameters for a server.
        server: The index, shards and partitions of a collection that is made on a server.

    Raises:
        OptionError: An option is unknown, or has a bad value.
        ConfigMismatchError: The collection remembers another authorizer, model, analyzer or field.
        MilvusError: Milvus cannot be reached, or another process has the Lite folder open.

    Examples:
        >>> store = Store(embed, uri="./docs.db")
        >>> store.add([Chunk("bands", "Salary bands", {"allowed_groups": "hr"})])
        >>> store.find("pay", subject=Subject("alice", ["hr"]))
    """

    dialect: ClassVar[Dialect] = Dialect()

    def __init__(
        self,
        embedding: Embedder | Callable[[str], Any] | object | None = None,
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
        options = arguments(locals(), "embedding")
        self._setup = open_setup(embedding, self.dialect, options)
        self._reader: Reader | None = None

    # Views

    def for_subject(self, subject: Subject) -> Self:
        """Make a view that reads as this subject, and writes only their private uploads.

        It is cheap, and can be neither rebound nor widened.

        Raises:
            SubjectConflictError: This is already another subject's view.
        """
        return self._viewed_by(required_subject(self._subject, required_subject(subject)))

    def unrestricted(self) -> Self:
        """Make the one kind of view that reads everything, permissions included.

        Raises:
            ForbiddenError: This is a subject's view.
        """
        self._refuse_on_view("be widened")
        return self._viewed_by(Unrestricted.READER)

    # Reading

    def find(
        self,
        query: str | None,
        *,
        subject: Subject | None = None,
        k: int = 4,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        offset: int = 0,
        alpha: float | None = None,
        fusion: Fusion | None = None,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """Search what the subject may read.

        Args:
            query: The text to search for. It may be None if `vector` is given.
            subject: Who is asking. A view supplies it.
            k: How many hits to return.
            filter: A condition on metadata, such as `{"year": {"$gte": 2024}}`.
            mode: By "vector", by "keyword", or "hybrid": both, fused.
            rerank: A recipe, a model or a chain that reorders the candidates. `[]` turns the
                store's own off.
            offset: How many hits to skip.
            alpha: In hybrid mode, from 0 (all keyword) to 1 (all vector). 0.5 by default.
            fusion: In hybrid mode, by reciprocal rank ("rrf") or by min-max scaled "score".
            candidates: How many hits a chain, fusion or MMR ranks. 100 by default.
            vector_candidates: In hybrid mode, how many hits the vector search finds.
            keyword_candidates: The same for the keyword search.
            score_threshold: The least cosine similarity, applied before any chain.
            min_relevance: The least relevance in 0..1, applied after the chain.
            group_by: A metadata key. With "source", the `k` hits are of different documents.
            group_size: How many hits one value of `group_by` may have.
            neighbors: How many readable chunks on either side join each hit's text.
            lambda_mult: Turns on MMR, from 0 (all variety) to 1 (all relevance).
            vector: The query's embedding, if you have it.

        Returns:
            The hits, best first. They draw themselves in a notebook.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
            SubjectConflictError: The two name different subjects.
            InputError: An option, the filter or the chain is bad. The subclass says which.

        Examples:
            >>> store.find("parental leave", subject=bob, mode="hybrid", k=5)
        """
        return run(self._search(query, arguments(locals(), "query")))

    async def afind(
        self,
        query: str | None,
        *,
        subject: Subject | None = None,
        k: int = 4,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        offset: int = 0,
        alpha: float | None = None,
        fusion: Fusion | None = None,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """The async form of `find`, with the same arguments, result and errors."""
        return await arun(self._search(query, arguments(locals(), "query")))

    def explain(
        self,
        query: str | None,
        *,
        subject: Subject | None = None,
        k: int = 4,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        offset: int = 0,
        alpha: float | None = None,
        fusion: Fusion | None = None,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """Search as `find` does, with the same arguments and errors, and say how it went.

        Returns:
            The hits, with the plan in `.explanation`. Each hit's `.scores` has its rank and score
            in each search, and the columns that a chain computed.
        """
        return run(self._search(query, arguments(locals(), "query"), is_explained=True))

    async def aexplain(
        self,
        query: str | None,
        *,
        subject: Subject | None = None,
        k: int = 4,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        offset: int = 0,
        alpha: float | None = None,
        fusion: Fusion | None = None,
        candidates: int | None = None,
        vector_candidates: int | None = None,
        keyword_candidates: int | None = None,
        score_threshold: float | None = None,
        min_relevance: float | None = None,
        group_by: str | None = None,
        group_size: int = 1,
        neighbors: int = 0,
        lambda_mult: float | None = None,
        vector: Any = None,
        **unknown: Never,
    ) -> Results:
        """The async form of `explain`, with the same arguments, result and errors."""
        return await arun(self._search(query, arguments(locals(), "query"), is_explained=True))

    def find_and_rerank(
        self,
        command: Mapping[str, Any],
        subject: Subject | None = None,
        rerank: Rerank | None = None,
    ) -> Results:
        """Run a search that is given as JSON-ready data.

        Args:
            command: Up to three keys: "filter", "sort" and "options".
            subject: Who is asking. It is never part of the command.
            rerank: A chain, in place of the store's own.

        Returns:
            The hits, best first.

        Raises:
            SortError: The sort is malformed. Otherwise, as for `find`.

        Examples:
            >>> store.find_and_rerank({"sort": {"$hybrid": "pay"}, "options": {"limit": 5}}, bob)
        """
        return run(self._command(command, subject, rerank))

    async def afind_and_rerank(
        self,
        command: Mapping[str, Any],
        subject: Subject | None = None,
        rerank: Rerank | None = None,
    ) -> Results:
        """The async form of `find_and_rerank`, with the same arguments, result and errors."""
        return await arun(self._command(command, subject, rerank))

    def count(self, filter: Where | None = None, *, subject: Subject | None = None) -> int:
        """Count the chunks that the subject may read. Each is checked, as in a scan.

        Args:
            filter: Count only the chunks that pass it.
            subject: Who is asking. A view supplies it.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        return run(self._count(filter, subject))

    async def acount(self, filter: Where | None = None, *, subject: Subject | None = None) -> int:
        """The async form of `count`, with the same arguments, result and errors."""
        return await arun(self._count(filter, subject))

    def sources(self, filter: Where | None = None, *, subject: Subject | None = None) -> SourceList:
        """List the documents of which the subject may read at least one chunk.

        Args:
            filter: Only chunks that pass it count.
            subject: Who is asking. A view supplies it.

        Returns:
            Their names, sorted. In a notebook they are a table, with counts of chunks.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        return run(self._sources(filter, subject))

    async def asources(
        self, filter: Where | None = None, *, subject: Subject | None = None
    ) -> SourceList:
        """The async form of `sources`, with the same arguments, result and errors."""
        return await arun(self._sources(filter, subject))

    def get(
        self, ids: Ids | None = None, filter: Where | None = None, *, subject: Subject | None = None
    ) -> list[Read]:
        """Fetch chunks by id, by filter, or where both hold.

        Args:
            ids: One id or several. With None, all that pass the filter.
            filter: A condition on metadata.
            subject: Who is asking. A view supplies it.

        Returns:
            Those that the subject may read. A hidden id is left out, just as an unknown one is.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        return run(self._get(ids, filter, subject))

    async def aget(
        self, ids: Ids | None = None, filter: Where | None = None, *, subject: Subject | None = None
    ) -> list[Read]:
        """The async form of `get`, with the same arguments, result and errors."""
        return await arun(self._get(ids, filter, subject))

    def scan(
        self, filter: Where | None = None, *, subject: Subject | None = None
    ) -> Iterator[Read]:
        """Go through every chunk that the subject may read, fetching a page at a time.

        Args:
            filter: Give only the chunks that pass it.
            subject: Who is asking. A view supplies it.

        Returns:
            An iterator, in order of id.

        Raises:
            MissingSubjectError: Neither the call nor the view has a subject.
        """
        next_page = self._pages(filter, subject)
        pages = iter(lambda: run(next_page()), None)
        return (self.dialect.from_hit(hit, self) for page in pages for hit in page)

    def ascan(
        self, filter: Where | None = None, *, subject: Subject | None = None
    ) -> AsyncIterator[Read]:
        """The form of `scan` for `async for`, with the same arguments and errors."""
        next_page = self._pages(filter, subject)

        async def items() -> AsyncIterator[Read]:
            while (page := await arun(next_page())) is not None:
                for hit in page:
                    yield self.dialect.from_hit(hit, self)

        return items()

    # Writing

    def add(
        self, chunks: Iterable[Written], *, subject: Subject | None = None, actor: str | None = None
    ) -> list[str]:
        """Store chunks, replacing any with the same ids. They can be found when this returns.

        Args:
            chunks: A list is checked whole before any of it is embedded. An iterator streams.
            subject: Makes them this subject's private uploads, as a view does.
            actor: Who is doing this, for the audit event.

        Returns:
            Their ids.

        Raises:
            MissingPermissionsError: A chunk does not say who may read it.
            InputError: A chunk is bad in some other way. The message names it.
            NTKError: After any failure, `.stored` has the ids that were stored.

        Examples:
            >>> store.add([Chunk("day", "Pay day is the 25th.", {"allowed_groups": "*"})])
        """
        return run(add.add(self._by(actor)._writer(subject), self._chunks(chunks)))

    async def aadd(
        self, chunks: Iterable[Written], *, subject: Subject | None = None, actor: str | None = None
    ) -> list[str]:
        """The async form of `add`, with the same arguments, result and errors."""
        return await arun(add.add(self._by(actor)._writer(subject), self._chunks(chunks)))

    def sync(
        self,
        documents: Iterable[Written],
        *,
        delete_missing: bool,
        where: Where | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        actor: str | None = None,
    ) -> SyncReport:
        """Make the store match these chunks, document by document. Only new text is embedded.

        Nothing is written until all the input has been read and checked. Permissions are then
        narrowed before anything is embedded. After an interruption, call it again.

        Args:
            documents: All chunks of each document, in any order, from a list or a stream. Each
                names its source. Uploads, and stored chunks with no source, are left alone.
            delete_missing: Whether to delete the stored documents that are not in the input.
            where: Sync only this part of the store. With tenants, `delete_missing` needs it.
            folders: As for `set_folders`. Given here, they change in step with the documents.
            dry_run: Only report what would happen.
            actor: Who is doing this, for the audit event.

        Returns:
            The sources, by what became of them, and how many strings were embedded.

        Raises:
            ChunkError: A chunk has no source or lies outside `where`, or the input is empty and
                `delete_missing` is set. Nothing is changed.
            ForbiddenError: This is a subject's view.
            InputError: As for `add`. Nothing is changed.

        Examples:
            >>> store.sync(chunks, delete_missing=True).permissions_changed
            ['pay.md']
        """
        return run(self._by(actor)._sync(documents, delete_missing, where, folders, dry_run))

    async def async_sync(
        self,
        documents: Iterable[Written],
        *,
        delete_missing: bool,
        where: Where | None = None,
        folders: Mapping[str, Mapping[str, Any]] | None = None,
        dry_run: bool = False,
        actor: str | None = None,
    ) -> SyncReport:
        """The async form of `sync`, with the same arguments, result and errors."""
        return await arun(self._by(actor)._sync(documents, delete_missing, where, folders, dry_run))

    def replace_source(
        self,
        source: Any,
        documents: Iterable[Written],
        *,
        key: str | None = None,
        where: Where | None = None,
        actor: str | None = None,
    ) -> list[str]:
        """Store these as the whole of one document, and delete every older chunk of it.

        Only new text is embedded, and changes by hand carry over. Chunks that name no
        permissions take the old ones'.

        Args:
            source: The document's name.
            documents: Its new chunks. With none, the document is deleted.
            key: The metadata key that holds the name, if not the store's `source_key`.
            where: Narrows which chunks are the document's, as to one tenant.
            actor: Who is doing this, for the audit event.

        Returns:
            The new chunks' ids.

        Raises:
            ForbiddenError: Another tenant's document has this name too; say whose with `where`.
            InputError: As for `add`. Nothing is then deleted.
        """
        return run(self._by(actor)._replace_source(source, documents, key, where))

    async def areplace_source(
        self,
        source: Any,
        documents: Iterable[Written],
        *,
        key: str | None = None,
        where: Where | None = None,
        actor: str | None = None,
    ) -> list[str]:
        """The async form of `replace_source`, with the same arguments, result and errors."""
        return await arun(self._by(actor)._replace_source(source, documents, key, where))

    def update_metadata(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        missing_ok: bool = False,
        **values: Any,
    ) -> int:
        """Change metadata, but not permissions or the source. Nothing is embedded.

        Args:
            ids: One chunk's id, or several. A subject's view reaches only their uploads.
            where: In place of `ids`, a filter.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.
            **values: The new value of each key. Other keys stay as they are.

        Returns:
            How many chunks were changed.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            InvalidPermissionsError: A key holds permissions, or looks as if it does.
            ChunkError: A value cannot be stored, or would change the source.

        Examples:
            >>> store.update_metadata(where={"source": "pay.md"}, status="official")
        """
        return run(self._update_metadata(ids, where, missing_ok, values))

    async def aupdate_metadata(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        missing_ok: bool = False,
        **values: Any,
    ) -> int:
        """The async form of `update_metadata`, with the same arguments, result and errors."""
        return await arun(self._update_metadata(ids, where, missing_ok, values))

    def delete(
        self,
        ids: Ids | None = None,
        *,
        filter: Where | None = None,
        subject: Subject | None = None,
        actor: str | None = None,
    ) -> None:
        """Delete chunks by id, by filter, or where both hold. Unknown ids are ignored.

        Changes by hand that narrowed them are remembered, in case they come back.

        Args:
            ids: One id or several.
            filter: A condition on metadata.
            subject: Deletes only this subject's uploads, as a view does.
            actor: Who is doing this, for the audit event.

        Raises:
            OptionError: Neither ids nor a filter is given.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: A subject asked to delete a shared chunk.
        """
        run(writes.remove(self._by(actor)._writer(subject), ids, self.dialect.to_filter(filter)))

    async def adelete(
        self,
        ids: Ids | None = None,
        *,
        filter: Where | None = None,
        subject: Subject | None = None,
        actor: str | None = None,
    ) -> None:
        """The async form of `delete`, with the same arguments, result and errors."""
        await arun(
            writes.remove(self._by(actor)._writer(subject), ids, self.dialect.to_filter(filter))
        )

    def clear(self, *, actor: str | None = None) -> None:
        """Delete every chunk. On a subject's view: every chunk that the subject uploaded.

        Args:
            actor: Who is doing this, for the audit event.
        """
        run(delete.delete(self._by(actor)._writer(), None, EVERYTHING))

    async def aclear(self, *, actor: str | None = None) -> None:
        """The async form of `clear`, with the same arguments, result and errors."""
        await arun(delete.delete(self._by(actor)._writer(), None, EVERYTHING))

    # Changing permissions by hand

    def set_permissions(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        allowed_users: Names | Keep = Keep.KEEP,
        allowed_groups: Names | Keep = Keep.KEEP,
        denied_users: Names | Keep = Keep.KEEP,
        denied_groups: Names | Keep = Keep.KEEP,
        inherits_access: Names | Keep = Keep.KEEP,
        requires_access: Names | Keep = Keep.KEEP,
        readable_until: Moment | Keep | None = Keep.KEEP,
        missing_ok: bool = False,
        actor: str | None = None,
        **other_keys: Any,
    ) -> int:
        """Replace the permissions that are given, and keep the others. Nothing is embedded.

        The change holds for every read that starts after this returns. It is remembered, so
        indexing the same document again cannot undo what it took away.

        Args:
            ids: One chunk's id, or several. Naming an upload by id reaches it.
            where: In place of `ids`, a filter. It skips subjects' uploads.
            allowed_users: The whole new list. `[]` is nobody.
            allowed_groups: The same for groups. "*" is everyone.
            denied_users: The whole new deny list.
            denied_groups: The same for groups.
            inherits_access: The folders whose readers may read it. A chunk that has any needs
                this too whenever an allow list is given.
            requires_access: The folders that a reader must also be able to read.
            readable_until: When all access ends. None is never.
            actor: Who is doing this, for the audit event.
            **other_keys: New values for the keys of another authorizer, such as `tenant`.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.

        Returns:
            How many chunks it covered.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            InvalidPermissionsError: A name is malformed, or the change would not be enforced.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: This is a subject's view.

        Examples:
            >>> store.set_permissions(where={"source": "pay.md"}, allowed_groups="hr")
        """
        return run(
            self._by(actor)._set_permissions(
                **arguments(locals(), "other_keys", "actor") | other_keys
            )
        )

    async def aset_permissions(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        allowed_users: Names | Keep = Keep.KEEP,
        allowed_groups: Names | Keep = Keep.KEEP,
        denied_users: Names | Keep = Keep.KEEP,
        denied_groups: Names | Keep = Keep.KEEP,
        inherits_access: Names | Keep = Keep.KEEP,
        requires_access: Names | Keep = Keep.KEEP,
        readable_until: Moment | Keep | None = Keep.KEEP,
        missing_ok: bool = False,
        actor: str | None = None,
        **other_keys: Any,
    ) -> int:
        """The async form of `set_permissions`, with the same arguments, result and errors."""
        return await arun(
            self._by(actor)._set_permissions(
                **arguments(locals(), "other_keys", "actor") | other_keys
            )
        )

    def grant(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """Add names to the allow lists, until a change by hand or a delete takes them away.

        Args:
            ids: One chunk's id, or several. Naming an upload by id reaches it.
            where: In place of `ids`, a filter. It skips subjects' uploads.
            users: One user's id, or a list of them.
            groups: One group, or a list of them.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.
            actor: Who is doing this, for the audit event.

        Returns:
            How many chunks it covered.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            InvalidPermissionsError: A name is malformed, or the change would not be enforced.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: This is a subject's view.
        """
        return run(
            self._by(actor)._by_hand(
                "grant", ids, where, missing_ok, writes.named("allowed", users, groups)
            )
        )

    async def agrant(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """The async form of `grant`, with the same arguments, result and errors."""
        return await arun(
            self._by(actor)._by_hand(
                "grant", ids, where, missing_ok, writes.named("allowed", users, groups)
            )
        )

    def deny(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """Add names to the deny lists. They stay there through re-indexing and deletes.

        Args:
            ids: One chunk's id, or several. Naming an upload by id reaches it.
            where: In place of `ids`, a filter. It skips subjects' uploads.
            users: One user's id, or a list of them.
            groups: One group, or a list of them.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.
            actor: Who is doing this, for the audit event.

        Returns:
            How many chunks it covered.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            InvalidPermissionsError: A name is malformed, or the change would not be enforced.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: This is a subject's view.

        Examples:
            >>> store.deny(where={"source": "pay.md"}, users="bob")
        """
        return run(
            self._by(actor)._by_hand(
                "deny", ids, where, missing_ok, writes.named("denied", users, groups)
            )
        )

    async def adeny(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """The async form of `deny`, with the same arguments, result and errors."""
        return await arun(
            self._by(actor)._by_hand(
                "deny", ids, where, missing_ok, writes.named("denied", users, groups)
            )
        )

    def undeny(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """Take names from the deny lists. Ingest that denies them again puts them back.

        Args:
            ids: One chunk's id, or several. Naming an upload by id reaches it.
            where: In place of `ids`, a filter. It skips subjects' uploads.
            users: One user's id, or a list of them.
            groups: One group, or a list of them.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.
            actor: Who is doing this, for the audit event.

        Returns:
            How many chunks it covered.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            InvalidPermissionsError: A name is malformed, or the change would not be enforced.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: This is a subject's view.
        """
        return run(
            self._by(actor)._by_hand(
                "undeny", ids, where, missing_ok, writes.named("denied", users, groups)
            )
        )

    async def aundeny(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        users: Names = (),
        groups: Names = (),
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """The async form of `undeny`, with the same arguments, result and errors."""
        return await arun(
            self._by(actor)._by_hand(
                "undeny", ids, where, missing_ok, writes.named("denied", users, groups)
            )
        )

    def reset_permissions(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """Forget the changes by hand, so that what ingest last said holds again.

        Args:
            ids: One chunk's id, or several. Naming an upload by id reaches it.
            where: In place of `ids`, a filter. It skips subjects' uploads.
            missing_ok: Whether unknown ids, or a filter that matches nothing, are expected.
            actor: Who is doing this, for the audit event.

        Returns:
            How many chunks it covered.

        Raises:
            NotFoundError: An id is unknown, or nothing matches. Nothing is changed.
            FilterError: The filter is empty, or negates a key that no chunk has.
            ForbiddenError: This is a subject's view.
        """
        return run(self._by(actor)._by_hand("reset", ids, where, missing_ok, {}))

    async def areset_permissions(
        self,
        ids: Ids | None = None,
        *,
        where: Where | None = None,
        missing_ok: bool = False,
        actor: str | None = None,
    ) -> int:
        """The async form of `reset_permissions`, with the same arguments, result and errors."""
        return await arun(self._by(actor)._by_hand("reset", ids, where, missing_ok, {}))

    # Folders

    def set_folder(
        self,
        name: str,
        *,
        allowed_users: Names | Keep = Keep.KEEP,
        allowed_groups: Names | Keep = Keep.KEEP,
        denied_users: Names | Keep = Keep.KEEP,
        denied_groups: Names | Keep = Keep.KEEP,
        inherits_access: Names | Keep = Keep.KEEP,
        requires_access: Names | Keep = Keep.KEEP,
        readable_until: Moment | Keep | None = Keep.KEEP,
        actor: str | None = None,
        **tenant: str | int,
    ) -> None:
        """Make a named set of permissions, or replace it whole. No chunk is touched.

        It holds at once for every chunk and folder that names it.

        Args:
            name: Any string, such as a path. A slash in it has no meaning.
            allowed_users: One user's id, or a list of them.
            allowed_groups: The same for groups. "*" is everyone.
            denied_users: These are also kept out of all that inherits from it.
            denied_groups: The same for groups.
            inherits_access: The folders whose readers may read this one.
            requires_access: The folders that a reader must also be able to read.
            readable_until: When it stops letting anyone in.
            actor: Who is doing this, for the audit event.
            **tenant: With tenants, whose folder it is, such as `tenant="acme"`.

        Raises:
            InvalidPermissionsError: A name or time is malformed, or this would close a cycle.
            MissingPermissionsError: No permission is given, or no tenant where one is needed.
            ForbiddenError: This is a subject's view.

        Examples:
            >>> store.set_folder("wiki/pay", requires_access="wiki", allowed_groups="payroll")
        """
        run(
            self._by(actor)._set_folder(
                name, arguments(locals(), "name", "tenant", "actor"), tenant
            )
        )

    async def aset_folder(
        self,
        name: str,
        *,
        allowed_users: Names | Keep = Keep.KEEP,
        allowed_groups: Names | Keep = Keep.KEEP,
        denied_users: Names | Keep = Keep.KEEP,
        denied_groups: Names | Keep = Keep.KEEP,
        inherits_access: Names | Keep = Keep.KEEP,
        requires_access: Names | Keep = Keep.KEEP,
        readable_until: Moment | Keep | None = Keep.KEEP,
        actor: str | None = None,
        **tenant: str | int,
    ) -> None:
        """The async form of `set_folder`, with the same arguments, result and errors."""
        await arun(
            self._by(actor)._set_folder(
                name, arguments(locals(), "name", "tenant", "actor"), tenant
            )
        )

    def set_folders(
        self,
        permissions: Mapping[str, Mapping[str, Any]],
        *,
        actor: str | None = None,
        **tenant: str | int,
    ) -> None:
        """Set many folders in one write, with the errors of `set_folder`. One bad one stops all.

        Args:
            permissions: By each folder's name, the keywords that `set_folder` takes.
            actor: Who is doing this, for the audit event.
            **tenant: The tenant of those that do not name their own.
        """
        run(folders.set_folders(self._by(actor)._for_folders(), permissions, tenant, "set_folders"))

    async def aset_folders(
        self,
        permissions: Mapping[str, Mapping[str, Any]],
        *,
        actor: str | None = None,
        **tenant: str | int,
    ) -> None:
        """The async form of `set_folders`, with the same arguments, result and errors."""
        await arun(
            folders.set_folders(self._by(actor)._for_folders(), permissions, tenant, "set_folders")
        )

    def get_folder(self, name: str, **tenant: str | int) -> dict[str, Any] | None:
        """Look up a folder's own permissions.

        Args:
            name: The folder's name.
            **tenant: With tenants, whose folder it is, such as `tenant="acme"`.

        Returns:
            What it was last set to, or None if there is no such folder.

        Raises:
            ForbiddenError: This is a subject's view.
        """
        return run(folders.get_folder(self._for_folders(), name, tenant))

    async def aget_folder(self, name: str, **tenant: str | int) -> dict[str, Any] | None:
        """The async form of `get_folder`, with the same arguments, result and errors."""
        return await arun(folders.get_folder(self._for_folders(), name, tenant))

    def delete_folder(self, name: str, *, actor: str | None = None, **tenant: str | int) -> None:
        """Delete a folder that nothing names any more.

        Args:
            name: The folder's name.
            actor: Who is doing this, for the audit event.
            **tenant: With tenants, whose folder it is, such as `tenant="acme"`.

        Raises:
            NotFoundError: There is no such folder.
            ForbiddenError: A chunk or a folder still names it, or this is a subject's view.
        """
        run(folders.delete_folder(self._by(actor)._for_folders(), name, tenant))

    async def adelete_folder(
        self, name: str, *, actor: str | None = None, **tenant: str | int
    ) -> None:
        """The async form of `delete_folder`, with the same arguments, result and errors."""
        await arun(folders.delete_folder(self._by(actor)._for_folders(), name, tenant))

    # Administration

    def get_permissions(self, ids: Ids) -> dict[str, dict[str, Any]]:
        """Look up the permissions that are in force.

        Args:
            ids: One chunk's id, or several. Unknown ones are left out.

        Returns:
            By id, the permissions. An upload's have "owner". Where a reader must also pass a
            second set, as after re-indexing what was changed by hand, that is under "and_also".

        Raises:
            ForbiddenError: This is a subject's view.
        """
        return run(self._get_permissions(ids))

    async def aget_permissions(self, ids: Ids) -> dict[str, dict[str, Any]]:
        """The async form of `get_permissions`, with the same arguments, result and errors."""
        return await arun(self._get_permissions(ids))

    def why(self, subject: Subject, id: str) -> Verdict:
        """Say why a subject can or cannot read a chunk.

        Args:
            subject: The reader to ask about.
            id: The chunk's id.

        Returns:
            The verdict, which is true if they can, with its `.reasons`.

        Raises:
            ForbiddenError: This is not the unrestricted view.
            NotFoundError: There is no such chunk.

        Examples:
            >>> store.unrestricted().why(bob, "bands").reasons
            ('no allow list includes the subject',)
        """
        return run(self._why(subject, id))

    async def awhy(self, subject: Subject, id: str) -> Verdict:
        """The async form of `why`, with the same arguments, result and errors."""
        return await arun(self._why(subject, id))

    def who_can_read(self, source: Any, *, where: Where | None = None) -> Readers:
        """Say which users and groups reach a document, through what, and who is denied.

        Args:
            source: The document's name.
            where: Narrows which chunks are the document's, as to one tenant.

        Returns:
            The names, each with its ways in. In a notebook they are a table.

        Raises:
            ForbiddenError: This is not the unrestricted view.
            NotFoundError: There is no such document.

        Examples:
            >>> store.unrestricted().who_can_read("pay.md").groups
            {'hr': ("folder 'HR'",)}
        """
        return run(self._who_can_read(source, where))

    async def awho_can_read(self, source: Any, *, where: Where | None = None) -> Readers:
        """The async form of `who_can_read`, with the same arguments, result and errors."""
        return await arun(self._who_can_read(source, where))

    def erase_subject(
        self, subject: Subject | None = None, *, actor: str | None = None, **tenant: str | int
    ) -> int:
        """Delete all of a person's uploads, shared ones too, and the changes by hand on them.

        On Lite the collection is then rewritten, so that no file holds the text. A kill loses
        nothing else; call it again. Access lists that name the person stay as they are.

        Args:
            subject: The person. Their namesake in another tenant is left alone.
            actor: Who is doing this, for the audit event.
            **tenant: Their tenant, if the subject does not say. Alone, it erases all its uploads.

        Returns:
            How many chunks were deleted.

        Raises:
            ForbiddenError: This is a subject's view.
            MissingPermissionsError: The store has tenants, and none is named.
        """
        return run(self._by(actor)._erase(subject, tenant))

    async def aerase_subject(
        self, subject: Subject | None = None, *, actor: str | None = None, **tenant: str | int
    ) -> int:
        """The async form of `erase_subject`, with the same arguments, result and errors."""
        return await arun(self._by(actor)._erase(subject, tenant))

    def compare(
        self,
        query: str,
        subjects: Iterable[Subject],
        *,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[SearchOptions],
    ) -> Comparison:
        """Run one query as each of several subjects.

        Args:
            query: The text to search for.
            subjects: The readers, each with an id of their own.
            filter: As for `find`.
            mode: As for `find`.
            rerank: As for `find`.
            **options: Any other option of `find`.

        Returns:
            The results by subject id. In a notebook they stand side by side.

        Raises:
            ForbiddenError: This is not the unrestricted view.
        """
        return run(
            self._compare(query, subjects, filter=filter, mode=mode, rerank=rerank, **options)
        )

    async def acompare(
        self,
        query: str,
        subjects: Iterable[Subject],
        *,
        filter: Where | None = None,
        mode: SearchMode = "vector",
        rerank: Rerank | None = None,
        **options: Unpack[SearchOptions],
    ) -> Comparison:
        """The async form of `compare`, with the same arguments, result and errors."""
        return await arun(
            self._compare(query, subjects, filter=filter, mode=mode, rerank=rerank, **options)
        )

    def change_authorizer(
        self,
        authorizer: Checks,
        *,
        default_permissions: Mapping[str, Any] | None = None,
        actor: str | None = None,
    ) -> None:
        """Switch the collection to another authorizer. No chunk is rewritten.

        Every other store and view of the collection that could still apply the old rule then
        raises `ConfigMismatchError`, in any process, until it is made again.

        Args:
            authorizer: The new one.
            default_permissions: This store's defaults from now on.
            actor: Who is doing this, for the audit event.

        Raises:
            ForbiddenError: This is a subject's view.
        """
        run(self._change_authorizer(authorizer, default_permissions, actor))

    async def achange_authorizer(
        self,
        authorizer: Checks,
        *,
        default_permissions: Mapping[str, Any] | None = None,
        actor: str | None = None,
    ) -> None:
        """The async form of `change_authorizer`, with the same arguments, result and errors."""
        await arun(self._change_authorizer(authorizer, default_permissions, actor))

    def drop(self, *, actor: str | None = None) -> None:
        """Drop the collection, with its folders and changes by hand. The next write starts anew.

        Args:
            actor: Who is doing this, for the audit event.

        Raises:
            ForbiddenError: This is a subject's view.
        """
        run(self._by(actor)._drop())

    async def adrop(self, *, actor: str | None = None) -> None:
        """The async form of `drop`, with the same arguments, result and errors."""
        await arun(self._by(actor)._drop())

    def close(self) -> None:
        """Disconnect, and free a Lite folder for other processes. On a view, do nothing."""
        run(self._close())

    async def aclose(self) -> None:
        """The async form of `close`, with the same arguments, result and errors."""
        await arun(self._close())

    @property
    def permission_keys(self) -> frozenset[str]:
        """The metadata keys that hold permissions, which subjects never see."""
        return self._setup.policy.hidden_keys

    @property
    def source_key(self) -> str:
        """The metadata key that names a chunk's document."""
        return self._writer().source_key

    @property
    def client(self) -> Any:
        """The `MilvusClient`, which checks nothing. A subject's view has None."""
        return None if self._subject else self._setup.collection.connection.client

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        collection = self._setup.collection
        fields = ", ".join(f"{name}: {kind}" for name, kind in collection.known_fields.items())
        parts = [repr(collection.name), f"engine={collection.connection.version!r}"]
        parts.append(f"fields={{{fields}}}")
        if self._reader is not None:
            parts.append(f"subject={self._subject.id!r}" if self._subject else "unrestricted=True")
        return f"{type(self).__name__}({', '.join(parts)})"

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> NoReturn:
        raise OptionError(
            "A store holds a connection, so it cannot be pickled or deep-copied. Send its options "
            "instead, and open a store where it is needed."
        )

    # Who reads, and who writes

    @property
    def _subject(self) -> Subject | None:
        return self._reader if isinstance(self._reader, Subject) else None

    def _viewed_by(self, reader: Reader) -> Self:
        view = copy(self)
        view._reader = reader
        return view

    def _by(self, actor: str | None) -> Self:
        if actor is None:
            return self
        if not (is_text(actor) and actor):
            raise OptionError(f"actor must be a non-empty string; got {show(actor)}.")
        twin = copy(self)
        twin._setup = replace(self._setup, audit=replace(self._setup.audit, actor=actor))
        return twin

    def _audited(self, kind: str, claimed: object, read: Callable[[], Flow[T]]) -> Flow[T]:
        return reads.audited(self._setup.audit, kind, self._subject or claimed, read)

    def _read(self, kind: str, claimed: object, read: Callable[[Gate], Flow[T]]) -> Flow[T]:
        return self._audited(kind, claimed, lambda: read(self._gate(claimed)))

    def _gate(self, claimed: object) -> Gate:
        if self._reader is Unrestricted.READER and claimed is None:
            return Gate(self._setup.policy, Unrestricted.READER)
        return Gate(self._setup.policy, required_subject(self._subject, claimed))

    def _writer(self, claimed: object = None) -> Writer:
        setup, subject = self._setup, agreed_subject(self._subject, claimed)
        key = self.dialect.source_key
        return Writer(setup.collection, setup.policy, setup.embedder, key, subject, setup.audit)

    def _refuse_on_view(self, action: str) -> None:
        if self._subject:
            raise ForbiddenError(f"A subject's view cannot {action}; call it on the store itself.")

    def _as_administrator(self, method: str) -> Setup:
        if self._reader is not Unrestricted.READER:
            way = "" if self._subject else f" Call store.unrestricted().{method}()."
            raise ForbiddenError(f"{method} is for administrators.{way}")
        return self._setup

    # What a method and its async form share

    def _search(
        self, query: str | None, options: Mapping[str, Any], *, is_explained: bool = False
    ) -> Flow[Results]:
        def search(gate: Gate) -> Flow[Results]:
            translated = {**options, "filter": self.dialect.to_filter(options.get("filter"))}
            return reads.search(self._setup, gate, query, translated, is_explained)

        return self._read("search", options.get("subject"), search)

    def _command(self, command: Any, subject: Subject | None, rerank: Any) -> Flow[Results]:
        return self._read(
            "search", subject, lambda gate: reads.command(self._setup, gate, command, rerank)
        )

    def _count(self, filter: Any, subject: Subject | None) -> Flow[int]:
        filter = self.dialect.to_filter(filter)
        return self._read("count", subject, lambda gate: reads.count(self._setup, gate, filter))

    def _sources(self, filter: Any, subject: Subject | None) -> Flow[SourceList]:
        key, filter = self.source_key, self.dialect.to_filter(filter)
        return self._read(
            "sources", subject, lambda gate: reads.sources(self._setup, gate, key, filter)
        )

    def _get(self, ids: Any, filter: Any, subject: Subject | None) -> Flow[list[Read]]:
        filter = self.dialect.to_filter(filter)
        hits = yield from self._read(
            "get", subject, lambda gate: reads.get(self._setup, gate, ids, filter)
        )
        return [self.dialect.from_hit(hit, self) for hit in hits]

    def _pages(self, filter: Any, subject: Subject | None) -> Callable[[], Flow[list[Hit] | None]]:
        """A scan that cannot begin fails at the call, and not at its first item."""
        filter = self.dialect.to_filter(filter)
        scan = run(
            self._read("scan", subject, lambda g: at_once(reads.Scan(self._setup, g, filter)))
        )
        return lambda: self._audited("scan", subject, scan.next_page)

    def _administer(self, method: str, read: Callable[[Setup], Flow[T]]) -> Flow[T]:
        return self._audited(method, None, lambda: read(self._as_administrator(method)))

    def _why(self, subject: Subject, id: str) -> Flow[Verdict]:
        return self._administer("why", lambda setup: reads.why(setup, subject, id))

    def _who_can_read(self, source: Any, where: Any) -> Flow[Readers]:
        key, where = self.source_key, self.dialect.to_filter(where)
        return self._administer(
            "who_can_read", lambda setup: reads.who_can_read(setup, key, source, where)
        )

    def _compare(
        self, query: str, subjects: Any, *, filter: Any, **options: Any
    ) -> Flow[Comparison]:
        options["filter"] = self.dialect.to_filter(filter)
        return self._administer(
            "compare", lambda setup: reads.compare(setup, query, subjects, options)
        )

    def _get_permissions(self, ids: Any) -> Flow[dict[str, dict[str, Any]]]:
        self._refuse_on_view("read permissions")
        return reads.permissions(self._setup, ids)

    def _chunks(self, items: Any) -> Iterable[Chunk]:
        return zip_columns(lambda item: self.dialect.to_chunk(item, self), items)

    def _replace_source(
        self, source: Any, items: Any, key: str | None, where: Any
    ) -> Flow[list[str]]:
        where = self.dialect.to_filter(where)
        return writes.replace_source(self._writer(), source, self._chunks(items), key, where)

    def _sync(
        self, items: Any, delete_missing: bool, where: Any, folders: Any, dry_run: bool
    ) -> Flow[SyncReport]:
        def translated(item: Any) -> Chunk | Unsplit:
            return item if isinstance(item, Chunk | Unsplit) else self.dialect.to_chunk(item, self)

        self._refuse_on_view("sync")
        items, where = OneByOne(translated, items), self.dialect.to_filter(where)
        return writes.sync(self._writer(), items, delete_missing, where, folders, dry_run)

    def _update_metadata(
        self, ids: Any, where: Any, missing_ok: bool, values: Mapping[str, Any]
    ) -> Flow[int]:
        where = self.dialect.to_filter(where)
        return writes.update_metadata(self._writer(), ids, where, missing_ok, values)

    def _for_folders(self) -> Writer:
        self._refuse_on_view("see or change folders")
        return self._writer()

    def _set_folder(
        self, name: str, given: Mapping[str, Any], tenant: Mapping[str, Any]
    ) -> Flow[None]:
        one = {folder_name(name): writes.stated(given) | dict(tenant)}
        return folders.set_folders(self._for_folders(), one, {}, "set_folder")

    def _set_permissions(self, ids: Any, where: Any, missing_ok: bool, **given: Any) -> Flow[int]:
        return self._by_hand("set", ids, where, missing_ok, given)

    def _by_hand(
        self, verb: str, ids: Any, where: Any, missing_ok: bool, given: Mapping[str, Any]
    ) -> Flow[int]:
        self._refuse_on_view("change permissions")
        where = self.dialect.to_filter(where)
        return writes.by_hand(self._writer(), verb, ids, where, missing_ok, given)

    def _change_authorizer(
        self, authorizer: Checks, defaults: Any, actor: str | None
    ) -> Flow[None]:
        self._refuse_on_view("change the authorizer")
        policy = policy_of(authorizer, defaults, self._setup.policy.permissions_from)

        def switch(collection: MilvusCollection) -> None:
            self._setup = replace(self._setup, collection=collection, policy=policy)

        return change_authorizer(self._by(actor)._writer(), policy, switch)

    def _erase(self, subject: Subject | None, tenant: Mapping[str, Any]) -> Flow[int]:
        self._refuse_on_view("erase a subject")
        return erase.erase(self._writer(), subject, tenant)

    def _drop(self) -> Flow[None]:
        self._refuse_on_view("drop the collection")
        return in_one_step(self._writer(), lambda journal: journal.collection.drop(), "drop")

    def _close(self) -> Flow[None]:
        if self._reader is None:
            yield from wait(self._setup.collection.connection.close)
