"""Adding chunks, and replacing a document. A batch is embedded while the last is written."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import islice
from typing import Any

from ntk_core._access.in_force import metadata_in_force
from ntk_core._checks import is_many
from ntk_core._data.chunks import Chunk
from ntk_core._data.rows import Row
from ntk_core._data.vectors import Vector
from ntk_core._errors import ChunkError, ForbiddenError, show
from ntk_core._filters import Filter
from ntk_core._flow import Flow, together, unwrap, wait
from ntk_core._milvus.turns import WriteKind
from ntk_core._pages import pages
from ntk_core._progress import progress
from ntk_core._write.delete import refuse_deleting_nothing, remove
from ntk_core._write.ingest import BATCH, Checked, Ingest
from ntk_core._write.journal import Journal
from ntk_core._write.reuse import stored_vectors
from ntk_core._write.select import selected
from ntk_core._write.writer import Writer, journalled, locked


def add(writer: Writer, chunks: Iterable[Chunk]) -> Flow[list[str]]:
    ingest = Ingest(writer)
    batches = _batches(ingest, chunks)

    def store(journal: Journal, batch: list[Checked], vectors: Any, is_last: bool) -> Flow[Any]:
        step = partial(ingest.store, journal, batch, vectors)
        return locked(journal, step, flush=is_last, write_kind=WriteKind.of(batch))

    def write(journal: Journal) -> Flow[list[str]]:
        embedded: tuple[list[Checked], Any] | None = None
        with progress(
            "Adding", len(chunks) if isinstance(chunks, Sized) else None, "chunks"
        ) as bar:
            while True:
                [batch] = yield from together([wait(lambda: next(batches, []))])
                if isinstance(batch, Exception) or not batch:
                    if embedded:
                        yield from store(journal, *embedded, is_last=True)
                    unwrap(batch)
                    return journal.done
                storing: list[Flow[Any]] = [store(journal, *embedded, False)] if embedded else []
                vectors, *stored = yield from together([ingest.embed(batch), *storing])
                for outcome in (*stored, vectors):
                    unwrap(outcome)
                embedded = batch, vectors
                bar.update(len(batch))

    return journalled(writer, write, "add")


def _batches(ingest: Ingest, chunks: Iterable[Chunk]) -> Iterator[list[Checked]]:
    """A list is checked whole before any of it is embedded. An iterator streams."""
    if isinstance(chunks, Sized):
        yield from pages(ingest.check(chunks), BATCH)
        return
    if not is_many(chunks):
        raise ChunkError(f"Expected a list of chunks; got {show(chunks)}.")
    rest = iter(chunks)
    while True:
        yield ingest.check(islice(rest, BATCH))


def replace_source(writer: Writer, old: Filter, chunks: Sequence[Chunk]) -> Flow[list[str]]:
    """The new chunks are all checked and embedded before any that `old` selects is deleted."""
    collection, ingest = writer.collection, Ingest(writer)

    def namesakes() -> list[Row]:
        layout = collection.current()
        return selected(collection, layout, None, old, writer.owner, text=True) if layout else []

    def own(rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.owner == writer.owner]

    def reusable(new: list[Checked]) -> dict[str, Vector]:
        # A subject could tell from the time it takes whether a hidden chunk has their text.
        strings = {chunk.string for chunk in new if chunk.vector is None and not writer.subject}
        return dict(stored_vectors(collection, strings))

    def swap(journal: Journal, new: list[Checked], vectors: Any) -> None:
        rows = own(found := namesakes())
        _refuse_other_tenants(writer, rows, [chunk.record.row for chunk in new])
        if new:
            ingest.store(journal, new, vectors, rows)
        elif layout := collection.layout:
            if found and not rows:
                raise ForbiddenError(
                    "Only a subject's upload has this source, and the store's own documents are "
                    "all that this call deletes. Delete it through that subject's view, or by id."
                )
            remove(writer, journal, layout, rows)

    def write(journal: Journal) -> Flow[list[str]]:
        new, vectors = [], None
        if chunks:
            new = yield from wait(lambda: ingest.check(chunks, own(namesakes())))
            vectors = yield from ingest.embed(new, (yield from wait(reusable, new)))
        else:
            yield from refuse_deleting_nothing(writer, None, old)
        write_kind = WriteKind.of(new) if new else WriteKind.LONG
        yield from locked(journal, lambda: swap(journal, new, vectors), write_kind=write_kind)
        return journal.done

    return journalled(writer, write, "replace_source")


def _refuse_other_tenants(writer: Writer, old: Sequence[Row], new: Sequence[Row]) -> None:
    for key in writer.policy.traits.tenant_keys:
        before = {row.metadata.get(key) for row in old} - {None}
        after = {row.metadata.get(key) for row in new}
        if (new or len(before) > 1) and before - after:
            changes = writer.collection.changes_for_writing(old)
            # Chunks that were moved by hand belong to their new tenant as much as to their old.
            if new and all(
                row.metadata.get(key) in after or metadata_in_force(row, changes).get(key) in after
                for row in old
            ):
                continue
            raise ForbiddenError(
                f"Another {key} has a source of this name, which would be deleted. Say whose is "
                f"meant: replace_source(source, documents, where={{{key!r}: ...}})."
            )
