"""A chunk on its way in: everything about it that can be checked without the collection."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from operator import length_hint
from pathlib import PurePath
from typing import Any, TypeVar
from uuid import uuid4

from ntk_core._access.given import Given, given_permissions
from ntk_core._checks import chunk_id, is_many, is_pandas, is_text, repaired
from ntk_core._data.chunks import Chunk, StoredString
from ntk_core._data.metadata import OWNER, lookup
from ntk_core._data.rows import Origin, Row, digest, source_digest
from ntk_core._errors import ChunkError, InputError, show, wrap_errors
from ntk_core._write.places import next_place
from ntk_core._write.writer import Writer

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Draft:
    row: Row
    """With its metadata as it was written."""
    given: Given
    vector: Any
    embed_as: str | StoredString


def to_draft(chunk: Any, writer: Writer, source_key: str, *, id_if_none: str = "") -> Draft:
    if not isinstance(chunk, Chunk):
        raise ChunkError(f"Expected a Chunk; got {show(chunk)}.")
    metadata: Any = chunk.metadata
    if type(metadata) is not dict:
        is_row_of_a_frame = is_pandas(metadata, "Series")
        if not (is_row_of_a_frame or isinstance(metadata, Mapping)):
            raise ChunkError(f"Metadata must be a dict; got {show(metadata)}.")
        metadata = metadata.to_dict() if is_row_of_a_frame else dict(metadata)
    id = (id_if_none or str(uuid4())) if chunk.id is None else chunk_id(chunk.id, ChunkError)

    with naming_the_chunk(id, metadata):
        if not isinstance(chunk.text, str):
            raise ChunkError(f"The text must be a string; got {show(chunk.text)}.")
        text = str.__str__(chunk.text) if is_text(chunk.text) else repaired(chunk.text)
        owner = writer.owner
        if owner is None and is_text(metadata.get(OWNER)):  # an upload that was read unrestricted
            metadata = dict(metadata)
            owner = metadata.pop(OWNER)
        policy = writer.policy
        if writer.subject and policy.permissions_from:  # that is for a loader's chunks
            policy = replace(policy, permissions_from=None)
        given = Given({}) if writer.is_bare else given_permissions(policy, metadata)
        source = source_digest(lookup(metadata, source_key), owner)
    own = digest(text)
    embed_as = chunk.embed_as
    embedded = (
        digest(embed_as) if isinstance(embed_as, str) else embed_as.digest if embed_as else own
    )
    place, embedded = next_place() if source else 0, "" if embedded == own else embedded
    origin = Origin(source, own, place, embedded=embedded, provenance=chunk.provenance)
    return Draft(
        Row(id, text, metadata, owner, origin, chunk.attachment),
        given,
        chunk.vector,
        text if embed_as is None else embed_as,
    )


@contextmanager
def naming_the_chunk(id: str, metadata: Mapping[str, Any]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # The id may have been generated a moment ago, so the source says more.
        origin = metadata.get("source", metadata.get("file_name"))
        whence = f" from {show(str(origin))}" if isinstance(origin, str | PurePath) else ""
        raise type(error)(f"Chunk {show(id)}{whence}: {error}") from error.__cause__


def zip_columns(make: Callable[..., T], items: Any, **columns: Any) -> Iterable[T]:
    """`make(item, *values)` for each item. A list gives a list, and an iterator stays lazy.

    A column that is None is None for every item, and a lone value stands for a list of one.
    """
    items = items if is_many(items) else [items]
    given = {k: v if is_many(v) else [v] for k, v in columns.items() if v is not None}

    def made() -> Iterator[T]:
        rest, end = {name: iter(values) for name, values in given.items()}, object()
        for item in items:
            values = [next(rest[name], end) if name in rest else None for name in columns]
            if any(value is end for value in values):
                break
            yield make(item, *values)
        else:
            if all(next(values, end) is end for values in rest.values()):
                return
        raise ChunkError(f"There must be as many {' and '.join(given)} as there are chunks.")

    return listed(made()) if isinstance(items, Sized) else made()


@dataclass(frozen=True)
class OneByOne:
    """`make(item)` for each item, made as it is needed. A lone item stands for a list of one."""

    make: Callable[[Any], Any]
    items: Any

    def __iter__(self) -> Iterator[Any]:
        return map(self.make, self.items if is_many(self.items) else [self.items])

    def __length_hint__(self) -> int:
        return length_hint(self.items) if is_many(self.items) else 1


def listed(chunks: Iterable[T]) -> list[T]:
    with wrap_errors(ChunkError, "Reading the chunks"):
        return list(chunks)


def with_metadata(chunk: Chunk, more: Mapping[str, Any]) -> Chunk:
    return replace(chunk, metadata={**chunk.metadata, **more})
