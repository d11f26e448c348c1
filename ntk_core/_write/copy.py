"""Moving a collection to another Milvus, or adopting another tool's, without embedding again."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Any

from ntk_core._access.authorizers import Checks, as_authorizer, remembered_authorizer
from ntk_core._access.decide import Stored, decide
from ntk_core._access.given import clean_permissions
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Chunk, StoredString
from ntk_core._data.fields import check_values, parse_fields
from ntk_core._data.folders import NO_FOLDERS
from ntk_core._data.records import Capacity, Record, check_size, to_record
from ntk_core._data.rows import UNKNOWN_STRING
from ntk_core._data.vectors import Vector, as_embedder, as_vectors
from ntk_core._errors import (
    ChunkError,
    ConfigMismatchError,
    InvalidPermissionsError,
    MissingPermissionsError,
    NotFoundError,
    OptionError,
    show,
    wrap_errors,
)
from ntk_core._milvus.collection import UNFINISHED, Collection
from ntk_core._milvus.connection import Connection
from ntk_core._milvus.schema import Blueprint, Description, ForeignCollectionError, checked_name
from ntk_core._milvus.server_options import TLS, ServerOptions, server_options
from ntk_core._milvus.settings import COPY, DEFAULT_ANALYZER, Settings, parse_analyzer
from ntk_core._write import rebuild
from ntk_core._write.authorizer import searchable_under, settings_of
from ntk_core._write.drafts import naming_the_chunk, to_draft, with_metadata
from ntk_core._write.foreign import ForeignCollection
from ntk_core._write.nodes import SOURCE_KEY
from ntk_core._write.reembed import Reembedding
from ntk_core._write.writer import Writer


def copy_collection(
    source: Any,
    target: Any,
    *,
    collection_name: str = "documents",
    target_collection_name: str | None = None,
    source_token: str | None = None,
    target_token: str | None = None,
    source_db_name: str | None = None,
    target_db_name: str | None = None,
    source_tls: TLS | None = None,
    target_tls: TLS | None = None,
    embedding: Any = None,
    server: ServerOptions | None = None,
    permissions: Callable[[Chunk], Mapping[str, Any]] | None = None,
    authorizer: Checks | None = None,
    fields: Mapping[str, Any] | None = None,
    analyzer: str | Mapping[str, Any] | None = None,
    searchable: Mapping[str, float] | Iterable[str] | None = None,
    text_field: str = "text",
    vector_field: str | None = None,
    timeout: float | None = None,
) -> int:
    """Copy a collection, with its owners, folders and changes by hand.

    The copy has the current layout. No store can open it until it is whole. After an
    interruption, call this again. A copy to a Lite folder is a backup, and one from it a restore.

    Args:
        source: A URI, or a `MilvusClient`. Stop other processes' writes to it first.
        target: The same, for where the copy goes.
        collection_name: The collection to copy.
        target_collection_name: The copy's name, if it is to differ.
        source_token: The token for `source`, if that is a URI.
        target_token: The token for `target`.
        source_db_name: A server's database, as is `target_db_name`.
        source_tls: As a store's `tls`, as is `target_tls`.
        embedding: Another model, to embed each chunk's text with. Without one the vectors are
            copied. A call after an interruption embeds only what the first did not.
        server: As for a `Store`, for the copy.
        permissions: To adopt another tool's collection: a function that gives each row's.
        authorizer: The authorizer of an adopted collection.
        fields: The declared fields of an adopted collection.
        analyzer: The copy's, as for a `Store`, if it is to differ.
        searchable: The same.
        text_field: The column that holds an adopted collection's text.
        vector_field: Its column of vectors, if it has several.
        timeout: Seconds for each call to Milvus.

    Returns:
        How many chunks were copied.

    Raises:
        NotFoundError: The source has no such collection.
        ConfigMismatchError: The target already has one of that name. It is left untouched.
        MissingPermissionsError: Another tool wrote the source, and `permissions` is not given.
    """
    embedder, server = as_embedder(embedding), server_options(server)
    name = checked_name(collection_name, "collection_name")
    with ExitStack() as closing:
        origin = _connect(closing, source, source_token, source_db_name, timeout, source_tls)
        destination = _connect(closing, target, target_token, target_db_name, timeout, target_tls)
        into = Collection(destination, target_collection_name or name, is_copy_target=True)
        if not origin.call("has_collection", name):
            raise NotFoundError(f"The source has no collection {name!r}; set collection_name=.")
        description = Description(name, origin.call("describe_collection", name))
        contents: rebuild.Contents | _Adopted
        if permissions is not None:
            foreign = ForeignCollection(origin, description, text_field, vector_field)
            writer = Writer(into, Policy(as_authorizer(authorizer)))
            contents = _Adopted(foreign, permissions, writer, fields)
        elif authorizer is None and fields is None:
            contents = _our_own(closing, origin, name, into)
        else:
            raise OptionError(
                "authorizer= and fields= go with permissions=, to adopt a collection."
            )

        mark = f"{name} {description.identity[:2]}"
        blueprint = _with_keywords(
            contents.blueprint({COPY: UNFINISHED + mark}), analyzer, searchable
        )
        blueprint = replace(blueprint, server=server)
        batches = contents.batches(keeps_vectors=embedder is None)
        total = origin.call("get_collection_stats", name)["row_count"]
        with into.exclusive_access():
            _require_room(into, mark)
            anew = None if embedder is None else Reembedding(embedder, into)
            if anew:
                blueprint, batches = anew.blueprint(blueprint), anew.batches(batches)
            # Rows of an earlier attempt may since have been revoked. So all are written again.
            if into.layout is not None and not (anew and anew.can_resume(blueprint)):
                into.drop()
            layout = into.layout or into.create(blueprint)
            copied = rebuild.fill(into, batches, "Copying", total)
            settings = contents.settings()
            if anew:
                anew.remove_leftovers()
                settings = replace(settings, embedding=blueprint.settings.embedding)
            rebuild.finish(into, layout, settings, contents.changes(), contents.folders)
            destination.call("alter_collection_properties", into.name, {COPY: mark})
            into.reopen()
        return copied


def _with_keywords(blueprint: Blueprint, analyzer: Any, searchable: Any) -> Blueprint:
    settings = blueprint.settings
    if analyzer is not None:
        settings = replace(settings, analyzer=parse_analyzer(analyzer))
    if searchable is not None:
        policy = Policy(remembered_authorizer(settings))
        settings = replace(settings, searchable=searchable_under(policy, searchable))
    return replace(blueprint, settings=settings)


def _require_room(into: Collection, mark: str) -> None:
    if into.layout is not None and into.layout.copy_note != UNFINISHED + mark:
        raise ConfigMismatchError(
            f"The target already has a collection {into.name!r}, which is left untouched and has "
            "not been brought up to date. Drop it, or set target_collection_name=."
        )


def _our_own(
    closing: ExitStack, connection: Connection, name: str, into: Collection
) -> rebuild.Contents:
    try:
        collection = Collection(connection, name)
    except ForeignCollectionError:
        raise MissingPermissionsError(
            f"ntk did not write {name!r}. To adopt it, pass permissions=, a function such as "
            'lambda chunk: {"allowed_groups": ["staff"]}.'
        ) from None
    if (connection.database, name) != (into.connection.database, into.name):
        closing.enter_context(collection.exclusive_access())  # so that the copy is of one moment
    assert collection.layout is not None
    return rebuild.Contents(collection, collection.layout)


class _Adopted:
    """Another tool's collection, with the same methods as `rebuild.Contents`."""

    folders = NO_FOLDERS

    def __init__(
        self,
        foreign: ForeignCollection,
        permissions: Callable[[Chunk], Mapping[str, Any]],
        writer: Writer,
        fields: Mapping[str, Any] | None,
    ) -> None:
        self._foreign, self._permissions, self._writer = foreign, permissions, writer
        self._source_keys: dict[str, str] = {}
        self._settings = settings_of(
            writer.policy, Settings(analyzer=DEFAULT_ANALYZER, fields=parse_fields(fields))
        )

    def blueprint(self, notes: Mapping[str, str]) -> Blueprint:
        return Blueprint(self._foreign.dim, self._settings, notes=notes)

    def batches(self, *, keeps_vectors: bool) -> Iterator[list[Record]]:
        for chunks in self._foreign.pages(rebuild.ROWS):
            vectors = as_vectors([c.vector for c in chunks], len(chunks), "The source", ChunkError)
            # Nobody knows what the old vectors were made from.
            strings = StoredString(UNKNOWN_STRING) if keeps_vectors else None
            yield list(map(self._record, (replace(c, embed_as=strings) for c in chunks), vectors))

    def changes(self) -> Changes:
        return Changes()

    def settings(self) -> Settings:
        return replace(self._settings, source_keys=self._source_keys)

    def _record(self, chunk: Chunk, vector: Vector) -> Record:
        policy, key = self._writer.policy, "source" if chunk.attachment is None else SOURCE_KEY
        with wrap_errors(
            InvalidPermissionsError, f"The permissions function, on row {chunk.id!r},"
        ):
            granted = clean_permissions(policy, self._permissions(chunk))
        draft = to_draft(with_metadata(chunk, granted), self._writer, key)
        if draft.row.origin.source:
            self._source_keys[key] = key
        with naming_the_chunk(draft.row.id, draft.row.metadata):
            row = decide(draft.row, draft.given, Stored(Changes()), policy, by_subject=False)
            record = to_record(replace(row, vector=vector))
            check_size(record, Capacity())
            check_values(self._settings.fields, record.stored)
        return record


def _connect(
    closing: ExitStack, where: Any, token: Any, db_name: Any, timeout: Any, tls: Any
) -> Connection:
    if not isinstance(where, str | PathLike):
        if not hasattr(where, "describe_collection"):
            raise OptionError(f"Each end of a copy is a URI or a MilvusClient; got {show(where)}.")
        return Connection(where, timeout)
    connection = Connection.open(where, token, db_name, timeout, tls)
    closing.callback(connection.close)
    return connection
