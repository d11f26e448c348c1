"""Putting decided rows in, and taking old ones out, with the changes by hand following."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ntk_core._access.follow import Write, follow
from ntk_core._access.in_force import in_force
from ntk_core._access.policy import Policy
from ntk_core._data.changes import Changes
from ntk_core._data.records import Record, check_size
from ntk_core._data.rows import Row
from ntk_core._data.vectors import Vector
from ntk_core._milvus.layout import Layout
from ntk_core._write.journal import Journal
from ntk_core._write.reindex import record_under, reindex, update_surviving


@dataclass(frozen=True)
class Step:
    write: Write
    changes: Changes
    """All that bear on its rows."""
    vectors: Vector | None = None
    narrowed: Sequence[Row] = ()
    """Older copies, with the permissions that they are to have."""
    ready: dict[str, Record] = field(default_factory=dict)
    """Records that were made earlier, which serve if their rows have not changed since."""


def commit(journal: Journal, layout: Layout, step: Step, policy: Policy) -> bool:
    """Each stage narrows or waits for those before it, so a kill between two of them leaks nothing.

    Returns False if another process has made a change by hand that this did not know of.
    """
    write, version = step.write, layout.version
    edits = follow(write, step.changes, policy)
    rows = [*write.before, *write.written]
    changes = step.changes.edited(edits, rows) if step.changes else step.changes

    def record(row: Row) -> Record:
        ready = step.ready.get(row.id)
        if ready is None or ready.row is not row or changes.on(row):
            check_size(ready := record_under(changes, row, version), layout.capacity)
        return ready

    records = list(map(record, write.written))
    rewritten = {row.id for row in (*write.written, *write.removed, *step.narrowed)}
    affected = [
        record_under(changes, row, version)
        for row in (write.before if edits.saved or edits.dropped else ())
        if row.id not in rewritten
        and in_force(row, changes.on(row)) != in_force(row, step.changes.on(row))
    ]

    journal.ledger.were(write.before, step.changes)
    journal.remember(edits)
    journal.ledger.are((one.row for one in affected), changes)
    narrowed = [record_under(changes, row, version) for row in step.narrowed]
    update_surviving(journal, layout, narrowed, "permissions")
    journal.ledger.are(step.narrowed, changes)
    if step.vectors is not None:
        journal.write(records, step.vectors)
        journal.ledger.are(write.written, changes)
    journal.erase(layout, [row.id for row in write.removed])
    journal.ledger.are_gone(write.removed)
    reindex(journal, layout, affected)

    if journal.collection.has_one_writer or not write.written:
        return True
    step.changes.update(edits.saved, edits.dropped)
    expected = {one.id: one for one in step.changes}
    return all(expected.get(one.id) == one for one in journal.collection.changes_for_writing(rows))
