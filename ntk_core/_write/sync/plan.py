"""What is to become of each document that is not plainly unchanged. Nothing here writes."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias
from uuid import uuid4

from ntk_core._access.in_force import in_force
from ntk_core._access.lists import are_alike
from ntk_core._access.policy import Policy
from ntk_core._checks import repaired
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Chunk, StoredString
from ntk_core._data.metadata import to_json
from ntk_core._data.rows import Row, digest
from ntk_core._errors import ChunkError, ForbiddenError, show
from ntk_core._milvus import fetch
from ntk_core._write import select
from ntk_core._write.ingest import Checked, Ingest
from ntk_core._write.older_copies import Document, by_document, document_key
from ntk_core._write.sync.spool import Spool
from ntk_core._write.sync.survey import AlreadySplit, Stub, Survey, stub_of
from ntk_core._write.writer import Writer

Fate: TypeAlias = Literal["added", "updated", "permissions_changed", "unchanged", "deleted"]
_CHUNKS_AT_ONCE = 512


@dataclass
class Planned:
    fate: Fate
    stubs: list[Stub]
    """Of the chunks that it is to have."""
    needs_writing: bool = True
    is_held: bool = False


@dataclass
class Plan:
    documents: dict[Document, Planned] = field(default_factory=dict)
    chunks: Spool = field(default_factory=Spool)
    """By document, with their ids."""
    strings: set[str] = field(default_factory=set)
    """The digests of what needs a vector."""
    moved: list[tuple[Document, str]] = field(default_factory=list)
    """The ids that pass from one document to another, with the new one."""
    unnamed: set[str] = field(default_factory=set)
    """The ids of chunks that do not say who may read them."""
    kept: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The permissions that some of those take from another document, which may be gone by then."""


def make_plan(writer: Writer, survey: Survey, spool: Spool, plan: Plan) -> None:
    """Blocks, and raises whatever writing would raise."""
    entries = survey.entries
    open_ones = [
        d for d, entry in entries.items() if entry.is_in_input and not entry.is_plainly_unchanged
    ]
    for batch in in_batches((d, list(spool.read(d))) for d in open_ones):
        old = stored_rows(writer, survey, [document for document, _ in batch])
        chunks = {
            d: _with_ids(_chunks(parts, old.get(d, []), writer.policy), old.get(d, []))
            for d, parts in batch
        }
        checked = Ingest(writer, by_document=True).check(
            [chunk for each in chunks.values() for chunk in each], select.distinct(*old.values())
        )
        by_id = {one.record.row.id: one for one in checked}
        plan.unnamed.update(id for id, one in by_id.items() if _names_none(one, writer.policy))
        for document, id in _moved(writer, survey, checked, old):
            plan.moved.append((document, id))
            if id in plan.unnamed:
                plan.kept[id] = writer.policy.permissions_in(by_id[id].record.row.metadata)
        rest = iter(checked)
        for document, own in chunks.items():
            new = [next(rest) for _ in own]
            planned = _planned(writer, survey, document, new, old.get(document, []))
            plan.documents[document] = planned
            if planned.needs_writing:
                plan.chunks.add(document, own)
                plan.strings.update(c.string for c in new if c.vector is None)


def in_batches(
    documents: Iterable[tuple[Document, list[Any]]],
) -> Iterator[list[tuple[Document, list[Any]]]]:
    """Each document comes with lists of its chunks, and is never divided."""
    batch, size = [], 0
    for document, parts in documents:
        batch.append((document, parts))
        size += (
            sum(len(part.ids if isinstance(part, AlreadySplit) else part) for part in parts) or 1
        )
        if size >= _CHUNKS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def stored_rows(
    writer: Writer, survey: Survey, documents: Sequence[Document]
) -> dict[Document, list[Row]]:
    collection = writer.collection
    if (layout := collection.layout) is None:
        return {}
    rows = select.documents(collection, layout, {str(document[0]) for document in documents})
    found = by_document(list(filter(survey.is_in_scope, rows)), writer.policy)
    return {document: found[document] for document in documents if document in found}


def all_stored_rows(writer: Writer, survey: Survey, documents: Sequence[Document]) -> list[Row]:
    return select.distinct(*stored_rows(writer, survey, documents).values())


def is_held(rows: Iterable[Row], changes: Changes, policy: Policy) -> bool:
    for row in rows:
        force, said = in_force(row, changes.on(row)), policy.permissions_in(row.metadata)
        if force.changed and (force.both or not are_alike({**said, **force.changed}, said)):
            return True
    return False


def _chunks(parts: Iterable[Any], old: Sequence[Row], policy: Policy) -> Iterator[Chunk]:
    by_id = {row.id: row for row in old}
    for part in parts:
        if not isinstance(part, AlreadySplit):
            yield from part
            continue
        if not by_id.keys() >= set(part.ids):
            raise ChunkError("Another writer changed a document during this sync. Run it again.")
        given = {key: value for key, value in part.metadata.items() if policy.hides(key)}
        for row in map(by_id.__getitem__, part.ids):
            metadata = {key: value for key, value in row.metadata.items() if not policy.hides(key)}
            origin, embedded = row.origin, StoredString(row.origin.embedded_digest)
            yield Chunk(
                row.id,
                row.text,
                metadata | given,
                None,
                row.attachment,
                origin.provenance,
                embedded,
            )


def _with_ids(given: Iterable[Chunk], old: Sequence[Row]) -> list[Chunk]:
    """A chunk with no id of its own keeps that of the stored chunk with its text."""
    chunks = list(given)
    taken, free = {str(chunk.id) for chunk in chunks}, dict[str, list[str]]()
    for row in sorted(old, key=lambda row: (row.origin.place, row.id), reverse=True):
        if row.id not in taken:
            free.setdefault(row.origin.text, []).append(row.id)

    def identified(chunk: Chunk) -> Chunk:
        ids = free.get(digest(chunk.text))
        return replace(chunk, id=ids.pop() if ids else str(uuid4()))

    return [identified(chunk) if chunk.id is None else chunk for chunk in chunks]


def _planned(
    writer: Writer, survey: Survey, document: Document, new: Sequence[Checked], old: Sequence[Row]
) -> Planned:
    policy, changes, rows = writer.policy, survey.changes, [one.record.row for one in new]
    for row in rows:
        if not survey.is_in_scope(row) or document_key(row, policy) != document:
            raise ChunkError(
                f"{show(survey.entries[document].name)} is outside where=, or does not name its "
                "tenant. It would be added now, and missed by the next sync."
            )
    stubs = [stub_of(row, policy.permissions_in(row.metadata), writer) for row in rows]
    held = is_held(rows, changes, policy)
    # Chunks of one text may have been given one another's ids, so each side is taken as a whole.
    if sorted(_content(row, policy) for row in rows) != sorted(
        _content(row, policy) for row in old
    ):
        return Planned("updated" if old else "added", stubs, is_held=held)
    before = {row.id: row for row in old}
    if before.keys() != {row.id for row in rows}:
        return Planned("updated", stubs, is_held=held)
    pairs = [(row, before[row.id]) for row in rows]
    places = [was.origin.place for _, was in pairs]
    if all(places) and places != sorted(places):
        return Planned("updated", stubs, is_held=held)
    if not all(are_alike(*(policy.permissions_in(r.metadata) for r in pair)) for pair in pairs):
        return Planned("permissions_changed", stubs, is_held=held)
    # Saying the same again still counts: it ends a widening by hand.
    is_stale = any(
        was.origin.interim
        or not was.origin.place
        or in_force(row, changes.on(row)) != in_force(was, changes.on(was))
        for row, was in pairs
    )
    return Planned("unchanged", stubs, needs_writing=is_stale, is_held=held)


def _content(row: Row, policy: Policy) -> str:
    stored = to_json({k: v for k, v in row.metadata.items() if not policy.hides(k)})
    origin = row.origin
    content = [origin.text, origin.embedded, origin.provenance, stored, row.attachment]
    return repaired(json.dumps(content, sort_keys=True, ensure_ascii=False))


def _names_none(chunk: Checked, policy: Policy) -> bool:
    return not policy.traits.is_complete(chunk.draft.given.permissions)


def _moved(
    writer: Writer, survey: Survey, chunks: Sequence[Checked], stored: Mapping[Document, list[Row]]
) -> Iterator[tuple[Document, str]]:
    """The ids that another document holds now. One that this sync must leave alone is refused."""
    new = {chunk.record.row.id: document_key(chunk.record.row, writer.policy) for chunk in chunks}
    staying = {row.id for one, rows in stored.items() for row in rows if new.get(row.id) == one}
    layout, ids = writer.collection.layout, [id for id in new if id not in staying]
    for old in fetch.get(writer.collection, layout, ids, latest=True) if layout else ():
        if not survey.is_in_scope(old):
            raise ForbiddenError(
                f"The id {show(old.id)} belongs to a subject's upload, or to a chunk that has no "
                "source or is outside where=. Use another, or delete that chunk first."
            )
        if document_key(old, writer.policy) != new[old.id]:
            yield new[old.id], old.id
