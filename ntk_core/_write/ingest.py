"""One call's worth of new chunks, against what is stored: deciding them, and committing them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ntk_core._access.decide import Stored, decide
from ntk_core._access.follow import Write
from ntk_core._access.loaders import LOADER_KEYS
from ntk_core._data.changes import Changes
from ntk_core._data.chunks import Chunk
from ntk_core._data.fields import check_values
from ntk_core._data.names import FOLDER_KEYS, GRANTS
from ntk_core._data.records import Capacity, Record, check_size, to_record
from ntk_core._data.rows import Row
from ntk_core._data.vectors import Vector, as_vectors
from ntk_core._errors import (
    ChunkError,
    ConfigMismatchError,
    EmbeddingError,
    InvalidPermissionsError,
    MilvusError,
    show,
)
from ntk_core._flow import Flow
from ntk_core._milvus import fetch
from ntk_core._milvus.collection import check_dimensions
from ntk_core._milvus.layout import Layout
from ntk_core._milvus.settings import LAYOUT_VERSION, Settings
from ntk_core._pages import pages
from ntk_core._write import older_copies, select
from ntk_core._write.commit import Step, commit
from ntk_core._write.drafts import Draft, listed, naming_the_chunk, to_draft
from ntk_core._write.journal import Journal
from ntk_core._write.places import at_place, in_old_places
from ntk_core._write.reindex import ATTEMPTS
from ntk_core._write.writer import Writer

BATCH = 256


@dataclass(frozen=True, slots=True)
class Checked:
    """A chunk that could be stored, as things stood when it was checked."""

    draft: Draft
    record: Record
    vector: Vector | None
    is_on_its_own: bool
    """Nothing that was stored had any bearing on it."""

    @property
    def string(self) -> str:
        """The digest of what is to be embedded."""
        return self.draft.row.origin.embedded_digest


@dataclass(frozen=True)
class _Surroundings:
    """The stored rows and the changes by hand that bear on some new chunks."""

    rows: Sequence[Row] = ()
    changes: Changes = field(default_factory=Changes)
    whole: frozenset[str] = frozenset()


class Ingest:
    """All methods but `embed` block. With `by_document`, each source replaces only its own rows."""

    def __init__(self, writer: Writer, *, by_document: bool = False) -> None:
        self._by_document, self._has_dependents = by_document, False
        self._writer, self._collection, self._policy = writer, writer.collection, writer.policy
        self._ids: set[str] = set()
        self._versions: dict[str, set[str]] = {}
        self._growing: set[str] = set()
        self._seen_whole: set[str] = set()
        self._quoting: dict[older_copies.Document, dict[str, Any]] = {}
        self._source_key = self._model = ""
        self._version = LAYOUT_VERSION

    def check(self, chunks: Iterable[Chunk], replaced: Sequence[Row] = ()) -> list[Checked]:
        """Raise whatever storing these would raise, before any is embedded."""
        layout = self._collection.current()
        self._version = layout.version if layout else LAYOUT_VERSION
        self._source_key = self._writer.source_key
        drafts = listed(map(self._drafted, chunks))  # one by one, as a generator may reuse a list
        if drafts:
            self._require_permissions_from()
        dependent = list(filter(self._depends_on_stored, drafts))
        self._has_dependents |= bool(dependent)
        around = _Surroundings(replaced)
        if self._by_document:  # `sync` must know what saying the same again would do
            rows = [*replaced, *(draft.row for draft in drafts)]
            around = _Surroundings(replaced, self._collection.changes_for_writing(rows))
        if layout and dependent:
            concerned = drafts if self._by_document else dependent
            around = self._surroundings(layout, concerned, replaced, whole_documents=False)
        records = self._records(self._decided(drafts, around, replaced), layout)
        is_on_its_own = not (around.rows or around.changes)
        columns = zip(drafts, records, self._given_vectors(drafts, layout), strict=True)
        return [Checked(draft, record, vector, is_on_its_own) for draft, record, vector in columns]

    def embed(
        self, chunks: Sequence[Checked], known: dict[str, Vector] | None = None
    ) -> Flow[Vector]:
        """`known` has vectors by the digest of their string, and gains those that are made."""
        known = {} if known is None else known
        wanted = {c.string: c.draft.embed_as for c in chunks if c.vector is None}
        strings = [(one, text) for one, text in wanted.items() if one not in known]
        if (embedder := self._writer.embedder) and wanted:
            self._model = self._collection.check_model(embedder)
        for batch in map(dict, pages(strings, BATCH)):
            texts = [text for text in batch.values() if isinstance(text, str)]
            if embedder is None or len(texts) < len(batch):
                raise ChunkError("Another writer took away a vector that was needed. Try again.")
            known.update(zip(batch, (yield from embedder.embed_texts(texts)), strict=True))
        vectors = [known[c.string] if c.vector is None else c.vector for c in chunks]
        if len(set(map(len, vectors))) > 1:
            raise EmbeddingError("The vectors are not all of one length.")
        return np.array(vectors)

    def store(
        self,
        journal: Journal,
        chunks: Sequence[Checked],
        vectors: Vector,
        replaced: Sequence[Row] | None = None,
    ) -> Sequence[Row]:
        """Needs the write lock. All is decided again, since much may happen during embedding."""
        drafts = [chunk.draft for chunk in chunks]
        layout = self._ready_layout(drafts, vectors.shape[1])
        around = self._surroundings(layout, drafts, replaced or (), whole_documents=True)
        if replaced is None and not self._versions:
            chunks = self._in_old_places(layout, chunks)
        done_before = len(journal.done)
        for _ in range(ATTEMPTS):
            step = self._step(chunks, vectors, around, replaced, layout)
            if commit(journal, layout, step, self._policy):
                return step.write.written
            del journal.done[done_before:]
            rows = [*around.rows, *step.write.written]
            around = replace(around, changes=self._collection.changes_for_writing(rows))
        journal.in_doubt = [draft.row.id for draft in drafts]
        raise MilvusError("Other processes kept changing these chunks' permissions. Try again.")

    def _in_old_places(self, layout: Layout, chunks: Sequence[Checked]) -> Sequence[Checked]:
        rows = [chunk.draft.row for chunk in chunks if chunk.draft.row.origin.source]
        rows = [row for row in rows if row.origin.source not in self._growing]
        kept = in_old_places(rows, select.places(self._collection, layout, rows), self._growing)

        def moved(chunk: Checked) -> Checked:
            draft = replace(
                chunk.draft, row=at_place(chunk.draft.row, kept.get(chunk.draft.row.id))
            )
            return replace(chunk, draft=draft, is_on_its_own=False)  # so its record is made again

        return list(map(moved, chunks)) if kept else chunks

    def _step(
        self,
        chunks: Sequence[Checked],
        vectors: Vector,
        around: _Surroundings,
        replaced: Sequence[Row] | None,
        layout: Layout,
    ) -> Step:
        records = [chunk.record for chunk in chunks]
        others = [row for row in around.rows if row.id not in self._ids]
        removed = [row for row in replaced or () if row.id not in self._ids]
        if replaced is None and self._versions:
            new = [record.row for record in records]
            removed = list(older_copies.superseded(new, others, self._versions, self._policy))
        is_as_checked = layout.version == self._version and all(c.is_on_its_own for c in chunks)
        if around.rows or around.changes or not is_as_checked:
            drafts = [chunk.draft for chunk in chunks]
            rows = self._decided(drafts, around, removed if replaced is None else replaced)
            records = self._records(rows, layout, records if is_as_checked else ())
        written, gone = [record.row for record in records], {row.id for row in removed}
        copies = [] if self._writer.is_bare else [row for row in others if row.id not in gone]
        return Step(
            Write(
                around.rows, around.whole, written, removed, replaced is not None, self._by_document
            ),
            around.changes,
            vectors,
            older_copies.narrowed_copies(written, copies, self._policy),
            {record.row.id: record for record in records},
        )

    def _drafted(self, chunk: Chunk) -> Draft:
        draft = to_draft(chunk, self._writer, self._source_key)
        row = draft.row
        if row.id in self._ids:
            raise ChunkError(f"The id {show(row.id)} appears twice. Give each chunk its own.")
        self._ids.add(row.id)
        if older_copies.replaces_others(row):
            self._versions.setdefault(row.origin.source, set()).add(row.origin.provenance.version)
        return draft

    def _depends_on_stored(self, draft: Draft) -> bool:
        traits, given, metadata = self._policy.traits, draft.given, draft.row.metadata
        return not self._writer.is_bare and bool(
            traits.tenant_keys
            or self._policy.enforced_lists
            or given.is_read_back
            or draft.row.owner
            or not (LOADER_KEYS.isdisjoint(metadata) or metadata.keys().isdisjoint(GRANTS))
            or not (given.permissions and traits.is_complete(given.permissions))
        )

    def _surroundings(
        self,
        layout: Layout,
        drafts: Sequence[Draft],
        replaced: Sequence[Row],
        *,
        whole_documents: bool,
    ) -> _Surroundings:
        collection, new = self._collection, [draft.row for draft in drafts]
        sourced = [row.origin for row in new if row.origin.source]
        sources, texts = {one.source for one in sourced}, {one.text for one in sourced}
        at_hand = {row.id for row in replaced}
        rows = select.documents(collection, layout, sources, texts, at_hand=at_hand)
        at_hand.update(row.id for row in rows)
        if (
            collection.companion
            or self._versions
            or self._has_dependents
            or self._writer.audit.hook
        ):
            ids = [row.id for row in new if row.id not in at_hand]
            rows += fetch.get(collection, layout, ids, latest=True)
        rows = select.distinct(replaced, rows)
        changes = collection.changes_for_writing([*new, *rows])

        # A long document is read whole just once in a call, and only if something depends on it.
        sources = {row.origin.source for row in (*new, *rows)}
        whole = {one for one in sources if changes.has_source(one) or one in self._versions}
        if whole_documents:
            whole |= {one.source for one in sourced if one.provenance.is_whole}
            whole -= self._seen_whole
            self._seen_whole |= whole
        else:
            whole &= self._versions.keys()
        if whole:
            rows = select.distinct(
                rows, select.documents(collection, layout, whole, at_hand=at_hand)
            )
            changes = collection.changes_for_writing([*new, *rows])
        return _Surroundings(rows, changes, frozenset(whole))

    def _decided(
        self, drafts: Sequence[Draft], around: _Surroundings, replaced: Sequence[Row]
    ) -> list[Row]:
        by_id = {row.id: row for row in around.rows}
        twins: dict[tuple[str, str], list[Row]] = {}
        earlier_versions: dict[str, list[Row]] = {}
        for row in around.rows:
            origin = row.origin
            if origin.source:
                twins.setdefault((origin.source, origin.text), []).append(row)
            if origin.provenance.version not in ("", *self._versions.get(origin.source, ("",))):
                earlier_versions.setdefault(origin.source, []).append(row)
        by_source: dict[str, list[Row]] = {}
        for row in replaced if self._by_document else ():
            by_source.setdefault(row.origin.source, []).append(row)
        nothing, rows = Stored(around.changes), []
        for draft in drafts:
            row, stored = draft.row, nothing
            if around.rows or around.changes:
                same_text = twins.get((row.origin.source, row.origin.text), ())
                old = by_source.get(row.origin.source, ()) if self._by_document else replaced
                if row.origin.source in self._versions:
                    old = earlier_versions.get(row.origin.source, old)
                stored = Stored(around.changes, by_id.get(row.id), same_text, old)
                row = _with_times(row, stored)
            if not self._writer.is_bare:
                with naming_the_chunk(row.id, row.metadata):
                    by_subject = self._writer.subject is not None
                    row = decide(row, draft.given, stored, self._policy, by_subject=by_subject)
                    self._refuse_mixed_quotes(row)
            rows.append(row)
        return rows

    def _records(
        self, rows: Sequence[Row], layout: Layout | None, earlier: Sequence[Record] = ()
    ) -> list[Record]:
        fields, capacity = self._collection.fields, layout.capacity if layout else Capacity()
        known = {record.row.id: record for record in earlier}
        records = []
        for row in rows:
            record = known.get(row.id)
            if record is None or record.row != row:
                if not row.metadata.keys().isdisjoint(FOLDER_KEYS):
                    self._collection.require_layout_2("folders and expiry")
                with naming_the_chunk(row.id, row.metadata):
                    record = to_record(row, layout=layout.version if layout else LAYOUT_VERSION)
                    check_size(record, capacity)
                    check_values(fields, record.stored)
            records.append(record)
        return records

    def _given_vectors(self, drafts: Sequence[Draft], layout: Layout | None) -> list[Vector | None]:
        given = [draft.vector for draft in drafts if draft.vector is not None]
        if len(given) < len(drafts) and self._writer.embedder is None:
            raise ChunkError("A chunk has no embedding, and there is no model to make one.")
        if not given:
            return [None] * len(drafts)
        vectors = as_vectors(given, len(given), "The embeddings", EmbeddingError)
        if layout:
            check_dimensions(layout, vectors.shape[1])
        rows = iter(vectors)
        return [None if draft.vector is None else next(rows) for draft in drafts]

    def _ready_layout(self, drafts: Sequence[Draft], dim: int) -> Layout:
        """Create the collection if need be, and have it remember how it is written."""
        self._require_permissions_from()
        writer, has_sources = self._writer, any(draft.row.origin.source for draft in drafts)
        return self._collection.ready_for(
            dim,
            Settings(
                embedding=self._model or None,
                source_keys={writer.usual_source_key: self._source_key} if has_sources else {},
                needs_permissions_from=self._policy.permissions_from is not None,
            ),
        )

    def _require_permissions_from(self) -> None:
        is_needed = self._collection.settings().needs_permissions_from and not self._writer.subject
        if is_needed and self._policy.permissions_from is None:
            raise ConfigMismatchError(
                f"Collection {self._collection.name!r} is written with permissions_from=. Without "
                "that function, a chunk's permissions would be missed. Pass it to this store too."
            )

    def _refuse_mixed_quotes(self, row: Row) -> None:
        if row.origin.provenance.quotes_neighbours and row.origin.source:
            permissions = self._policy.permissions_in(row.metadata)
            document = (
                *older_copies.document_key(row, self._policy),
                row.origin.provenance.version,
            )
            if self._quoting.setdefault(document, permissions) != permissions:
                raise InvalidPermissionsError(
                    "Its metadata repeats text of its neighbours, as a window or a summary, so all "
                    "chunks of its document need the same permissions."
                )


def _with_times(row: Row, stored: Stored) -> Row:
    """Mark the row as written after every change by hand that is known."""
    origin, old = row.origin, stored.same_id
    now = stored.changes.latest_order(row.id, origin.source)
    first_written = min((twin.origin.first_written for twin in stored.same_text), default=now)
    origin = origin._replace(written=now, said=now, first_written=first_written)
    if old and old.origin.source == origin.source and not origin.provenance.version:
        origin = origin._replace(provenance=old.origin.provenance)  # a node that was read back
    return row if origin == row.origin else replace(row, origin=origin)
