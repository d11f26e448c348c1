"""Bringing the index of stored rows into line with the changes by hand."""

from collections.abc import Sequence

from ntk_core._access.in_force import in_force
from ntk_core._data.changes import Changes
from ntk_core._data.records import Record, to_record
from ntk_core._data.rows import Row
from ntk_core._milvus import fetch
from ntk_core._milvus.errors import RefusedError
from ntk_core._milvus.layout import Layout
from ntk_core._pages import pages
from ntk_core._write.journal import Journal, Part

ATTEMPTS = 8  # on a server, for as long as other processes keep changing the same rows
_ROWS_PER_CALL = 500  # few, as reads and guests wait for each call


def record_under(changes: Changes, row: Row, version: int) -> Record:
    return to_record(row, in_force(row, changes.on(row)), layout=version)


def reindex(
    journal: Journal, layout: Layout, records: Sequence[Record], *, are_sent: bool = False
) -> None:
    """The gate does not rely on this. An index that lags can hide a row, but not leak it."""
    collection = journal.collection
    page: Sequence[Record]
    for page in pages(records, _ROWS_PER_CALL):
        for attempt in range(ATTEMPTS):
            if attempt or not are_sent:
                page = update_surviving(journal, layout, page, "index")
            if collection.has_one_writer and not collection.has_had_guests:
                break
            # Every writer looks again after writing, so the last of them sees what all have done.
            sent = {record.row.id: (record.terms, record.expiry) for record in page}
            rows = fetch.get(collection, layout, list(sent), latest=True)
            changes = collection.changes_for_writing(rows)
            fresh = (record_under(changes, row, layout.version) for row in rows)
            if not (page := [one for one in fresh if (one.terms, one.expiry) != sent[one.row.id]]):
                break


def update_surviving(
    journal: Journal, layout: Layout, records: Sequence[Record], part: Part
) -> Sequence[Record]:
    """Update the rows that another process has not just deleted, and return their records."""
    while records:
        try:
            journal.update(layout, records, part)
            break
        except RefusedError:
            ids = [record.row.id for record in records]
            left = {row.id for row in fetch.get(journal.collection, layout, ids, latest=True)}
            if len(left) == len(ids):
                raise
            records, journal.in_doubt = [one for one in records if one.row.id in left], []
    return records
