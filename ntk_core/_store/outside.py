"""Chunks that are kept outside the collection, such as parents in a docstore."""

from collections.abc import Sequence
from dataclasses import replace

from ntk_core._access.decide import Stored, decide
from ntk_core._access.follow import inherited, narrows
from ntk_core._access.gate import Gate
from ntk_core._access.witness import listening, tell
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Chunk, Hit
from ntk_core._data.metadata import lookup
from ntk_core._data.records import SOURCE
from ntk_core._data.rows import Origin, Row, digest, source_digest
from ntk_core._filters import EVERYTHING, In
from ntk_core._flow import Flow, wait
from ntk_core._query.answer import again_if_replaced
from ntk_core._query.execute.browse import browse
from ntk_core._stopwatch import Stopwatch
from ntk_core._store.options import Setup
from ntk_core._store.reads import hand_over
from ntk_core._write.drafts import to_draft
from ntk_core._write.writer import Writer


def screened(setup: Setup, gate: Gate, source_key: str, chunks: Sequence[Chunk]) -> Flow[list[Hit]]:
    """Those that the reader may read.

    A parent holds all its children's text, so whatever has narrowed one of them narrows it too.
    """
    clock, collection = Stopwatch(), setup.collection
    rows = [_as_row(chunk, source_key) for chunk in chunks]
    yield from wait(collection.reopen)
    yield from gate.open(collection)
    known = yield from wait(collection.changes_for_writing, rows)
    changes = Changes(
        inherited(change, row, setup.policy) if change.target.chunk else change
        for row in rows
        for change in known.of_document(row)
        if narrows(change) or not change.target.chunk
    )
    hits = yield from gate.admit_under(changes, (yield from wait(collection.latest_folders)), rows)
    documents = {hit.document for hit in hits} - {""}

    def tell_of_documents() -> Flow[None]:
        """A conversation can check only what is stored, so a parent counts as all its document."""
        cursor = yield from browse(collection, Gate(setup.policy, gate.reader), EVERYTHING)
        while cursor and not cursor.finished:
            chunks_read = yield from cursor.next_page(text=True, within=In(SOURCE, documents))
            tell(collection.name, gate.subject, chunks_read)

    if documents and listening(collection.name, gate.subject):
        yield from again_if_replaced(tell_of_documents)
    return (yield from hand_over(setup, gate, "get", hits, clock))


def labelled(writer: Writer, chunk: Chunk, earlier: Chunk | None) -> Chunk:
    """The chunk with the permissions that the store would give it."""
    draft = to_draft(chunk, writer, writer.source_key)
    stored = Stored(Changes(), _as_row(earlier, writer.source_key) if earlier else None)
    row = decide(draft.row, draft.given, stored, writer.policy, by_subject=False)
    return replace(chunk, metadata=row.metadata)


def _as_row(chunk: Chunk, source_key: str) -> Row:
    origin = Origin(source_digest(lookup(chunk.metadata, source_key), None), digest(chunk.text))
    return Row(str(chunk.id), chunk.text, dict(chunk.metadata), None, origin, chunk.attachment)
