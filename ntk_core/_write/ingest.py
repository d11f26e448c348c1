"""Adding chunks: check, embed, commit. Each batch is embedded while the one before is written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np
import pandas as pd

from ntk_core._access.labels import Labeller
from ntk_core._checks import chunk_id, is_many
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.fields import Fields, check_values
from ntk_core._data.records import Capacity, Record, to_record
from ntk_core._data.vectors import Embedder, Vector, as_vectors
from ntk_core._errors import ChunkError, EmbeddingError, InputError, blame, show
from ntk_core._flow import Flow, run, together, unwrap, wait, wait_to_the_end
from ntk_core._notebook.progress import progress
from ntk_core.backends.milvus._collection import Collection, check_dimensions
from ntk_core.backends.milvus._journal import Journal, journalled

T = TypeVar("T")
_BATCH = 256


@dataclass(frozen=True, slots=True)
class Draft:
    """A chunk that has passed every check."""

    chunk: Chunk
    record: Record
    vector: Vector | None


class Ingest:
    """One call's worth of adding. Without a labeller, metadata is stored as written."""

    def __init__(
        self, collection: Collection, embedder: Embedder | None, labeller: Labeller | None
    ) -> None:
        self._collection, self._embedder, self.labeller = collection, embedder, labeller
        self._ids: set[str] = set()

    def add(self, chunks: Iterable[Chunk]) -> Flow[list[str]]:
        return journalled(self._collection, lambda journal: self._add(journal, chunks))

    def _add(self, journal: Journal, chunks: Iterable[Chunk]) -> Flow[list[str]]:
        total = len(chunks) if isinstance(chunks, Sized) else None
        batches = self._batches(chunks)
        commit: list[Flow[Any]] = []
        with progress("Adding", total, "chunks") as bar:
            while True:
                [drafts] = yield from together([wait(lambda: next(batches, []))])
                if isinstance(drafts, Exception) or not drafts:
                    for outcome in (*(yield from together(commit)), drafts):
                        unwrap(outcome)
                    return journal.done
                vectors, *written = yield from together([self.embed(drafts), *commit])
                for outcome in (*written, vectors):
                    unwrap(outcome)
                commit = [wait_to_the_end(self.commit, journal, drafts, vectors)]
                bar.update(len(drafts))

    def _batches(self, chunks: Iterable[Chunk]) -> Iterator[list[Draft]]:
        """A list is checked whole before any of it is embedded. An iterator streams."""
        if isinstance(chunks, Sized):
            drafts = self.draft(chunks)
            yield from (drafts[start : start + _BATCH] for start in range(0, len(drafts), _BATCH))
            return
        if not is_many(chunks):
            raise ChunkError(f"Expected a list of chunks; got {show(chunks)}.")
        rest = iter(chunks)
        while True:
            yield self.draft(islice(rest, _BATCH))

    def draft(self, given: Iterable[Chunk]) -> list[Draft]:
        chunks = list(map(self._identified, listed(given)))
        layout = run(self._collection.opened())
        records = self._records(chunks)

        ready = [chunk.vector for chunk in chunks if chunk.vector is not None]
        if len(ready) < len(chunks) and self._embedder is None:
            raise ChunkError("A chunk has no embedding, and there is no model to make one.")
        vectors: Any = (
            as_vectors(ready, len(ready), "The embeddings", EmbeddingError) if ready else []
        )
        if ready and layout:
            check_dimensions(layout, len(vectors[0]))
        rows = iter(vectors)
        return [
            Draft(chunk, record, None if chunk.vector is None else next(rows))
            for chunk, record in zip(chunks, records, strict=True)
        ]

    def embed(self, drafts: Sequence[Draft]) -> Flow[Vector]:
        texts = [draft.record.text for draft in drafts if draft.vector is None]
        made: list[Vector] = []
        for start in range(0, len(texts), _BATCH):
            assert self._embedder is not None
            made.extend((yield from self._embedder.embed_texts(texts[start : start + _BATCH])))
        if len(made) < len(drafts) or len(made) > _BATCH:
            rows = iter(made)
            made = [next(rows) if draft.vector is None else draft.vector for draft in drafts]
            if len(set(map(len, made))) > 1:
                raise EmbeddingError("The vectors are not all of one length.")
        return np.array(made)

    def commit(self, journal: Journal, drafts: Sequence[Draft], vectors: Vector) -> None:
        with self._collection.write_lock:
            records, chunks = [d.record for d in drafts], [d.chunk for d in drafts]
            if self._dependent_ids(chunks):
                # Permissions may have changed while these were being embedded.
                records = self._records(chunks)
            journal.write(records, vectors)

    def _identified(self, chunk: Any) -> Chunk:
        if not isinstance(chunk, Chunk):
            raise ChunkError(f"Expected a Chunk; got {show(chunk)}.")
        if isinstance(chunk.metadata, pd.Series):  # a row of a DataFrame
            chunk = replace(chunk, metadata=chunk.metadata.to_dict())
        if not isinstance(chunk.metadata, Mapping):
            raise ChunkError(f"Metadata must be a dict; got {show(chunk.metadata)}.")
        id = str(uuid4()) if chunk.id is None else chunk_id(chunk.id, ChunkError)
        if id in self._ids:
            raise ChunkError(f"The id {show(id)} appears twice. Give each chunk its own.")
        self._ids.add(id)
        return chunk if id is chunk.id else replace(chunk, id=id)

    def _dependent_ids(self, chunks: Sequence[Chunk]) -> list[str]:
        labeller = self.labeller
        return [str(c.id) for c in chunks if labeller and labeller.needs_stored(c.metadata)]

    def _records(self, chunks: Sequence[Chunk]) -> list[Record]:
        collection, stored = self._collection, {}
        layout = run(collection.opened())
        if layout and (ids := self._dependent_ids(chunks)):
            stored = {hit.id: hit for hit in run(collection.get(layout, ids, latest=True))}
        fields, capacity = collection.fields, layout.capacity if layout else Capacity()
        return [
            checked_record(chunk, self.labeller, stored.get(str(chunk.id)), fields, capacity)
            for chunk in chunks
        ]


def checked_record(
    chunk: Chunk, labeller: Labeller | None, stored: Hit | None, fields: Fields, capacity: Capacity
) -> Record:
    try:
        metadata, owner = (
            labeller.label(chunk.metadata, stored) if labeller else (chunk.metadata, None)
        )
        record = to_record(str(chunk.id), chunk.text, metadata, chunk.attachment, owner, capacity)
        check_values(fields, record.stored)
    except InputError as error:
        # The id may have been generated a moment ago, so the source says more.
        origin = chunk.metadata.get("source", chunk.metadata.get("file_name"))
        whence = f" from {show(str(origin))}" if isinstance(origin, str | PurePath) else ""
        raise type(error)(f"Chunk {show(chunk.id)}{whence}: {error}") from None
    return record


def in_step(make: Callable[..., T], items: Any, **columns: Any) -> Iterable[T]:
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


def listed(chunks: Iterable[T]) -> list[T]:
    with blame(ChunkError, "Reading the chunks"):
        return list(chunks)


def with_metadata(chunk: Chunk, more: Mapping[str, Any]) -> Chunk:
    return replace(chunk, metadata={**chunk.metadata, **more})
