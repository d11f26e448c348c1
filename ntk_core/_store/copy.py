"""Moving a collection to another Milvus, or adopting another tool's, without embedding again."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np

from ntk_core._access.authorizers import Authorizer, as_authorizer
from ntk_core._access.gate import Gate
from ntk_core._access.labels import StoreLabeller, clean_permissions
from ntk_core._data.chunks import Chunk
from ntk_core._data.fields import parse_fields
from ntk_core._data.records import Capacity, Record, record_of
from ntk_core._data.vectors import Vector, as_vectors
from ntk_core._errors import (
    ChunkError,
    ConfigMismatchError,
    InvalidPermissionsError,
    MissingPermissionsError,
    NotFoundError,
    OptionError,
    blame,
)
from ntk_core._flow import run
from ntk_core._notebook.progress import progress
from ntk_core._query.execute.browse import Browser
from ntk_core._store.foreign import ForeignCollection
from ntk_core._write.ingest import checked_record, with_metadata
from ntk_core.backends.milvus._collection import UNFINISHED, Collection
from ntk_core.backends.milvus._connection import Connection
from ntk_core.backends.milvus._journal import Journal
from ntk_core.backends.milvus._schema import (
    Blueprint,
    Description,
    ForeignCollectionError,
    checked_name,
)
from ntk_core.backends.milvus._settings import COPY, DEFAULT_ANALYZER, Settings

_ROWS = 1000


@dataclass(frozen=True)
class _Source:
    blueprint: Blueprint
    settings: Settings  # the blueprint's, and the fields that are not columns
    batches: Iterator[tuple[list[Record], Vector]]


def copy_collection(
    source: Any,
    target: Any,
    *,
    collection_name: str = "documents",
    target_collection_name: str | None = None,
    source_token: str | None = None,
    target_token: str | None = None,
    permissions: Callable[[Chunk], Mapping[str, Any]] | None = None,
    authorizer: Any = None,
    fields: Mapping[str, Any] | None = None,
    text_field: str = "text",
    vector_field: str | None = None,
    timeout: float | None = None,
) -> int:
    """Copy a collection from one URI or MilvusClient to another, and return how many chunks.

    To adopt another tool's collection, pass `permissions`, a function that gives each row's.
    No store can open the target until the copy is whole. After an interruption, call it again.
    """
    name = checked_name(collection_name, "collection_name")
    with ExitStack() as closing:
        origin, destination = (
            _connect(closing, where, token, timeout)
            for where, token in ((source, source_token), (target, target_token))
        )
        if not origin.call("has_collection", name):
            raise NotFoundError(f"The source has no collection {name!r}; set collection_name=.")
        description = Description(name, origin.call("describe_collection", name))
        if permissions is not None:
            foreign = ForeignCollection(origin, description, text_field, vector_field)
            reading = _adopted(foreign, permissions, as_authorizer(authorizer), fields)
        elif authorizer is None and fields is None:
            reading = _our_own(origin, name)
        else:
            raise OptionError(
                "authorizer= and fields= go with permissions=, to adopt a collection."
            )

        into = Collection(destination, target_collection_name or name, is_copy_target=True)
        mark = f"{name} {description.identity}"
        if into.layout and into.layout.copy_note == mark:
            message = f"{into.name!r} is already a finished copy, and is left as it is."
            warnings.warn(message, stacklevel=2)
            return 0
        total = origin.call("get_collection_stats", name)["row_count"]
        return _fill(into, reading, mark, total)


def _fill(into: Collection, source: _Source, mark: str, total: int) -> int:
    if into.layout is not None:
        if into.layout.copy_note != UNFINISHED + mark:
            raise ConfigMismatchError(
                f"The target already has a collection {into.name!r}, which is left untouched. "
                "Drop it, or set target_collection_name=."
            )
        # Start over: rows of the earlier attempt may since have been revoked or deleted.
        into.connection.call("drop_collection", into.name)
    layout = into.create(replace(source.blueprint, notes={COPY: UNFINISHED + mark}))
    journal, copied = Journal(into), 0
    with into.write_lock, progress("Copying", total, "chunks") as bar:
        for records, vectors in source.batches:
            journal.write(records, vectors)
            copied += len(records)
            bar.update(len(records))
            journal.done.clear()
        journal.close(None)
        into.remember(layout, replace(source.settings, analyzer=layout.settings.analyzer))
        into.connection.call("alter_collection_properties", into.name, {COPY: mark})
        into.reopen()
    return copied


def _our_own(connection: Connection, name: str) -> _Source:
    try:
        collection = Collection(connection, name)
    except ForeignCollectionError:
        raise MissingPermissionsError(
            f"ntk did not write {name!r}. To adopt it, pass permissions=, a function such as "
            'lambda chunk: {"allowed_groups": ["staff"]}.'
        ) from None
    layout = collection.layout
    assert layout is not None
    browser = Browser(collection, layout, Gate.unrestricted())

    def batches() -> Iterator[tuple[list[Record], Vector]]:
        while not browser.finished:
            ids = [hit.id for hit in run(browser.next_page(text=False))]
            for start in range(0, len(ids), _ROWS):
                if hits := run(browser.get(ids[start : start + _ROWS], vectors=True)):
                    records = [record_of(hit, layout.capacity) for hit in hits]
                    yield records, np.array([hit.vector for hit in hits])

    settings = replace(layout.settings, analyzer=layout.settings.analyzer or DEFAULT_ANALYZER)
    with_columns = replace(settings, fields=layout.columns)
    blueprint = Blueprint(layout.dim, with_columns, metric=layout.metric, capacity=layout.capacity)
    return _Source(blueprint, settings, batches())


def _adopted(
    foreign: ForeignCollection,
    permissions: Callable[[Chunk], Mapping[str, Any]],
    authorizer: Authorizer,
    fields: Mapping[str, Any] | None,
) -> _Source:
    settings = Settings(
        authorizer._kind, DEFAULT_ANALYZER, parse_fields(fields), tuple(sorted(authorizer.keys))
    )
    labeller = StoreLabeller(authorizer, None)

    def record(chunk: Chunk) -> Record:
        with blame(InvalidPermissionsError, f"The permissions function, on row {chunk.id!r},"):
            granted = clean_permissions(authorizer, permissions(chunk))
        return checked_record(
            with_metadata(chunk, granted), labeller, None, settings.fields, Capacity()
        )

    def batches() -> Iterator[tuple[list[Record], Vector]]:
        for chunks in foreign.pages(_ROWS):
            vectors = as_vectors([c.vector for c in chunks], len(chunks), "The source", ChunkError)
            yield list(map(record, chunks)), vectors

    return _Source(Blueprint(foreign.dim, settings), settings, batches())


def _connect(
    closing: ExitStack, where: Any, token: str | None, timeout: float | None
) -> Connection:
    if not isinstance(where, str | PathLike):
        return Connection(where, timeout)
    connection = Connection.open(where, token, None, timeout)
    closing.callback(connection.close)
    return connection
