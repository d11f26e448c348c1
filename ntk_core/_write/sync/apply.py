"""The writes of a sync. Each function needs the write lock, and reads again what it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from ntk_core._access.follow import inherited, narrows
from ntk_core._access.lists import are_alike, narrowest
from ntk_core._data.changes import Edits
from ntk_core._data.names import LISTS, RESTRICTIONS
from ntk_core._data.rows import CLOSED, NARROWED, Row
from ntk_core._data.vectors import Vector
from ntk_core._milvus import fetch
from ntk_core._milvus.layout import Layout
from ntk_core._write import select
from ntk_core._write.delete import remove
from ntk_core._write.ingest import Checked, Ingest
from ntk_core._write.journal import Journal
from ntk_core._write.older_copies import Document, by_document
from ntk_core._write.reindex import record_under, update_surviving
from ntk_core._write.sync.plan import Plan, all_stored_rows, is_held, stored_rows
from ntk_core._write.sync.renames import Rename, as_row, passed_on
from ntk_core._write.sync.survey import Stub, Survey
from ntk_core._write.writer import Writer


def narrow(
    writer: Writer, journal: Journal, survey: Survey, successors: Mapping[Document, Sequence[Stub]]
) -> None:
    """Until old chunks are replaced, keep out of them whoever will be kept out of the new."""
    if (layout := writer.collection.layout) is None:
        return
    rows = []
    for document, old in stored_rows(writer, survey, list(successors)).items():
        journal.ledger.were(old, survey.changes)
        by_text = {stub.text: stub.permissions for stub in successors[document]}
        new_texts = by_text.keys() - {row.origin.text for row in old}
        edits = list({repr(by_text[text]): by_text[text] for text in new_texts}.values())
        for row in old:
            had = writer.policy.permissions_in(row.metadata)
            will_have = [by_text[row.origin.text]] if row.origin.text in by_text else edits
            if all(are_alike(had, one) for one in will_have):
                continue
            narrowed = replace(row, metadata=row.metadata | reduce(narrowest, will_have, had))
            # Only the authorizer knows which of two levels is the narrower. And a row that left
            # `where` would never be replaced.
            is_comparable = all(_other_keys(one) == _other_keys(had) for one in will_have)
            if not (is_comparable and survey.is_in_scope(narrowed)):
                rows.append(_marked(row, CLOSED))
            elif not are_alike(writer.policy.permissions_in(narrowed.metadata), had):
                rows.append(_marked(narrowed, NARROWED))
    _update(journal, layout, rows)


def close(writer: Writer, journal: Journal, survey: Survey, documents: Sequence[Document]) -> None:
    if layout := writer.collection.layout:
        rows = all_stored_rows(writer, survey, documents)
        _update(journal, layout, [_marked(row, CLOSED) for row in rows])


def _other_keys(permissions: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in permissions.items() if key not in LISTS | RESTRICTIONS}


def _marked(row: Row, interim: int) -> Row:
    return replace(row, origin=row.origin._replace(interim=max(interim, row.origin.interim)))


def _update(journal: Journal, layout: Layout, rows: Sequence[Row]) -> None:
    changes = journal.collection.changes_for_writing(rows)
    records = [record_under(changes, row, layout.version) for row in rows]
    journal.ledger.were(rows, changes)
    update_surviving(journal, layout, records, "permissions")
    journal.ledger.are(rows, changes)


def pass_on(
    writer: Writer, journal: Journal, survey: Survey, plan: Plan, renames: Sequence[Rename]
) -> None:
    old = stored_rows(writer, survey, [rename.old for rename in renames])
    changes = writer.collection.changes_for_writing(select.distinct(*old.values()))
    passed = {
        change.id: change
        for one in renames
        for change in passed_on(
            one, old.get(one.old, []), plan.documents[one.new].stubs, changes, writer.policy
        )
    }
    journal.remember(Edits(list(passed.values())))


def pass_on_by_id(
    writer: Writer,
    journal: Journal,
    plan: Plan,
    moved: Sequence[tuple[Document, str]],
) -> None:
    """The old document may be rewritten, and the id deleted, before the new one has its turn."""
    collection, documents = writer.collection, {id: document for document, id in moved}
    old = (
        fetch.get(collection, collection.layout, list(documents), latest=True)
        if collection.layout
        else []
    )
    changes = collection.changes_for_writing(old)
    heirs = {
        stub.id: as_row(stub, document)
        for document in set(documents.values())
        for stub in plan.documents[document].stubs
    }
    narrowing = ((row, change) for row in old for change in changes.on(row) if narrows(change))
    journal.remember(
        Edits([inherited(one, heirs[row.id], writer.policy) for row, one in narrowing])
    )


def write(
    writer: Writer,
    journal: Journal,
    survey: Survey,
    plan: Plan,
    ingest: Ingest,
    documents: Sequence[Document],
    chunks: Sequence[Checked],
    vectors: Vector,
) -> None:
    if not chunks:
        delete(writer, journal, survey, documents)
        return
    rows = ingest.store(journal, chunks, vectors, all_stored_rows(writer, survey, documents))
    if changes := writer.collection.changes_for_writing(rows):
        for document, own in by_document(rows, writer.policy).items():
            plan.documents[document].is_held = is_held(own, changes, writer.policy)


def delete(writer: Writer, journal: Journal, survey: Survey, documents: Sequence[Document]) -> None:
    rows = all_stored_rows(writer, survey, documents)
    if layout := writer.collection.layout:
        remove(writer, journal, layout, rows)
